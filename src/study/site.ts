// From a scenario and its files to the things in the world.
import type { LinkModel } from "../channel/link.js";
import type { Station } from "../channel/station.js";
import type { BinaryFile } from "../formats/input-error.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { fromDb, radians, SPEED_OF_LIGHT_M_PER_S, toDb } from "../numeric/units.js";
import { scale } from "../numeric/vec3.js";
import type { Surroundings } from "../scene/surroundings.js";
import type { Roadmap } from "../scene/walks.js";
import type { Process } from "../skin/build.js";
import { elementOffsets, frameFacing } from "../skin/panel.js";
import { LIMITS } from "./limits.js";
import { Memo } from "./memo.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { carrierHz, type Scenario } from "./schema.js";
import { placeSkins, placeStations, type Skin } from "./site-devices.js";
import { loadProcess, openPhaseFiles } from "./site-profiles.js";
import { loadSurroundings } from "./site-scene.js";
import { placeUsers, type Users } from "./site-users.js";
import { LATER_SCENE_KEY, type LaterScene, loadLaterScene, planRoadmap } from "./site-world.js";

/** Gives the bytes of a file that the scenario names, and the name that messages should call it by. */
export type FileReader = (path: string) => Promise<BinaryFile>;

/** A checked scenario with its scene, stations, skins and users in place. */
export interface Site {
  readonly document: ScenarioDocument;
  readonly surroundings: Surroundings;
  readonly stations: readonly Station[];
  readonly skins: readonly Skin[];
  readonly process: Process;
  readonly users: Users;
  readonly model: LinkModel;
  /** These two are there if `walks` or `world` needs them. */
  readonly roadmap?: Roadmap;
  readonly laterScene?: LaterScene;
}

const THERMAL_NOISE_DBM_PER_HZ = -174;
const NOISE_FIGURE_DB = 12;

export function noisePowerDbm({ radio }: Pick<Scenario, "radio">): number {
  return radio.noisePowerDbm ?? THERMAL_NOISE_DBM_PER_HZ + toDb(radio.bandwidthMHz * 1e6) + NOISE_FIGURE_DB;
}

export function linkModelOf(scenario: Scenario): LinkModel {
  const { radio, users, measurement } = scenario;
  const { across } = frameFacing(radians(users.azimuthDeg));
  return {
    wavelengthM: SPEED_OF_LIGHT_M_PER_S / carrierHz(scenario),
    transmitSnr: fromDb(radio.txPowerDbm - noisePowerDbm(scenario)),
    handset: {
      polarisation: users.polarisation,
      offsets: elementOffsets(users.antennas, 0.5).map((offset) => scale(across, offset)),
    },
    bandShare: (radio.bandwidthMHz * 1e6) / carrierHz(scenario),
    // Far below what noise hides, even if many such paths add up.
    negligibleSnr: measurement.snapshots === "ideal" ? 0 : 0.003 / Math.sqrt(measurement.snapshots),
    normalisePaths: measurement.normalisePaths,
    coherent: measurement.covariance === "coherent",
  };
}

export function buildSite(document: ScenarioDocument, readFile: FileReader): Promise<Site> {
  return rebuildSite(document, readFile, new Memo());
}

/** Keeps the scene and the users from earlier calls with the same `memo` and `readFile`, if their settings are the same. */
export async function rebuildSite(document: ScenarioDocument, readFile: FileReader, memo: Memo): Promise<Site> {
  const { propagation, radio, scene, users: userSettings, world } = document.settings;
  if (propagation.diffraction && propagation.maxDepth > LIMITS.depthWithDiffraction) {
    refuse(
      document,
      ["propagation", "maxDepth"],
      `but with diffraction the limit is ${LIMITS.depthWithDiffraction}. Lower it.`,
    );
  }
  const open = (key: KeyPath, path: string): Promise<BinaryFile> =>
    readFile(path).catch((error: Error) =>
      refuse(document, key, `which cannot be read (${error.message}). Paths are relative to the scenario file.`),
    );
  const pointsFile = userSettings.file === undefined ? undefined : await open(["users", "file"], userSettings.file);
  const surroundings = await memo.get("scene", [readFile], [scene, radio.frequencyGHz], async () =>
    loadSurroundings(document, await open(["scene", "file"], scene.file), readFile),
  );
  const users = await memo.get("users", [surroundings], [userSettings, propagation.transmission], () =>
    placeUsers(document, surroundings, pointsFile),
  );
  const stations = placeStations(document, surroundings, users);
  const site = {
    document,
    surroundings,
    stations,
    skins: placeSkins(document, surroundings, stations, users, await openPhaseFiles(document, open)),
    process: await loadProcess(document, open),
    users,
    model: linkModelOf(document.settings),
  };
  const laterScene =
    world?.scene && (await loadLaterScene(site, await open(LATER_SCENE_KEY, world.scene.file), readFile));
  return { ...site, laterScene, roadmap: planRoadmap(site) };
}

/** The same site with settings that move nothing in it. */
export function withSettings(
  site: Site,
  changes: Partial<Pick<Scenario, "seed" | "propagation" | "measurement" | "chart" | "scores" | "search" | "build">>,
): Site {
  const settings = { ...site.document.settings, ...changes };
  return { ...site, document: { ...site.document, settings }, model: linkModelOf(settings) };
}
