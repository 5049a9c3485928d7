// Runs docs/planning.md. The district stands in for its map, with few points and small skins.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edited } from "../src/studio/project/edit.js";
import { DISTRICT_MAP, folderWith, skinchart } from "./support/project.js";

const page = readFileSync("docs/planning.md", "utf8");
const SMALLER = [
  [["users", "count"], 200],
  [["design", "sizeM"], 0.1],
  [["design", "runs"], 1],
  [["chart", "method"], "knn"],
  [["propagation", "diffraction"], false],
  [["search", "freshDraws"], 2],
];

test("the planning tutorial leaves every file that it names", () => {
  const folder = folderWith({
    "map.geojson": DISTRICT_MAP,
    "unit-cells.csv": readFileSync("examples/district/unit-cells.csv"),
  });
  const scenario = join(folder, "block.yaml");
  const [init, ...rest] = Array.from(page.matchAll(/^npx skinchart (.*)/gm), ([, line]) =>
    line.replace(/\S+\.pbf --centre \S+/, "map.geojson --centre 40,55").split(" "),
  );
  expect(skinchart(folder, ...init, "-q").stderr).toBe("");
  writeFileSync(
    scenario,
    edited({ text: readFileSync(scenario, "utf8") + /```yaml\n([^]*?)```/.exec(page)![1] }, SMALLER).text,
  );
  expect(rest.map((words) => skinchart(folder, ...words, "-q").stderr)).toEqual(["", ""]);
  const named = Array.from(page.matchAll(/`((?:plan|coverage)\/\S+)`/g), ([, name]) => name);
  expect([named.length, named.filter((name) => !existsSync(join(folder, name)))]).toEqual([7, []]);
});
