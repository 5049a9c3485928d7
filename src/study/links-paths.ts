// A user's links as path lists. They meet an array and panels that the links file describes.
import { range, sum } from "d3-array";
import { frontPaths } from "../channel/cascade.js";
import { pathGainSums } from "../channel/direct.js";
import { planeWaves, reversed } from "../channel/plane-waves.js";
import { antennaCount, type Station } from "../channel/station.js";
import { filesOf } from "../dataset/inputs.js";
import { facingDegOf } from "../dataset/path-channels.js";
import { DIRECT_LINK, isPathList, USERS } from "../dataset/path-files.js";
import { counted } from "../dataset/words.js";
import { textOf } from "../formats/byte-source.js";
import { InputError } from "../formats/input-error.js";
import type { PathList } from "../formats/path-list.js";
import { readWisecomPaths } from "../formats/wisecom.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { degrees, radians } from "../numeric/units.js";
import { add, azimuthOf, directionOf } from "../numeric/vec3.js";
import type { PathTable } from "../propagation/path-table.js";
import { frameFacing, type Panel } from "../skin/panel.js";
import { feedDirection, prepareChannels } from "./channels.js";
import { USUAL_PANEL, USUAL_STATION } from "./links-schema.js";
import {
  fileNamed,
  gridText,
  IN_LINKS_FILE,
  type LinkInputs,
  type LinkSource,
  refuseIdleKeys,
  usersAt,
  variableNamed,
} from "./links-source.js";
import { refuse } from "./scenario.js";
import { checkAntennas, checkCouplings, codebookOf } from "./site-devices.js";
import { withBeams } from "./sweep.js";

/** The factory set's names for a skin's legs. */
const USUAL_LEGS = { fromUsers: "Info_RM.txt", toStation: "Info_BR.txt" } as const;

/** Listed gains hold the carrier's phase, and all sizes are in wavelengths, so any wavelength gives the same. */
const WAVELENGTH_M = 1;

interface Leg {
  readonly file: string;
  readonly paths: PathList;
}

export function listsPaths({ document, data }: LinkInputs): boolean {
  const { direct } = document.settings;
  return direct === undefined ? data !== undefined && filesOf(data).some(isPathList) : /\.txt$/i.test(direct);
}

