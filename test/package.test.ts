// The packed tarball, unpacked beside this clone's dependencies.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { DISTRICT_MAP, folderWith, SMALL_SCENARIO } from "./support/project.js";

const PROGRAM = `import { runStudy, type Results } from "skinchart";
import { loadSite } from "skinchart/node";
const results: Results = (await runStudy(await loadSite("s.yaml"))).results;
export const p90: number = results.configurations[0].errorM.p90;
// @ts-expect-error The types must be real, not "any".
export const wrong: string = p90;
`;

test("the package runs a study and imports with its types, on its declared dependencies alone", () => {
  const folder = folderWith({
    "s.yaml": SMALL_SCENARIO.replace("count: 300", "count: 60"),
    "map.geojson": DISTRICT_MAP,
    "use.mts": PROGRAM,
  });
  const run = (command, ...words) => execFileSync(command, words, { cwd: folder, encoding: "utf8" });
  const home = join(folder, "node_modules/skinchart");
  mkdirSync(home, { recursive: true });
  const tarball = run("npm", "pack", resolve("."), "--ignore-scripts", "--silent").trim();
  run("tar", "-xzf", tarball, "-C", home, "--strip-components=1");
  const { dependencies, bin } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(folder, "node_modules", name, ".."), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  }

  run(join(home, bin.skinchart), "run", "s.yaml", "--out", "study", "--quiet", "--no-cache");
  expect(existsSync(join(folder, "study/report.html"))).toBe(true);
  expect(
    run(
      resolve("node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "--noEmit",
      "use.mts",
    ),
  ).toBe("");
});
