// From a scenario and its files to the things in the world.
import type { LinkBudget } from "../channel/path-vectors.js";
import type { Station } from "../channel/station.js";
import type { TextFile } from "../formats/input-error.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { fromDb, SPEED_OF_LIGHT_M_PER_S, toDb } from "../numeric/units.js";
import { areaAround } from "../scene/building.js";
import type { City } from "../scene/city.js";
import { extrude, groundFace } from "../scene/extrude.js";
import { type Scene, sceneOf } from "../scene/scene.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import type { Scenario } from "./schema.js";
import { placeSkins, placeStations, type Skin } from "./site-devices.js";
import { loadCity, materialAt } from "./site-map.js";
import { placeUsers, type Users } from "./site-users.js";

/** Gives the bytes of a file that the scenario names, and the name that messages should call it by. */
export type FileReader = (path: string) => Promise<{ readonly name: string; readonly bytes: Uint8Array }>;

/** Opens the text file that a scenario key names. */
export type TextOpener = (key: KeyPath, path: string) => Promise<TextFile>;

/** A checked scenario with its scene, stations, skins and users in place. */
export interface Site {
  readonly document: ScenarioDocument;
  readonly city: City;
  readonly scene: Scene;
  readonly stations: readonly Station[];
  readonly skins: readonly Skin[];
  readonly users: Users;
  readonly budget: LinkBudget;
}

const THERMAL_NOISE_DBM_PER_HZ = -174;
const NOISE_FIGURE_DB = 12;

export function noisePowerDbm({ radio }: Scenario): number {
  return radio.noisePowerDbm ?? THERMAL_NOISE_DBM_PER_HZ + toDb(radio.bandwidthMHz * 1e6) + NOISE_FIGURE_DB;
}

export async function buildSite(document: ScenarioDocument, readFile: FileReader): Promise<Site> {
  const { settings } = document;
  const openText: TextOpener = async (key, path) => {
    const { name, bytes } = await readFile(path).catch((error: Error) =>
      refuse(document, key, `which cannot be read (${error.message}). Paths are relative to the scenario file.`),
    );
    return { name, text: new TextDecoder().decode(bytes) };
  };
  const ground = settings.scene.ground === "none" ? undefined : materialAt(document, "ground", settings.scene.ground);
  const city = await loadCity(document, openText);
  const users = await placeUsers(document, city, openText);
  const stations = placeStations(document, city, users);
  const skins = placeSkins(document, city, stations, users);

  const faces = city.buildings.flatMap(extrude);
  if (faces.length > LIMITS.faces) {
    refuse(
      document,
      ["scene", "file"],
      `which has ${faces.length} faces; the limit is ${LIMITS.faces}. Export a smaller area.`,
    );
  }
  // Every reflection off the ground lies between the buildings, devices and users.
  const outlines = city.buildings.flatMap(({ rings }) => rings[0]);
  const devices = [...stations, ...skins].map(({ positionM }) => positionM);
  const extent = areaAround([...outlines, ...devices, users.area.slice(0, 2), users.area.slice(2)], 1);
  if (ground) faces.push(groundFace(extent, ground));

  const budget: LinkBudget = {
    wavelengthM: SPEED_OF_LIGHT_M_PER_S / (settings.radio.frequencyGHz * 1e9),
    transmitSnr: fromDb(settings.radio.txPowerDbm - noisePowerDbm(settings)),
    normalisePaths: settings.measurement.normalisePaths,
  };
  return { document, city, scene: sceneOf(faces), stations, skins, users, budget };
}
