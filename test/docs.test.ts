import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadSite } from "../src/node/index.js";
import { checkFeasible } from "../src/study/feasibility.js";
import { scenarioJsonSchema } from "../src/study/schema.js";
import { DISTRICT_MAP, siteOf } from "./support/project.js";

const read = (path) => readFileSync(path, "utf8");
const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

test("scenario.schema.json is up to date (npm run schema)", () => {
  expect(JSON.parse(read("scenario.schema.json"))).toEqual(scenarioJsonSchema());
});

test("the scenario reference names every key, and its first example is a scenario", async () => {
  const keys = (value) =>
    typeof value === "object" ? [...Object.keys(value.properties ?? {}), ...Object.values(value).flatMap(keys)] : [];
  const page = read("docs/scenario.md");
  expect(keys(scenarioJsonSchema()).filter((key) => !new RegExp(`\\b${key}\\b`).test(page))).toEqual([]);
  expect(
    (await siteOf(/```yaml\n([^]*?)```/.exec(page)![1], { "buildings.geojson": DISTRICT_MAP })).skins,
  ).toHaveLength(1);
});

test("the manual names every command and every option", () => {
  const helpOf = (...words) => execFileSync(process.execPath, ["dist/cli/main.js", ...words, "--help"]).toString();
  const commands = Array.from(helpOf().matchAll(/^ {2}(\w+) \[options]/gm), ([, name]) => name);
  expect(commands).toContain("run");
  expect(commands.filter((name) => !read("docs/cli.md").includes(`| \`${name} `))).toEqual([]);
  const manual = ["cli", "data", "clusters"].map((name) => read(`docs/${name}.md`)).join("\n");
  const options = commands.flatMap((name) => helpOf(name).match(/--[a-z-]+/g)!);
  expect(options.filter((option) => !manual.includes(option))).toEqual([]);
});

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const anchorsOf = (path) =>
    Array.from(read(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = Array.from(read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)).filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(["paper", "authors", "realistic"])("examples/district/%s.yaml is ready to run", async (name) => {
  const site = await loadSite(`examples/district/${name}.yaml`);
  checkFeasible(site);
  expect(site.skins.map(({ codebook }) => codebook.length)).toEqual([11, 11]);
});

test("the library's example is the one in its page, and runs", () => {
  expect(read("docs/library.md")).toContain(read("examples/library.mjs"));
  const output = execFileSync(process.execPath, ["examples/library.mjs"], { encoding: "utf8" });
  const [narrow, wide] = Array.from(output.matchAll(/P90 ([\d.]+) m/g), ([, errorM]) => Number(errorM));
  expect(wide).toBeLessThan(narrow);
});
