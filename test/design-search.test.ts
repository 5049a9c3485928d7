// The parts of the design search, against slow twins and the exact field.
import { describe, expect, test } from "vitest";
import { cascadeVectors } from "../src/channel/cascade.js";
import { meanSnr } from "../src/channel/path-vectors.js";
import { runChain } from "../src/design/chain.js";
import { fanPowers } from "../src/design/fans.js";
import { axisOver, Pattern } from "../src/design/pattern.js";
import { costOf, settledCostM } from "../src/design/stand-in.js";
import { wallSites } from "../src/design/wall-sites.js";
import { normalDraws } from "../src/numeric/random.js";
import { quantiles, weightedQuantile } from "../src/numeric/statistics.js";
import { addScaled, normalise } from "../src/numeric/vec3.js";
import { inWorkspace } from "../src/numeric/workspace.js";
import { sliceTargets } from "../src/propagation/path-table.js";
import { isWithin } from "../src/scene/building.js";
import { elementOffsets } from "../src/skin/panel.js";
import { fanPhases } from "../src/skin/shapes.js";
import { prepareGround } from "../src/study/design-ground.js";
import { chainJobOf } from "../src/study/design-search.js";
import { shortlistSites, sitesOnWalls } from "../src/study/design-sites.js";
import { Counter } from "../src/study/progress.js";
import { withStudyPool } from "../src/study/tasks.js";
import { feature, mapOf, rectangle, siteOf } from "./support/project.js";

const site = await siteOf(`scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90 }]
users: { area: [0, 0, 80, 110], count: 500 }
propagation: { diffraction: false }
radio: { txPowerDbm: 30 }
chart: { anchors: 0.4 }
design: { allow: [[0, 45, 80, 95]], heightsM: [3, 3] }`);
const [ground, { candidates }] = await withStudyPool(1, async (pool) => {
  const workshop = { pool, counter: new Counter() };
  const own = await prepareGround(site, workshop);
  return [own, await shortlistSites(own, sitesOnWalls(site), workshop)] as const;
});
const { standIn } = ground;

function exactPowers({ outlook, paths }, profile) {
  const [toUsers, toStation] = [
    sliceTargets(paths, 0, standIn.points),
    sliceTargets(paths, standIn.points, standIn.points + 1),
  ];
  const [vectors] = cascadeVectors(
    { panel: outlook.panel, station: site.stations[0], toUsers, toStation },
    [profile],
    site.model,
  );
  return Float32Array.from(meanSnr(vectors), (snr) => 32 * snr);
}

test("the search has points of its own", () => {
  const own = ground.testbed.coverage.site.users.positionsM;
  const places = new Set(
    Array.from({ length: 500 }, (_, i) => site.users.positionsM.subarray(3 * i, 3 * i + 2).join()),
  );
  expect(
    Array.from({ length: own.length / 3 }, (_, i) => own.subarray(3 * i, 3 * i + 2).join()).filter((place) =>
      places.has(place),
    ).length,
  ).toBeLessThan(5);
});

test("a pattern is the sum over the meta-atoms, and its gradient that of finite differences", () => {
  const panel = { columns: 7, rows: 5, spacingWavelengths: 0.4 };
  const phasesRad = Float32Array.from(normalDraws(35, 1), (draw) => 2 * draw);
  const amplitudes = phasesRad.map((_, atom) => 0.5 + atom / 70);
  inWorkspace(() => {
    const pattern = new Pattern(panel, axisOver([-0.3, 0.6], 2.8), axisOver([-0.4, 0], 2));
    const powers = pattern.powers(phasesRad, amplitudes);
    const [u, v] = [pattern.across.first + 5 * pattern.across.step, pattern.up.first + 2 * pattern.up.step];
    const angles = elementOffsets(7, 0.4).flatMap((x) =>
      elementOffsets(5, 0.4).map((y) => 2 * Math.PI * (u * x + v * y)),
    );
    const parts = [Math.cos, Math.sin].map((part) =>
      angles.reduce((sum, angle, atom) => sum + amplitudes[atom] * part(angle + phasesRad[atom]), 0),
    );
    expect(powers[5 * pattern.up.count + 2]).toBeCloseTo(parts[0] ** 2 + parts[1] ** 2, 3);

    const weights = Float32Array.from(normalDraws(powers.length, 2));
    const slopes = pattern.phaseSlopes(weights);
    const cost = (stepRad) =>
      pattern
        .powers(phasesRad.with(17, phasesRad[17] + stepRad), amplitudes)
        .reduce((sum, power, cell) => sum + power * weights[cell], 0);
    expect(slopes[17] / ((cost(0.02) - cost(-0.02)) / 0.04)).toBeCloseTo(1, 2);
  });
});

