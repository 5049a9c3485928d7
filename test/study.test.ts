import { describe, expect, test } from "vitest";
import { drawAnchors } from "../src/chart/anchors.js";
import { answerOf, runStudy, traceSite } from "../src/index.js";
import { streamKey } from "../src/numeric/random.js";
import { studyFigures } from "../src/report/figures.js";
import { renderSvg } from "../src/report/svg.js";
import { prepareChannels } from "../src/study/channels.js";
import { evaluateDraw } from "../src/study/evaluate.js";
import { Counter } from "../src/study/progress.js";
import { withStudyPool } from "../src/study/tasks.js";
import { siteOf, SMALL_SCENARIO } from "./support/project.js";

const studyOf = async (yaml, options = {}) => runStudy(await siteOf(yaml), { threads: 1, ...options });
const namesOf = ({ results }) =>
  results.configurations.map(({ name }) => name).filter((name) => !name.endsWith("-realistic"));

describe("a study", async () => {
  const study = await studyOf(SMALL_SCENARIO);
  const { results } = study;

  test("lists every combination, and reports the best of them on other draws", () => {
    expect(namesOf(study)).toEqual(["none", "specular", "best", "skin-1", "skin-2"]);
    expect(new Set(results.sweep!.map(({ codewords }) => codewords.join())).size).toBe(9);
    const { best, codebooks } = results.search!;
    expect(best.objective).toBe(Math.min(...results.sweep!.map(({ errorM }) => errorM.p90)));
    const reported = results.configurations[2];
    expect(best.codewords.map((codeword, skin) => codebooks[skin][codeword!])).toMatchObject(reported.profiles);
    expect(new Set([best, ...reported.draws].map(({ objective }) => objective)).size).toBe(4);
    expect(reported.errorM.p90).toBeCloseTo(
      reported.draws.reduce((sum, { errorM }) => sum + errorM.p90 / 3, 0),
      9,
    );
  });

  test("keeps the dark points, and scores them apart", () => {
    const { total, lineOfSight, reflectedOnly, noPath } = results.points;
    expect([total, lineOfSight + reflectedOnly + noPath]).toEqual([300, 300]);
    const { byVisibility } = results.configurations[0];
    expect(byVisibility.noPath!.errorM.p50).toBeGreaterThan(2 * byVisibility.lineOfSight!.errorM.p50);
  });

  test("draws a curve that passes through its own headline figure", () => {
    expect(study.details[2].curves.error[180]).toBeCloseTo(results.configurations[2].errorM.p90, 9);
  });

  test("scores no skin and the winner again under the defaults, as a realistic scenario would", async () => {
    const rescored = results.configurations.slice(5);
    expect(rescored.map(({ name }) => name)).toEqual(["none-realistic", "best-realistic"]);
    let skin = 0;
    const yaml = SMALL_SCENARIO.replaceAll(/(propagation|measurement):.*\n/g, "").replaceAll(
      "rows: 20",
      (text) => `${text}, profile: ${JSON.stringify(rescored[1].profiles[skin++])}`,
    );
    const real = (await studyOf(yaml)).results;
    expect([real.configurations[0].errorM, real.configurations[2].errorM]).toEqual(
      rescored.map(({ errorM }) => errorM),
    );
    expect([answerOf(results).realistic, answerOf(real).realistic]).toEqual([
      expect.stringMatching(/^With diffraction and real noise/),
      undefined,
    ]);
  });

  test("changes with the seed", async () => {
    expect((await studyOf(SMALL_SCENARIO, { seed: 2 })).results.configurations[0].errorM).not.toEqual(
      results.configurations[0].errorM,
    );
  });
});