export async function openPathLists(inputs: LinkInputs): Promise<LinkSource> {
  const { document } = inputs;
  const { station: array = USUAL_STATION, skins: entries = [{}], measurement, axes, listed } = document.settings;
  const orders = entries.map(({ order }, index) => [["skins", index, "order"], order] as const);
  refuseIdleKeys(document, [[["axes"], axes], ...orders], "that is for matrices");
  const named = (key: KeyPath, name: string | undefined, usual?: string): string => {
    if (name === undefined ? usual && fileNamed(inputs, usual) : fileNamed(inputs, name)) return name ?? usual!;
    if (name !== undefined) return refuse(document, key, "but there is no such file. Check its name.");
    const fix = `Give the folder that holds it, or set the key ${IN_LINKS_FILE}.`;
    return refuse(document, key, usual ? `and there is no ${usual}. ${fix}` : "but it is needed. Name its file.");
  };
  const positions = named(["positions"], document.settings.positions, USERS);
  const users = usersAt(await variableNamed(inputs, undefined, ["positions"], positions), document);
  /** The direct link starts at the station, and both legs start at their skin. */
  const legAt = (key: KeyPath, name: string | undefined, usual: string | undefined): Leg => {
    const file = fileNamed(inputs, named(key, name, usual))!;
    const [paths, isFixed] = [readWisecomPaths(textOf(file)), key.at(-1) === "toStation"];
    const links = paths.offsets.length - 1;
    if (links !== (isFixed ? 1 : users.count)) {
      const why = isFixed
        ? "a skin has one to the station. Check which leg it is."
        : `${users.text}. ${links < users.count ? `It may be cut off after sample ${links}. ` : ""}End each user with a line "<ue>".`;
      throw new InputError({ file: file.name }, `it lists ${counted(links, "link")}, but ${why}`);
    }
    return { file: file.name, paths: (listed === "uplink") === isFixed ? paths : reversed(paths) };
  };

  const direct = legAt(["direct"], document.settings.direct, DIRECT_LINK);
  const stationDeg = array.azimuthDeg ?? facingDegOf({ parts: [direct] });
  const frame = frameFacing(radians(stationDeg), radians(array.tiltDeg));
  const station: Station = { ...array, polarisation: "vertical", positionM: [0, 0, 0], frame };
  checkAntennas(document, ["station"], station);
  const skins = entries.map((entry, index) => {
    const [fromUsers, toStation] = (["fromUsers", "toStation"] as const).map((leg) =>
      legAt(["skins", index, leg], entry[leg], entries.length === 1 ? USUAL_LEGS[leg] : undefined),
    );
    const { columns, rows, spacingWavelengths } = { ...USUAL_PANEL, ...entry };
    const facingDeg = entry.azimuthDeg ?? mirrorDeg(fromUsers, toStation);
    const frame = frameFacing(radians(facingDeg));
    const panel: Panel = { positionM: [0, 0, 0], frame, columns, rows, spacingWavelengths };
    checkCouplings(document, index, panel, antennaCount(station));
    const [toUsers, toStations] = [fromUsers, toStation].map(({ paths }) => planeWaves(paths, WAVELENGTH_M));
    const turned = entry.azimuthDeg === undefined ? ", half way between the station and the users" : "";
    const reading = `Skin ${index + 1}: ${fromUsers.file} and ${toStation.file}, taken to meet ${gridText(panel, "meta-atoms")}, facing ${facingDeg}°${turned}. Paths that reach its back, and so do not count: ${behind(panel, toUsers)} from the users and ${behind(panel, toStations)} from the station.`;
    return { ...panel, codebook: codebookOf(document, index, panel), toUsers, toStations, reading };
  });

  const { covariance = "paths", normalisePaths } = measurement;
  const handset = { polarisation: "vertical", offsets: [[0, 0, 0]] } as const;
  const model = {
    wavelengthM: WAVELENGTH_M,
    transmitSnr: 1,
    handset,
    normalisePaths,
    coherent: covariance !== "paths",
  };
  const site = { stations: [station], skins, users, model };
  const paths = { stations: [planeWaves(direct.paths, WAVELENGTH_M)], skins };
  const turned = array.azimuthDeg === undefined ? ", towards its strongest paths" : "";
  return {
    form: "path lists",
    reading: [
      `Direct link: ${direct.file}, with ${counted(direct.paths.delaysS.length, "path")} for ${counted(users.count, "user")}. Paths are taken to run ${listed === "uplink" ? "from the users to the station" : "from the station to the users"}, between isotropic antennas.`,
      `The station is taken to have ${gridText(station, `${station.pattern} antennas`)}, facing ${stationDeg}°${turned}.`,
      ...skins.map(({ reading }) => reading),
      users.reading,
    ],
    users,
    antennas: antennaCount(station),
    userAntennas: 1,
    skins: skins.map((skin, index) => {
      const feed = feedDirection({ site, paths }, index);
      return { ...withBeams(skin, feed), reached: feed !== undefined };
    }),
    covariance,
    directGains: pathGainSums(station, paths.stations[0], model),
    prepare: (slopes, transmitSnr, workshop) =>
      prepareChannels({ site: { ...site, model: { ...model, transmitSnr } }, paths }, slopes, workshop),
  };
}

/** Where a mirror would face to join the two legs' strongest paths. */
function mirrorDeg(...legs: readonly Leg[]): number {
  const [toUsers, toStation] = legs.map((leg) => directionOf(radians(facingDegOf({ parts: [leg] })), 0));
  return Math.round(degrees(azimuthOf(add(toUsers, toStation)))) + 0;
}

function behind(panel: Panel, table: PathTable): string {
  const all = table.delaysS.length;
  const inFront = sum(range(table.offsets.length - 1), (target) => frontPaths(panel, table, target).length);
  return `${(all - inFront).toLocaleString("en")} of ${all.toLocaleString("en")}`;
}