describe("the stand-in", () => {
  const fan = { horizontal: 0, vertical: -0.05, spread: { horizontal: 16 / 15, vertical: 0 } };
  const voices = candidates
    .slice(0, 2)
    .map(({ outlook }) => ({ powers: fanPowers(outlook, [fan], 1), direction: outlook.direction }));

  test("knows a fan's power to about a decibel", () => {
    const [across, up] = normalise(candidates[0].outlook.feed);
    const pattern = { name: "", phasesRad: fanPhases(candidates[0].outlook.panel, [fan]) };
    const exact = exactPowers(candidates[0], { horizontal: across, vertical: up, pattern });
    const gapsDb = Array.from(exact.keys())
      .filter((point) => exact[point] > 0.02)
      .map((point) => Math.abs(10 * Math.log10(voices[0].powers[point] / exact[point])));
    expect(gapsDb.length).toBeGreaterThan(50);
    expect(quantiles(gapsDb, [0.5])[0]).toBeLessThan(1.5);
  });

  test("has a gradient that points downhill, by about the size that it says", () => {
    const { costM, slopes } = costOf(standIn, voices, 3, true);
    const steps = voices.map(({ powers }, skin) =>
      powers.map((power, point) => -0.01 * power * Math.sign(slopes[skin][point])),
    );
    const foreseen = steps.reduce(
      (sum, own, skin) => sum + own.reduce((part, step, point) => part + step * slopes[skin][point], 0),
      0,
    );
    const moved = voices.map((voice, skin) => ({
      ...voice,
      powers: voice.powers.map((power, point) => power + steps[skin][point]),
    }));
    expect(foreseen).toBeLessThan(0);
    expect((costOf(standIn, moved, 3).costM - costM) / foreseen).toBeCloseTo(1, 0);
  });

  test("gives nothing for a skin that is as loud everywhere", () => {
    const loud = { ...voices[0], powers: voices[0].powers.map(() => 100) };
    expect(settledCostM(standIn, [loud])).toBeGreaterThan(0.97 * settledCostM(standIn, []));
    expect(settledCostM(standIn, voices)).toBeLessThan(0.85 * settledCostM(standIn, []));
  });
});

describe("a run", () => {
  const job = chainJobOf(ground, candidates, 2, 0);
  const [slopes, free] = (["slopes", "free-form"] as const).map((profiles) => runChain({ ...job, profiles })!);
  const exactCostM = ({ sites, phases }) =>
    settledCostM(
      standIn,
      sites.map((own, i) => ({
        direction: candidates[own].outlook.direction,
        powers: exactPowers(candidates[own], {
          horizontal: 0,
          vertical: 0,
          pattern: { name: "", phasesRad: phases[i] },
        }),
      })),
    );

  test("gains from free-form phases, and the exact field bears that out", () => {
    expect(exactCostM(free)).toBeLessThan(0.9 * exactCostM(slopes));
    expect(exactCostM(free) / free.costM).toBeCloseTo(1, 1);
  });

  test("past its deadline still gives a design, unless it is optional", () => {
    expect(runChain({ ...job, deadlineMs: 0 })!.sites).toHaveLength(2);
    expect(runChain({ ...job, deadlineMs: 0, optional: true })).toBeUndefined();
  });
});

test("a panel lies on its wall, within the heights and areas that are allowed", async () => {
  const map = mapOf(
    feature({ height: 6 }, rectangle(0, 0, 10, 0.5)),
    feature({ height: 20 }, rectangle(30, 0, 40, 10)),
  );
  const { surroundings } = await siteOf(
    "scene: { file: map.geojson, coordinates: local }\nstations: [{ position: [20, 20, 5] }]\nusers: { area: [0, 0, 40, 30], count: 50 }",
    { "map.geojson": map },
  );
  const forbid = [35, -1, 41, 11];
  const sites = wallSites(surroundings, { sizeM: 1, heightsM: [3, 10], allow: [[-5, -5, 50, 50]], forbid: [forbid] });
  for (const { positionM, frame } of sites) {
    expect([
      positionM[2] >= 3 && positionM[2] <= 10,
      isWithin(positionM, forbid),
      surroundings.enclosureOf(positionM),
    ]).toEqual([true, false, undefined]);
    for (const side of [-0.5, 0.5])
      expect(
        surroundings.enclosureOf(
          addScaled(addScaled(addScaled(positionM, -0.1, frame.normal), side, frame.across), 0.5, frame.up),
        ),
      ).toBeDefined();
  }
  expect(
    new Set(sites.map(({ positionM: [x], azimuthDeg }) => `${x < 20 ? "low" : "tall"} ${Math.abs(azimuthDeg)}`)),
  ).toEqual(new Set(["low 90", "tall 90", "tall 180"]));
});

test("a weighted quantile passes over NaN, and follows the weights", () => {
  const values = Float64Array.of(5, NaN, 1, 9, 3);
  expect(
    [
      [1, 1, 1, 1, 1],
      [1, 9, 0, 8, 1],
    ].map((weights) => weightedQuantile(values, Float64Array.from(weights), 0.5)),
  ).toEqual([3, 9]);
});

test.each([
  [{ height: 12 }, 3, 11.4],
  [{}, 3, 7.4],
  [{}, 10, 10],
])("on a house with the tags %j, sites from %d m up reach %d m", async (tags, lowestM, highestM) => {
  const { surroundings } = await siteOf(
    "scene: { file: map.geojson }\nstations: [{ position: [-9, 5, 3] }]\nusers: { area: [-9, -9, 0, 0], count: 20 }",
    {
      "map.geojson": mapOf(feature(tags, rectangle(0, 0, 20, 10))),
    },
  );
  const sites = wallSites(surroundings, { sizeM: 1, heightsM: [lowestM, 30], allow: [[-5, -5, 50, 50]], forbid: [] });
  expect(Math.max(...sites.map(({ positionM }) => positionM[2]))).toBeCloseTo(highestM, 1);
});
