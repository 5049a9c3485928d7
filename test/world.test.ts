import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deviation, mean, range } from "d3-array";
import { describe, expect, test } from "vitest";
import { recordingOf } from "../src/channel/batches.js";
import { measureCovariances } from "../src/channel/covariance.js";
import { blocked, drifted } from "../src/channel/impairments.js";
import { packVectors } from "../src/channel/path-vectors.js";
import { runStudy } from "../src/index.js";
import { extractFeatures } from "../src/locator/extract.js";
import { placerOf } from "../src/locator/locator.js";
import { locatorTasks } from "../src/locator/tasks.js";
import { loadSite } from "../src/node/index.js";
import { streamKey } from "../src/numeric/random.js";
import { directionOf, distance, vec3At } from "../src/numeric/vec3.js";
import { inlinePool } from "../src/parallel/pool.js";
import { emptyTable, pathPower } from "../src/propagation/path-table.js";
import { walkM } from "../src/scene/walks.js";
import { Counter } from "../src/study/progress.js";
import { channelsFor, traceAt } from "../src/study/revisit.js";
import { surveyRoute } from "../src/study/route.js";
import { pointsOf } from "../src/study/site-users.js";
import { studyTasks } from "../src/study/tasks.js";
import { DISTRICT_MAP, feature, folderWith, mapOf, rectangle, siteOf, skinchart } from "./support/project.js";

const BASE = `scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90, columns: 4, rows: 2 }]
users: { area: [15, 10, 65, 70], count: 200 }
propagation: { maxDepth: 1 }
chart: { method: local-linear, anchors: 0.3 }
search: { freshDraws: 2 }
`;
const SKIN = "skins: [{ position: [18.55, 64, 5.5], columns: 20, rows: 20, profile: specular }]\n";
const districtWith = (...features) => mapOf(...JSON.parse(DISTRICT_MAP).features, ...features);
const block = (...area) => feature({ height: 10 }, rectangle(...(area as [0, 0, 0, 0])));
const studyOf = async (yaml, files = {}) => runStudy(await siteOf(yaml, files), { threads: 1 });
const scoresOf = ({ results }) =>
  Object.fromEntries(results.world.cases.map(({ name, configurations }) => [name, configurations.at(-1)]));

/** An OBJ file of upright walls 3 m high, each given as [x, y, x, y], and of level sheets [z, west, south, east, north]. */
function meshOf(walls, sheets) {
  const quads = [
    ...walls.map(([x, y, u, v]) => [`${x} ${y} 0`, `${u} ${v} 0`, `${u} ${v} 3`, `${x} ${y} 3`]),
    ...sheets.map(([z, w, s, e, n]) => [`${w} ${s} ${z}`, `${e} ${s} ${z}`, `${e} ${n} ${z}`, `${w} ${n} ${z}`]),
  ];
  return quads.map((quad) => `${quad.map((corner) => `v ${corner}\n`).join("")}f -4 -3 -2 -1\n`).join("");
}

describe("a walk", () => {
  const walkOf = ({ roadmap }, stepM, key = 1) => pointsOf({ positionsM: walkM(roadmap, 4000, stepM, key) });

  test.each([1.5, 20])("at a height of %d m keeps its pace and stays out of the buildings", async (heightM) => {
    const site = await siteOf(`${BASE.replace("count: 200", `count: 200, heightM: ${heightM}`)}walks: {}`);
    const points = walkOf(site, 0.3);
    expect(points.filter(([x, y]) => site.surroundings.enclosureOf([x, y, 1]))).toEqual([]);
    const stepsM = points.slice(1).map((point, i) => distance(point, points[i]));
    expect(Math.max(...stepsM)).toBeCloseTo(0.3, 9);
    expect(mean(stepsM)).toBeGreaterThan(0.29);
    expect(points.some(([, y]) => y < 30) && points.some(([, y]) => y > 58)).toBe(true);
    expect(walkOf(site, 0.3)).toEqual(points);
    expect(walkOf(site, 0.3, 2)).not.toEqual(points);
  });

  test.each([
    ["yard", []],
    ["room", [[3, 0, 0, 20, 20]]],
  ])("in a mesh's %s goes round a thin wall, among points from a file", async (_, ceiling) => {
    const grid = range(1, 20, 2).flatMap((x) => range(1, 20, 2).map((y) => `${x},${y},1`));
    const site = await siteOf(
      "scene: { file: m.obj }\nstations: [{ position: [2, 2, 2] }]\nusers: { file: p.csv }\nwalks: {}",
      { "m.obj": meshOf([[10, 0, 10, 16]], [[0, 0, 0, 20, 20], ...ceiling]), "p.csv": `x,y,z\n${grid.join("\n")}` },
    );
    const points = walkOf(site, 0.1);
    const crossings = points.filter(([x], i) => i > 0 && x < 10 !== points[i - 1][0] < 10);
    expect(crossings.length).toBeGreaterThan(3);
    expect(Math.min(...crossings.map(([, y]) => y))).toBeGreaterThan(15.9);
  });

  test("by GPS has an error of the given size and correlation, and a true height", async () => {
    const { roadmap } = await siteOf(`${BASE}walks: {}`);
    const settings = { count: 4, spacingM: 0.5, gpsErrorM: 3, correlationM: 2 };
    const { truthM, reportedM } = surveyRoute(roadmap!, 8000, settings, 1);
    const [east, , up] = range(3).map((axis) => range(8000).map((i) => reportedM[3 * i + axis] - truthM[3 * i + axis]));
    expect(deviation(east)! / 3).toBeCloseTo(1, 1);
    expect(mean(east.slice(4), (errorM, i) => errorM * east[i])! / 9).toBeCloseTo(1 / Math.E, 1);
    expect(new Set(up)).toEqual(new Set([0]));
  });
});