test("the true positions of unlabelled points never reach the chart", async () => {
  const site = await siteOf(SMALL_SCENARIO);
  const coverage = await traceSite(site, { threads: 1 });
  const channelsOf = await withStudyPool(1, (pool) =>
    prepareChannels(coverage, [[], []], { pool, counter: new Counter() }),
  );
  const truthM = site.users.positionsM;
  const scrambledM = truthM.slice();
  for (const point of drawAnchors(truthM, 0.15, 2, streamKey(7, "anchors")).unlabelled)
    scrambledM.set([point, -point, 1], 3 * point);
  const [honest, scrambled] = await Promise.all(
    [truthM, scrambledM].map((own) =>
      evaluateDraw({
        ...site.document.settings,
        neighbourShare: 0.05,
        channels: channelsOf([null, null]),
        truthM: own,
        drawKey: 7,
        effort: "locator",
      }),
    ),
  );
  expect(scrambled.positionsM).toEqual(honest.positionsM);
  expect(scrambled.locator).toEqual(honest.locator);
  expect(scrambled.scores.error).not.toEqual(honest.scores.error);
});

test("skins that no station reaches are said not to help", async () => {
  const yaml = SMALL_SCENARIO.replace("maxDepth: 2", "maxDepth: 0")
    .replace("[18.55, 64, 5.5]", "[40, 60, 2]")
    .replace("[61.45, 66, 5.5]", "[73.05, 66, 2]");
  const { headline, caveats } = answerOf((await studyOf(yaml)).results);
  expect(headline).toMatch(/skins do not help here/);
  expect(caveats.join()).toContain("No station reaches the face of skin 2");
});

const THIRD_SKIN = "skins:\n  - { position: [46, 54, 5], azimuthDeg: 90, columns: 8, rows: 8, profile: specular }";
const ONE_SKIN = SMALL_SCENARIO.replace(/ {2}- \{ position: \[61.*\n/, "");

test.each([
  ["no skin", ONE_SKIN.replace(/ {2}- \{ position: \[18.*\n/, ""), ["none"], undefined],
  [
    "fixed profiles",
    SMALL_SCENARIO.replaceAll("rows: 20", "rows: 20, profile: { horizontal: 0.1 }"),
    ["none", "specular", "designed", "skin-1", "skin-2"],
    undefined,
  ],
  [
    "one skin and a 2-D codebook",
    ONE_SKIN.replace("horizontal: 3", "horizontal: 2, vertical: [-0.2, 0, 0.1]"),
    ["none", "specular", "best"],
    6,
  ],
  [
    "three skins",
    SMALL_SCENARIO.replace("skins:", THIRD_SKIN).replace("horizontal: 3", "horizontal: 2"),
    ["none", "specular", "best", "skin-1", "skin-2", "skin-3"],
    4,
  ],
  [
    "two stations, noise, t-SNE in 3-D and the paper's form of continuity",
    `${ONE_SKIN.replace("stations:", "stations:\n  - { position: [40, 108, 12], columns: 3, rows: 1 }").replace("ideal", "1000").replace("freshDraws", "method: greedy, metric: continuity, freshDraws")}chart: { method: t-sne, dimensions: 3, iterations: 300 }\nscores: { reference: features }`,
    ["none", "specular", "best"],
    3,
  ],
])("a study with %s runs and draws", async (_, yaml, names, combinations) => {
  const study = await studyOf(yaml);
  expect([namesOf(study), study.results.sweep?.length]).toEqual([names, combinations]);
  expect(JSON.stringify(answerOf(study.results))).not.toMatch(/NaN|undefined/);
  for (const { spec } of studyFigures(study)) expect(await renderSvg(spec)).not.toMatch(/NaN|undefined/);
});

test("a skin in the air is named", async () => {
  const site = await siteOf(`scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 8.5] }]
users: { count: 100 }
propagation: { maxDepth: 1, diffraction: false }
chart: { method: knn }
skins: [{ position: [18.55, 64, 5.5], profile: specular }, { position: [18.55, 64, 25], azimuthDeg: 0, profile: specular }]`);
  expect((await runStudy(site, { threads: 1 })).results.freeSkins).toEqual([2]);
});
