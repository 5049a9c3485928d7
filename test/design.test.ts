// skinchart design as a whole.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answerOf, designSkins } from "../src/index.js";
import { designNotes } from "../src/report/design-sections.js";
import { isWithin } from "../src/scene/building.js";
import { DISTRICT_MAP, folderWith, siteOf, skinchart } from "./support/project.js";

const scenario = (design, more = "") => `scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90, columns: 8, rows: 2 }]
users: { area: [0, 0, 80, 110], count: 400 }
propagation: { diffraction: false }
radio: { txPowerDbm: 30 }
chart: { method: kernel, features: [noise-aware], anchors: 0.4 }
search: { freshDraws: 3, codebook: { horizontal: 3 } }
design: { runs: 2, ${design} }
${more}`;
const NORTH = "allow: [[0, 45, 80, 95]], heightsM: [3, 3]";
const designOf = async (yaml) => designSkins(await siteOf(yaml), { threads: 1 });
const named = ({ configurations }, name) => configurations.find((own) => own.name === name);

describe("the command", () => {
  const built = `skins: [{ position: [18.55, 64, 5.5], columns: 30, rows: 20, profile: { horizontal: -0.3 } }]
build: { cells: cells.csv, lossDb: 0.5, angleErrorDeg: 1, positionErrorM: 0.02 }`;
  const folder = folderWith({
    "s.yaml": scenario(`${NORTH}, forbid: [[60, 0, 80, 70]], weights: [{ area: [0, 60, 40, 110], weight: 3 }]`, built),
    "map.geojson": DISTRICT_MAP,
    "cells.csv": readFileSync("examples/district/unit-cells.csv"),
  });
  mkdirSync(join(folder, "deep"));
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const resultsIn = (out) => JSON.parse(read(`${out}/results.json`));
  const run = skinchart(folder, "design", "s.yaml", "--out", "deep/a", "--threads", "2", "--quiet");

  test("finds skins that beat none, mirrors and random phases, where they are allowed", () => {
    expect([run.status, run.stderr]).toEqual([0, ""]);
    const results = resultsIn("deep/a");
    const rivals = ["none", "specular", "existing", "random"].map((name) => named(results, name).errorM.p90);
    expect(named(results, "designed").errorM.p90).toBeLessThan(0.85 * Math.min(...rivals));
    expect(named(results, "designed").errorM.p90).toBeLessThan(named(results, "codebook").errorM.p90);
    expect(named(results, "extra-station").gain.verdict).toBe("better");
    expect(named(results, "reconfigurable").gain.mean).toBeGreaterThan(0);
    const [kept, ...added] = results.scenario.skins;
    expect([kept.position, kept.columns, results.design.inPlace]).toEqual([[18.55, 64, 5.5], 30, [true, false, false]]);
    for (const { position } of added)
      expect([position[2], isWithin(position, [0, 45, 80, 95]), isWithin(position, [60, 0, 80, 70])]).toEqual([
        3,
        true,
        false,
      ]);
    expect(results.design.areas[0].designedM).toBeLessThan(results.design.areas[0].noneM);
  });

  test("writes the workshop's files, and a page with no gap in it", () => {
    expect(readdirSync(join(folder, "deep/a/skins"))).toEqual(
      expect.arrayContaining([
        "sites.geojson",
        "skin-3.dxf",
        "skin-3-copper.gbr",
        "skin-1-phases.csv",
        "skin-2-mounting.html",
      ]),
    );
    const page = read("deep/a/report.html").replaceAll(/src="data:[^"]*"/g, "");
    expect(page).not.toMatch(/NaN|undefined/);
    for (const text of [
      "How many, and how large",
      "If it is built less well",
      "What a skin can reach",
      "One more station",
    ])
      expect(page).toContain(text);
  });

  test("writes a scenario that run takes to the same figures", () => {
    expect(skinchart(folder, "run", "deep/a/designed.yaml", "--out", "b").status).toBe(0);
    const [designed, again] = ["deep/a", "b"].map(resultsIn);
    for (const name of ["none", "designed", "designed-realistic"])
      expect(named(again, name)).toEqual(named(designed, name));
  });

  test("credits the design only with what it adds to the skin in place", () => {
    const results = resultsIn("deep/a");
    expect(run.stdout).toContain(
      `new skins cut the 90th-percentile error from ${named(results, "existing").objective.toFixed(1)} m`,
    );
    expect(results.design.ladder.at(-1).gain.mean).toBeCloseTo(
      named(results, "existing").objective - named(results, "designed").objective,
      6,
    );
  });

  test("never replaces the design that it starts from", () =>
    expect(skinchart(folder, "design", "deep/a/designed.yaml", "--out", "deep/a").stderr).toMatch(
      /designed.yaml: skinchart design reads this file/,
    ));

  test("gives the same design from two shards, each on one thread", () => {
    for (const shard of ["1/2", "2/2"])
      expect(skinchart(folder, "design", "s.yaml", "--out", "deep/c", "--shard", shard, "--threads", "1").status).toBe(
        0,
      );
    expect(skinchart(folder, "merge", "s.yaml", "--out", "deep/c").status).toBe(0);
    expect({ ...resultsIn("deep/c"), timingsS: {} }).toEqual({ ...resultsIn("deep/a"), timingsS: {} });
    expect(read("deep/c/skins/skin-2-phases.csv")).toBe(read("deep/a/skins/skin-2-phases.csv"));
  });
});

test("a target takes the smallest design that meets it", async () => {
  const { results } = await designOf(scenario(`${NORTH}, skins: 3, targetM: 33, profiles: curved`));
  expect(results.design.ladder.map(({ skins, chosen }) => [skins, chosen])).toEqual([
    [1, true],
    [2, false],
    [3, false],
  ]);
  expect(results.scenario.skins).toHaveLength(1);
  expect(designNotes(results).join()).toContain("smallest tried that meets");
});

test("a time budget gives a design, and says so; and skins too faint to hear are said not to help", async () => {
  const { results } = await designOf(
    scenario(`${NORTH}, sizeM: 0.04, timeBudgetS: 0.001, targetM: 1`, "build: { lossDb: 30 }"),
  );
  expect([results.design.timedOut, results.design.runs.length]).toEqual([true, 1]);
  expect(designNotes(results).join()).toMatch(/misses the target.*time budget/);
  expect(answerOf(results).headline).toMatch(/skins do not help here/);
});

test.each([
  ["sizeM: 15", "", /design.sizeM is 15.*such as 0.15/],
  ["sizeM: 2", "", /801 meta-atoms across.*give 0.010 to 1.2 metres/],
  ["skins: 0", "", /design.skins is 0/],
  ["heightsM: [40, 50]", "", /design.heightsM is \[40,50\], so no wall has room/],
  ["allow: [[200, 200, 210, 210]]", "", /design.allow .* no wall has room/],
  ["allow: [[35, 57, 45, 60]]", "", /no station reaches any of the \d+ places/],
  ["weights: [{ area: [500, 0, 600, 10], weight: 2 }]", "", /holds no user/],
  ["skins: 1", "measurement: { covariance: coherent }", /paths add in power/],
])("%s %s is refused", (design, more, message) => expect(designOf(scenario(design, more))).rejects.toThrow(message));
