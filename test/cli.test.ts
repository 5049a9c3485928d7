// These run the built package, with real worker threads.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { parse } from "npyjs";
import { describe, expect, test } from "vitest";
import { readNpz } from "../src/formats/npz.js";
import { quantiles } from "../src/numeric/statistics.js";
import { DISTRICT_MAP, folderWith, skinchart, SMALL_SCENARIO } from "./support/project.js";

const text = (...path) => readFileSync(join(...path), "utf8");
const rowsOf = (csv) => {
  const [header, ...rows] = csv
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
};

describe("skinchart run", () => {
  const MAP_NAME = "<b>&map.geojson";
  const yaml = SMALL_SCENARIO.replace("map.geojson", `"${MAP_NAME}"`).replace("ideal", "1e9");
  const folder = folderWith({ "s.yaml": yaml, [MAP_NAME]: DISTRICT_MAP });
  const run = skinchart(folder, "run", "s.yaml", "--out", "a", "--threads", "3");

  test("prints the answer and writes a study folder", () => {
    expect([run.status, run.stdout]).toEqual([
      0,
      expect.stringMatching(/90th-percentile error[^]*Best codewords[^]*report\.html/),
    ]);
    expect(run.stderr).toContain("Searching");
    const results = JSON.parse(text(folder, "a/results.json"));
    expect(Object.keys(results.timingsS)).toEqual(
      expect.arrayContaining(["trace", "channels", "search", "validate", "report"]),
    );
    expect(readdirSync(join(folder, "a/figures"))).toHaveLength(18);
    expect(readFileSync(join(folder, "a/figures/cdf-error.png")).subarray(1, 4).toString()).toBe("PNG");
    const errorsM = rowsOf(text(folder, "a/points.csv"))
      .filter(({ anchor }) => anchor === "0")
      .map((row) => Number(row["best.errorM"]));
    expect(quantiles(errorsM, [0.9])[0]).toBeCloseTo(results.configurations[2].draws[0].errorM.p90, 3);
  });

  test("writes a page that needs nothing else, states its assumptions, and keeps names as text", () => {
    const page = text(folder, "a/report.html");
    expect(page.match(/<img src="data:/g)).toHaveLength(9);
    expect(page).not.toMatch(/<script|(src|href)="(?!data:)|<b>&/);
    expect(page).toMatch(/no diffraction/);
    expect(page).toContain("1,000,000,000 noisy samples");
  });

  test("gives the same numbers on one thread", () => {
    expect(skinchart(folder, "run", "s.yaml", "--out", "b", "--threads", "1").status).toBe(0);
    const numbers = (out) => ({ ...JSON.parse(text(folder, out, "results.json")), timingsS: undefined });
    expect(numbers("b")).toEqual(numbers("a"));
    expect(text(folder, "b/points.csv")).toBe(text(folder, "a/points.csv"));
  });

  test("refuses bad input in one line, and leaves the earlier results whole", () => {
    const before = text(folder, "a/results.json");
    writeFileSync(join(folder, "bad.yaml"), yaml.replace("count", "cuont"));
    const { status, stderr } = skinchart(folder, "run", "bad.yaml", "--out", "a");
    expect([status, stderr]).toEqual([1, "error: bad.yaml:4: users.cuont is not a known key. Did you mean count?\n"]);
    expect(text(folder, "a/results.json")).toBe(before);
  });

  test("does not overwrite a file that it did not write", () => {
    mkdirSync(join(folder, "own"));
    writeFileSync(join(folder, "own/points.csv"), "mine");
    expect(skinchart(folder, "run", "s.yaml", "--out", "own").stderr).toContain(
      "points.csv: this file was not written by skinchart run",
    );
    expect(text(folder, "own/points.csv")).toBe("mine");
  });

  test("replaces its own results, leaving no stale figure and touching nothing else", () => {
    writeFileSync(join(folder, "plain.yaml"), yaml.replaceAll(/ {2}- .*rows: 20.*\n/g, ""));
    writeFileSync(join(folder, "b/figures/mine.png"), "mine");
    expect(skinchart(folder, "run", "plain.yaml", "--out", "b", "--seed", "5").status).toBe(0);
    expect([existsSync(join(folder, "b/figures/codebook.png")), text(folder, "b/figures/mine.png")]).toEqual([
      false,
      "mine",
    ]);
    expect(JSON.parse(text(folder, "b/results.json")).assumptions.seed).toBe(5);
  });
});

test("skinchart trace writes the users' own points in order, and their paths for NumPy", () => {
  const yaml = SMALL_SCENARIO.replace("count: 300", "file: p.csv")
    .replace("maxDepth: 2", "maxDepth: 0")
    .replace("columns: 4", "pattern: isotropic");
  const folder = folderWith({
    "s.yaml": yaml,
    "map.geojson": DISTRICT_MAP,
    "p.csv": "\uFEFFx;y;z\n40;60;1,5\n40;19,1;8,5\n",
  });
  expect(skinchart(folder, "trace", "s.yaml", "--out", "t").status).toBe(0);
  expect(text(folder, "t/coverage.csv")).toBe("x,y,z,station,paths,gainDb\n40,60,1.5,0,0,\n40,19.1,8.5,0,1,-81.99\n");
  const gains = parse(unzipSync(readFileSync(join(folder, "t/paths.npz")))["station0_users_gains.npy"].slice().buffer);
  expect([gains.dtype, gains.shape]).toEqual(["c16", [1, 2, 2]]);
  expect(text(folder, "t/coverage.svg")).toContain("Path gain (dB)");
});

test.each([
  [["run", "missing.yaml", "--out", "x"], "missing.yaml: the scenario cannot be read"],
  [["run", "s.yaml"], "--out"],
  [["trace", "s.yaml", "--out", "x", "--threads", "0"], "Give a whole number from 1"],
  [["trace", "s.yaml", "--out", "s.yaml"], "this folder cannot be written"],
])("skinchart %j fails without a stack trace", (words, message) => {
  const { status, stderr } = skinchart(folderWith({ "s.yaml": SMALL_SCENARIO, "map.geojson": DISTRICT_MAP }), ...words);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("paths that trace wrote give the study that tracing does", () => {
  const folder = folderWith({
    "s.yaml": SMALL_SCENARIO.replace("count: 300", "count: 80"),
    "map.geojson": DISTRICT_MAP,
  });
  skinchart(folder, "trace", "s.yaml", "--out", "t", "--no-cache");
  expect(existsSync(join(folder, "cache"))).toBe(false);
  const [own, given] = [[], ["--paths", "t/paths.npz"]].map((flags, i) => {
    skinchart(folder, "run", "s.yaml", "--out", `r${i}`, ...flags);
    return JSON.parse(text(folder, `r${i}/results.json`));
  });
  expect([given.configurations, given.assumptions.importedPaths]).toEqual([own.configurations, true]);
  expect(readdirSync(join(folder, "cache"))).toHaveLength(6);
});

describe("skinchart init", () => {
  // The district, moved to 52° north.
  const inDegrees = DISTRICT_MAP.replaceAll(
    /\[([\d.]+), ([\d.]+)\]/g,
    (_, x, y) => `[${13 + x / 68_678}, ${52 + y / 111_267}]`,
  );
  const folder = folderWith({ "my map.geojson": inDegrees });
  const init = skinchart(folder, "init", "my map.geojson", "--out", "plans/s.yaml");

  test("writes a scenario whose station reaches the streets and sees both skins", () => {
    expect([init.status, init.stdout]).toEqual([0, expect.stringContaining("The map has 8 buildings")]);
    expect(skinchart(folder, "trace", "plans/s.yaml", "--out", "t").status).toBe(0);
    expect(rowsOf(text(folder, "t/coverage.csv")).filter(({ gainDb }) => gainDb !== "").length / 3200).toBeGreaterThan(
      0.6,
    );
    const paths = readNpz({ name: "paths", bytes: readFileSync(join(folder, "t/paths.npz")) });
    for (const skin of [0, 1]) expect(paths.read(`skin${skin}_stations_vertexOffsets`, [-1])[1]).toBe(0);
  });

  test("takes positions in degrees, and gives results back in them", () => {
    const station = "stations: [{ position: { latitude: 52.0003, longitude: 13.0006, heightM: 9 } }]";
    writeFileSync(
      join(folder, "g.yaml"),
      `scene: { file: my map.geojson }\n${station}\nusers: { file: p.csv }\npropagation: { maxDepth: 0 }`,
    );
    writeFileSync(join(folder, "p.csv"), "Lat,Lon\n52.0002,13.0006\n");
    skinchart(folder, "trace", "g.yaml", "--out", "g");
    expect(JSON.parse(text(folder, "g/coverage.geojson")).features).toMatchObject([
      { geometry: { coordinates: [13.0006, 52.0002] }, properties: { kind: "user", z: 1.5, paths: 1 } },
      { geometry: { coordinates: [13.0006, 52.0003] }, properties: { kind: "station", z: 9 } },
    ]);
  });

  test.each([
    [["--out", "plans/s.yaml"], "this file exists already"],
    [
      ["--out", "x.yaml", "--centre", "13.0005,52.0005"],
      "the centre 13.0005,52.0005 is off the map, which lies around latitude 52.0",
    ],
  ])("refuses %j", (words, message) =>
    expect(skinchart(folder, "init", "my map.geojson", ...words).stderr).toContain(message),
  );
});
