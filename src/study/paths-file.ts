// paths.npz; docs/outputs.md describes it.
import { type NamedArray, writeNpz } from "../formats/npz.js";
import type { PathTable } from "../propagation/path-table.js";
import type { Panel } from "../skin/panel.js";
import type { Coverage } from "./trace.js";

const PATHS_VERSION = 1;

function tableArrays(prefix: string, table: PathTable): [string, NamedArray][] {
  const paths = table.delaysS.length;
  const arrays: Record<keyof PathTable, NamedArray> = {
    offsets: { data: table.offsets, shape: [table.offsets.length] },
    delaysS: { data: table.delaysS, shape: [paths] },
    gains: { data: table.gains, shape: [paths, 2, 2], complex: true },
    departures: { data: table.departures, shape: [paths, 3] },
    arrivals: { data: table.arrivals, shape: [paths, 3] },
    vertexOffsets: { data: table.vertexOffsets, shape: [paths + 1] },
    vertices: { data: table.vertices, shape: [table.vertices.length / 3, 3] },
    normals: { data: table.normals, shape: [table.normals.length / 3, 3] },
  };
  return Object.entries(arrays).map(([name, array]) => [`${prefix}_${name}`, array]);
}

export function pathsNpz({ site, paths }: Coverage): Uint8Array {
  const positions = (devices: readonly Panel[]): NamedArray => ({
    data: Float64Array.from(devices.flatMap(({ positionM }) => positionM)),
    shape: [devices.length, 3],
  });
  return writeNpz({
    formatVersion: { data: Int32Array.of(PATHS_VERSION), shape: [1] },
    frequencyHz: { data: Float64Array.of(site.document.settings.radio.frequencyGHz * 1e9), shape: [1] },
    users: { data: site.users.positionsM, shape: [site.users.positionsM.length / 3, 3] },
    stations: positions(site.stations),
    skins: positions(site.skins),
    ...Object.fromEntries([
      ...paths.stations.flatMap((table, station) => tableArrays(`station${station}_users`, table)),
      ...paths.skins.flatMap(({ toUsers, toStations }, skin) => [
        ...tableArrays(`skin${skin}_users`, toUsers),
        ...tableArrays(`skin${skin}_stations`, toStations),
      ]),
    ]),
  });
}