test("drift gives each antenna one factor of the given spread, the same at every point", () => {
  const ones = Float32Array.from({ length: 4000 }, (_, at) => 1 - (at % 2));
  const { values } = drifted(packVectors(2000, [ones, ones]), { gainDb: 2, phaseDeg: 20 }, 1);
  const factors = range(2000).map((n) => [values[2 * n], values[2 * n + 1]]);
  expect(deviation(factors, ([re, im]) => 20 * Math.log10(Math.hypot(re, im)))! / 2).toBeCloseTo(1, 1);
  expect(deviation(factors, ([re, im]) => (180 / Math.PI) * Math.atan2(im, re))! / 20).toBeCloseTo(1, 1);
  expect(values.subarray(4000)).toEqual(values.subarray(0, 4000));
});

test("blockage takes the given loss from the given share of the paths, by their direction", () => {
  const users = 4000;
  // Two paths that leave the same way, like a ray and its echo off the ground, and one that leaves the other way.
  const ways = [directionOf(-3, 0.2), directionOf(-3, -0.2), directionOf(0.1, 0)];
  const table = emptyTable(users, 3 * users, 0);
  table.offsets.set(range(0, 3 * users + 1, 3));
  table.gains.fill(1);
  table.arrivals.set(range(users).flatMap(() => ways.flat()));
  const after = blocked(table, { share: 0.3, lossDb: 20, widthDeg: 30 }, 1);
  const kept = range(3 * users).map((path) => (pathPower(after, path) / 8).toFixed(6));
  expect(new Set(kept)).toEqual(new Set(["1.000000", "0.010000"]));
  const shareOf = (...paths) =>
    mean(range(users), (user) => Number(paths.every((i) => Number(kept[3 * user + i]) < 1)));
  expect(shareOf(0)).toBeCloseTo(0.3, 1);
  expect(shareOf(0, 1)).toBe(shareOf(0));
  expect(Math.abs(shareOf(0, 2)! - 0.09)).toBeLessThan(0.02);
});

describe("the world", () => {
  test("changes nothing where its departures are zero", async () => {
    const world = "{ calibration: { gainDb: 0, phaseDeg: 0 }, blockage: { share: 0 }, scene: { file: map.geojson } }";
    const scores = scoresOf(await studyOf(`${BASE}${SKIN}world: ${world}`));
    expect(Object.keys(scores)).toEqual(["unperturbed", "calibration", "blockage", "scene", "all"]);
    for (const { draws } of Object.values(scores)) expect(draws).toEqual(scores.unperturbed.draws);
    expect(scores.all.name).toBe("designed");
  });

  test("does more harm the further it departs, and none to the survey's own results", async () => {
    const files = {
      "1.geojson": districtWith(block(22, 30, 24, 32)),
      "9.geojson": districtWith(block(30, 20, 50, 24)),
    };
    const [mild, severe] = await Promise.all(
      [1, 9].map((level) =>
        studyOf(
          `${BASE}world: { calibration: { phaseDeg: ${10 * level} }, route: { gpsErrorM: ${2 * level} },
            blockage: { share: ${level / 15}, lossDb: 30 }, scene: { file: ${level}.geojson } }`,
          files,
        ),
      ),
    );
    const [low, high] = [mild, severe].map(scoresOf);
    for (const name of ["calibration", "route", "blockage", "scene", "all"]) {
      expect(high[name].errorM.mean).toBeGreaterThan(1.2 * low[name].errorM.mean);
      expect(high[name].againstUnperturbed.mean).toBeCloseTo(high.unperturbed.errorM.p90 - high[name].errorM.p90, 9);
    }
    expect(severe.results.configurations).toEqual(mild.results.configurations);
    const covered = pointsOf(severe.coverage.site.users).filter(([x, y]) => x > 30 && x < 50 && y > 20 && y < 24);
    expect(covered.length).toBeGreaterThan(0);
    expect(severe.results.world!.scene!.builtOver).toBe(covered.length);
  });

  test("keeps a later map in degrees at the first one's origin", async () => {
    const house = (east) => feature({ height: 10 }, rectangle(13 + east, 52, 13.0002 + east, 52.0002));
    const { surroundings, laterScene } = await siteOf(
      "scene: { file: a.geojson }\nstations: [{ position: [0, 0, 30] }]\nusers: { count: 50 }\nworld: { scene: { file: b.geojson } }",
      { "a.geojson": mapOf(house(0), house(0.001)), "b.geojson": mapOf(house(0), house(0.001), house(0.004)) },
    );
    expect(laterScene!.surroundings.extent[0]).toBeCloseTo(surroundings.extent[0], 6);
    expect(laterScene!.builtOver.size).toBe(0);
  });
});

