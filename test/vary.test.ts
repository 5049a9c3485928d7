import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parseScenario, runStudy, variantsOf } from "../src/index.js";
import { DISTRICT_MAP, folderWith, siteOf, skinchart, SMALL_SCENARIO } from "./support/project.js";

const BASE = `${SMALL_SCENARIO}chart: { method: knn }\n`
  .replace("count: 300", "count: 60")
  .replace("freshDraws: 3", "freshDraws: 2")
  .replace("maxDepth: 2, diffraction: false", "maxDepth: 1")
  .replace("ideal", "1e6");
/** The first entry is on line 13. */
const varying = (...entries) => `${BASE}vary:\n${entries.map((entry) => `  ${entry}\n`).join("")}`;
const variants = (...entries) => variantsOf(parseScenario({ name: "s.yaml", text: varying(...entries) }));

test("vary gives every combination, and moves keys together", () => {
  const all = variants("Radio.tx_power_dbm: [13, null]", "skins[*].columns, skins[1].rows: [10, [30, 40]]");
  expect(
    all.map(({ document: { settings } }) => [
      settings.radio.txPowerDbm,
      ...settings.skins.flatMap(({ columns, rows }) => [columns, rows]),
    ]),
  ).toEqual([
    [13, 10, 20, 10, 10],
    [13, 30, 20, 30, 40],
    [23, 10, 20, 10, 10],
    [23, 30, 20, 30, 40],
  ]);
});

test("vary reaches keys that the scenario leaves out, and takes whole lists", () => {
  const [{ document }] = variants("world.blockage.share: [0.4]", "stations[0].position: [[1, 2, 3]]");
  expect(document.settings).toMatchObject({ world: { blockage: { share: 0.4 } }, stations: [{ position: [1, 2, 3] }] });
});

test.each([
  [["chart.anchors:", "  - 0.1", "  - 1.5"], /s.yaml:15: chart.anchors is 1.5, but.*combination chart.anchors = 1.5/],
  [["seed: [1]", "chart.ancors: [0.1]"], /s.yaml:14: chart.ancors is not a known key. Did you mean anchors/],
  [["seed: 3"], /s.yaml:13: vary.seed is 3, but it must be a list/],
  [["seed: [1, 1]"], /lists 1 twice/],
  [["skins[2].rows: [1]"], /s.yaml:13: .* from 0 to 1/],
  [["skins.rows: [1]"], /Write skins\[\*\]/],
  [["seed.low: [1]"], /has no keys/],
  [["chart[0]: [1]"], /takes chart for a list/],
  [["chart.__proto__.x: [1]"], /is not a key/],
  [["constructor.prototype: [1]"], /not a known key/],
  [["skins[*].rows: [1]", "skins[1]: [{}]"], /s.yaml:14: .* sets what "skins\[\*\].rows" sets too/],
  [["skins[*].rows, skins[*].columns: [[1, 2, 3]]"], /for 2 keys/],
  [
    ["seed", "users.count"].map((key) => `${key}: [${[...Array(50).keys()].join()}]`),
    /2500 combinations; the limit is 2000/,
  ],
])("vary refuses %j", (entries, message) => {
  expect(() => variants(...entries)).toThrow(message);
});

test("one study does not ignore vary", async () => {
  await expect(runStudy(await siteOf(varying("seed: [1, 2]")))).rejects.toThrow("variantsOf");
});

const MAP_NAME = "=<b>.geojson";
const folder = folderWith({
  "s.yaml": varying("seed: [1, 2]", `scene.file, chart.anchors: [[map.geojson, 0.1], ["${MAP_NAME}", 0.3]]`),
  "bad.yaml": varying("seed: [1, 2]", "chart.anchors: [0.2, 0.01]"),
  "map.geojson": DISTRICT_MAP,
  [MAP_NAME]: DISTRICT_MAP,
});
const command = (line) => skinchart(folder, ...line.split(" "), "--threads", "1");
const text = (path) => readFileSync(join(folder, path), "utf8");

test("a sweep checks every combination before any work", () => {
  expect(command("run bad.yaml --out bad").stderr).toMatch(/^error: bad.yaml:14: chart.anchors is 0.01, which labels/);
  expect(command("run s.yaml --out bad --seed 3").stderr).toContain("which --seed would replace");
});

test("a sweep's rows are those of single studies, and its shards merge to the same files", async () => {
  expect(command("run s.yaml --out whole").stdout).toContain("P90 error over 4 combinations");
  const { results } = await runStudy(await siteOf(BASE.replace("knn", "knn, anchors: 0.3")), { seed: 2, threads: 1 });
  const rows = parse<Record<string, string>>(text("whole/sweep.csv"), { columns: true });
  expect(rows).toHaveLength(4 * 5);
  expect(rows[17]).toMatchObject({ seed: "2", "scene.file": `'${MAP_NAME}`, configuration: "best" });
  expect(Number(rows[17].p90M)).toBeCloseTo(results.configurations[2].errorM.p90, 3);
  expect(JSON.parse(text("whole/combinations/4.json")).sweep).toEqual(results.sweep);
  expect(text("whole/report.html") + text("whole/figures/sweep.svg")).not.toContain("=<b>");

  command("run s.yaml --out split --shard 2/2");
  expect(command("merge s.yaml --out split").stderr).toContain("shard 1 of 2 did not finish");
  expect(existsSync(join(folder, "split/sweep.csv"))).toBe(false);
  command("run s.yaml --out split --shard 1/2");
  command("merge s.yaml --out split");
  for (const name of ["sweep.csv", "results.json", "report.html"])
    expect(text(`split/${name}`)).toBe(text(`whole/${name}`));
}, 180_000);
