// Scenarios in memory and on disk.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";
import { buildSite, parseScenario } from "../../src/index.js";

export const DISTRICT_MAP = readFileSync("examples/district/buildings.geojson", "utf8");

export const SMALL_SCENARIO = `scene: { file: map.geojson }
stations:
  - { position: [40, 9.1, 8.5], azimuthDeg: 90, columns: 4, rows: 2 }
users: { area: [0, 0, 80, 110], count: 300 }
skins:
  - { position: [18.55, 64, 5.5], azimuthDeg: 0, columns: 20, rows: 20 }
  - { position: [61.45, 66, 5.5], columns: 20, rows: 20 }
propagation: { maxDepth: 2, diffraction: false }
measurement: { snapshots: ideal }
search: { codebook: { horizontal: 3 }, freshDraws: 3 }
`;

export function siteOf(yaml, files = {}) {
  const all = { "map.geojson": DISTRICT_MAP, ...files };
  return Promise.resolve().then(() =>
    buildSite(parseScenario({ name: "s.yaml", text: yaml }), async (name) => {
      if (!(name in all)) throw new Error("no such file");
      return { name, bytes: typeof all[name] === "string" ? new TextEncoder().encode(all[name]) : all[name] };
    }),
  );
}

export const mapOf = (...features) =>
  `{"type":"FeatureCollection","features":[\n${features.map((own) => JSON.stringify(own)).join(",\n")}\n]}`;

export const feature = (properties, ...rings) => ({
  type: "Feature",
  properties,
  geometry: { type: "Polygon", coordinates: rings },
});

// prettier-ignore
export const rectangle = (west, south, east, north) => [[west, south], [east, south], [east, north], [west, north], [west, south]];

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true })));

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "skinchart-test-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content as string);
  }
  return folder;
}

/** Runs the built command line. */
export function skinchart(folder, ...words) {
  return spawnSync(process.execPath, [resolve("dist/cli/main.js"), ...words], {
    cwd: folder,
    env: { ...process.env, SKINCHART_CACHE: join(folder, "cache") },
    encoding: "utf8",
  });
}