test("walks are placed by the very locator that the study keeps, and smoothing helps", async () => {
  const { walks, locator, results, coverage } = await studyOf(`${BASE}${SKIN}walks: { count: 3, durationS: 40 }`);
  const workshop = { pool: inlinePool(studyTasks), counter: new Counter() };
  const winner = results.configurations[2];
  const channelsOf = await channelsFor(await traceAt(coverage.site, walks!.truthM, workshop), [winner], workshop);
  const key = streamKey(streamKey(1, "fresh", 0), "use");
  const recording = recordingOf(measureCovariances(channelsOf(winner.profiles), results.scenario.measurement, key));
  const { tables } = await extractFeatures(
    recording,
    { ...locator.map, signals: recording.signals },
    inlinePool(locatorTasks),
  );
  const [, { raw, smoothed }] = walks!.configurations;
  expect(raw.positionsM).toEqual(placerOf(locator)(tables).positionsM);
  expect(raw.errorsM[7]).toBeCloseTo(
    distance(vec3At(walks!.truthM, 7), [raw.positionsM[14], raw.positionsM[15], 1.5]),
    9,
  );
  expect(mean(smoothed.errorsM)).toBeLessThan(mean(raw.errorsM)!);
  expect(results.walks!.configurations[1].raw.dropouts.share).toBe(
    raw.errorsM.filter((errorM) => errorM > 10).length / 240,
  );
});

test("the command writes both, whatever the threads, and refuses imported paths where it must trace", async () => {
  const yaml = `${BASE}walks: { count: 2, durationS: 10 }\nworld: { route: {}, blockage: {} }`;
  const folder = folderWith({ "s.yaml": yaml, "map.geojson": DISTRICT_MAP });
  const read = (name) => readFileSync(join(folder, "out", name), "utf8");
  expect(skinchart(folder, "run", "s.yaml", "--out", "out", "--threads", "2").stdout).toContain("All together");
  const { results } = await studyOf(yaml);
  expect(JSON.parse(read("results.json"))).toMatchObject(
    JSON.parse(JSON.stringify({ walks: results.walks, world: results.world })),
  );
  const lines = read("walks.csv").trim().split("\n");
  expect(lines[0]).toBe(
    "walk,timeS,x,y,z,none.x,none.y,none.errorM,none.radius90M,none.smoothed.x,none.smoothed.y,none.smoothed.errorM,none.offTrack",
  );
  expect([lines.length, lines[40].slice(0, 6)]).toEqual([41, "1,9.5,"]);
  for (const title of ["Along walks", "Walks.", "Accuracy in each world."])
    expect(read("report.html")).toContain(title);
  expect(skinchart(folder, "run", "s.yaml", "--out", "out", "--paths", "s.yaml").stderr).toMatch(
    /s\.yaml.*walks is .*without --paths/,
  );
});

test.each([
  ["world: {}", /world is \{\}, but it sets nothing/],
  ["world: { blockage: { share: 20 } }", /world\.blockage\.share is 20, but it must be at most 1/],
  ["walks: { durationS: 2 }", /walks\.intervalS is 0\.5, so a walk of 2 s has 4 samples/],
  ["walks: { count: 1000 }", /240000 samples; the limit is 50000/],
  ["walks: { speedMPerS: 50, durationS: 600 }", /240 km of walking/],
  ["world: { scene: { file: absent.obj } }", /world\.scene\.file is "absent\.obj", which cannot be read/],
  ["world: { scene: { file: mast.geojson } }", /world\.scene\.file .* station 1 is inside a building/],
  ["world: { scene: { file: full.geojson } }", /builds over \d+ of the 200 points/],
  ["world: { scene: { file: far.geojson } }", /does not lie where scene\.file does/],
])("%s is refused before any work", async (line, message) => {
  const files = {
    "mast.geojson": districtWith(block(38, 8, 42, 12)),
    "full.geojson": districtWith(block(10, 12, 70, 80)),
    "far.geojson": mapOf(block(900, 900, 950, 950)),
  };
  await expect(siteOf(BASE + line, files)).rejects.toThrow(message);
});

test("large arrays limit the walks' samples as they do the points", async () => {
  const yaml = `${BASE.replace("columns: 4, rows: 2", "columns: 16, rows: 16")}walks: { count: 20 }`;
  await expect(studyOf(yaml)).rejects.toThrow(/walks\.count is 20, but these arrays allow \d+ samples/);
});

test("walks need two points that a clear line joins", async () => {
  const yaml = `${BASE.replace(/users.*/, "users: { file: p.csv }")}walks: {}`;
  await expect(siteOf(yaml, { "p.csv": "x,y\n40,30\n40,70\n" })).rejects.toThrow(/no clear line joins/);
});

test("the example is ready to run", async () => {
  expect((await loadSite("examples/district/world.yaml")).laterScene!.builtOver.size).toBeGreaterThan(0);
});
