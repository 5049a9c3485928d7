// paths.npz; docs/outputs.md describes it.
import { type BinaryFile, InputError } from "../formats/input-error.js";
import { type NamedArray, type Npz, readNpz, writeNpz } from "../formats/npz.js";
import type { PathTable } from "../propagation/path-table.js";
import type { Panel } from "../skin/panel.js";
import { carrierHz } from "./schema.js";
import type { Site } from "./site.js";

/** Every path that a study needs, traced once from each fixed end. */
export interface SitePaths {
  /** For each station, to the users. */
  readonly stations: readonly PathTable[];
  readonly skins: readonly { readonly toUsers: PathTable; readonly toStations: PathTable }[];
}

const PATHS_VERSION = 1;
const SAME_PLACE_M = 1e-3;

export function tableArrays(prefix: string, table: PathTable): [string, NamedArray][] {
  const paths = table.delaysS.length;
  const arrays: Record<keyof PathTable, NamedArray> = {
    offsets: { data: table.offsets, shape: [table.offsets.length] },
    delaysS: { data: table.delaysS, shape: [paths] },
    gains: { data: table.gains, shape: [paths, 2, 2], complex: true },
    departures: { data: table.departures, shape: [paths, 3] },
    arrivals: { data: table.arrivals, shape: [paths, 3] },
    bends: { data: table.bends, shape: [paths, 3] },
    vertexOffsets: { data: table.vertexOffsets, shape: [paths + 1] },
    vertices: { data: table.vertices, shape: [table.kinds.length, 3] },
    kinds: { data: table.kinds, shape: [table.kinds.length] },
  };
  return Object.entries(arrays).map(([name, array]) => [`${prefix}_${name}`, array]);
}

export function tableOf(npz: Npz, prefix: string, targets: number): PathTable {
  const read = (name: keyof PathTable, ...shape: number[]): Float64Array =>
    npz.read(`${prefix}_${name}`, shape, name === "gains");
  const check = (name: keyof PathTable, holds: boolean, rule: string): void => {
    if (!holds) throw new InputError({ file: npz.file }, `the array ${prefix}_${name} must ${rule}.`);
  };
  const readOffsets = (name: "offsets" | "vertexOffsets", count: number): Uint32Array => {
    const offsets = read(name, count + 1);
    check(
      name,
      offsets[0] === 0 && offsets.every((own, i) => own >= (offsets[i - 1] ?? 0)),
      "start at 0 and never fall",
    );
    return Uint32Array.from(offsets);
  };
  const offsets = readOffsets("offsets", targets);
  const paths = offsets[targets];
  const vertexOffsets = readOffsets("vertexOffsets", paths);
  const delaysS = read("delaysS", paths);
  check(
    "delaysS",
    delaysS.every((delayS) => delayS > 0),
    "hold whole delays above 0, not ones counted from the first path",
  );
  const [departures, arrivals] = (["departures", "arrivals"] as const).map((name) => {
    const own = read(name, paths, 3);
    check(
      name,
      delaysS.every((_, i) => Math.abs(own[3 * i] ** 2 + own[3 * i + 1] ** 2 + own[3 * i + 2] ** 2 - 1) < 1e-4),
      "hold unit vectors",
    );
    return own;
  });
  return {
    offsets,
    delaysS,
    gains: read("gains", paths, 2, 2),
    departures,
    arrivals,
    bends: npz.has(`${prefix}_bends`) ? read("bends", paths, 3) : new Float64Array(3 * paths),
    vertexOffsets,
    vertices: read("vertices", vertexOffsets[paths], 3),
    kinds: Uint8Array.from(read("kinds", vertexOffsets[paths])),
  };
}

/** What the paths were traced for. */
function headerOf({ document, users, stations, skins }: Site): Record<string, NamedArray> {
  const { propagation } = document.settings;
  const number = (value: number | boolean): NamedArray => ({ data: Float64Array.of(Number(value)), shape: [1] });
  const places = (data: Float64Array): NamedArray => ({ data, shape: [data.length / 3, 3] });
  const placesOf = (devices: readonly Panel[]): NamedArray =>
    places(Float64Array.from(devices.flatMap(({ positionM }) => positionM)));
  return {
    formatVersion: number(PATHS_VERSION),
    frequencyHz: number(carrierHz(document.settings)),
    maxDepth: number(propagation.maxDepth),
    diffraction: number(propagation.diffraction),
    transmission: number(propagation.transmission),
    scattering: number(propagation.scattering),
    users: places(users.positionsM),
    stations: placesOf(stations),
    skins: placesOf(skins),
  };
}

export function writePaths(site: Site, paths: SitePaths): Uint8Array {
  const tables = [
    ...paths.stations.flatMap((table, station) => tableArrays(`station${station}_users`, table)),
    ...paths.skins.flatMap(({ toUsers, toStations }, skin) => [
      ...tableArrays(`skin${skin}_users`, toUsers),
      ...tableArrays(`skin${skin}_stations`, toStations),
    ]),
  ];
  return writeNpz({ ...headerOf(site), ...Object.fromEntries(tables) });
}

/** Refuses a file that was traced for other positions or settings than the site's. */
export function readPaths(site: Site, file: BinaryFile): SitePaths {
  const npz = readNpz(file);
  const [version] = npz.read("formatVersion", [1]);
  if (version > PATHS_VERSION)
    throw new InputError(
      { file: file.name },
      `its format version is ${version}, but this skinchart reads ${PATHS_VERSION}. Upgrade skinchart.`,
    );
  for (const [name, { data, shape }] of Object.entries(headerOf(site))) {
    const found = npz.read(name, shape.length > 1 ? [-1, 3] : [1]);
    const at = found.findIndex((value, i) => !(Math.abs(value - data[i]) <= SAME_PLACE_M));
    if (at < 0 && found.length === data.length) continue;
    const describe = (values: NamedArray["data"]): string =>
      shape.length === 1
        ? String(values[0])
        : found.length === data.length
          ? `[${values.slice(at - (at % 3), at - (at % 3) + 3).join(", ")}] in row ${Math.floor(at / 3)}`
          : `${values.length / 3} rows`;
    throw new InputError(
      { file: file.name },
      `${name} has ${describe(found)}, where this scenario needs ${describe(data)}. Export and trace it again.`,
    );
  }
  const users = site.users.positionsM.length / 3;
  return {
    stations: site.stations.map((_, station) => tableOf(npz, `station${station}_users`, users)),
    skins: site.skins.map((_, skin) => ({
      toUsers: tableOf(npz, `skin${skin}_users`, users),
      toStations: tableOf(npz, `skin${skin}_stations`, site.stations.length),
    })),
  };
}
