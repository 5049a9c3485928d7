// What the studio shows between studies.
import { greatestIndex } from "d3-array";
import { describe, expect, test } from "vitest";
import { parseScenario, runStudy } from "../src/index.js";
import { distance, normalise, subtract } from "../src/numeric/vec3.js";
import { inlinePool } from "../src/parallel/pool.js";
import { inFrame } from "../src/skin/panel.js";
import { backdropOf } from "../src/study/backdrop.js";
import { skinImages } from "../src/study/beam-images.js";
import { scoreMaps, standingProfile, studyMaps } from "../src/study/maps.js";
import { Memo } from "../src/study/memo.js";
import { previewOf } from "../src/study/preview.js";
import { probeOf } from "../src/study/probe.js";
import { Counter } from "../src/study/progress.js";
import { settlingSteps } from "../src/study/settling.js";
import { rebuildSite } from "../src/study/site.js";
import { studyTasks } from "../src/study/tasks.js";
import { edited } from "../src/studio/project/edit.js";
import { portablePaths } from "../src/studio/project/project.js";
import { skinPose, stationPlace } from "../src/studio/project/snap.js";
import { DISTRICT_MAP, siteOf, SMALL_SCENARIO } from "./support/project.js";

const pool = inlinePool(studyTasks);
const workshop = { pool, counter: new Counter() };
const textWith = (text, ...changes) => edited({ text }, changes).text;
const previewFor = (site, tools = workshop, memo = new Memo()) =>
  previewOf(site, site.skins.map(standingProfile), tools, memo);

/** The sines of an image's brightest cell. */
function peakOf({ size, levelsDb }) {
  const cell = greatestIndex(levelsDb);
  return [Math.floor(cell / size), cell % size].map((step) => (2 * step + 1) / size - 1);
}

test("an edit repeats only the stages that it touches, and gives what a fresh start would", async () => {
  const memo = new Memo();
  const readFile = async (name) => ({ name, bytes: new TextEncoder().encode(DISTRICT_MAP) });
  let text = SMALL_SCENARIO;
  const tasksAfter = async (...changes) => {
    text = textWith(text, ...changes);
    const names: string[] = [];
    const counting = { threads: 1, run: (name, ...rest) => (names.push(name), pool.run(name, ...rest)) };
    const site = await rebuildSite(parseScenario({ name: "s.yaml", text }), readFile, memo);
    const { maps } = await previewFor(site, { ...workshop, pool: counting }, memo);
    expect(maps).toEqual((await previewFor(await siteOf(text))).maps);
    return ["trace", "direct", "cascade", "previewMap", "previewFeatures"].map(
      (task) => names.filter((name) => name === task).length,
    );
  };
  expect(await tasksAfter()).toEqual([3, 1, 2, 1, 16]);
  expect(await tasksAfter([["skins", 0, "profile"], { horizontal: -0.2 }])).toEqual([0, 0, 1, 0, 8]);
  expect(await tasksAfter([["skins", 1, "position", 1], 62])).toEqual([1, 0, 1, 0, 8]);
  expect(await tasksAfter([["stations", 0, "azimuthDeg"], 80])).toEqual([1, 1, 2, 1, 16]);
  expect(await tasksAfter([["radio", "txPowerDbm"], 10])).toEqual([0, 1, 2, 1, 16]);
  expect(await tasksAfter([["search", "quantile"], 0.8])).toEqual([0, 0, 0, 0, 0]);
  for (const change of [
    [["build", "bits"], 1],
    [["measurement", "snapshots"], 1000],
    [["scene", "material"], "metal"],
    [["radio", "frequencyGHz"], 10],
    [["propagation", "maxDepth"], 1],
    [["chart", "anchors"], 0.3],
    [["users", "heightM"], 2],
    [["seed"], 2],
    [["skins", 0], undefined],
  ])
    await tasksAfter(change);
});

test("the full result is the study's own", async () => {
  const fixed = [0, 1].map((skin) => [["skins", skin, "profile"], { horizontal: 0.2 - 0.4 * skin }]);
  const site = await siteOf(
    textWith(SMALL_SCENARIO, ...fixed, [["build", "angleErrorDeg"], 1], [["chart", "method"], "knn"]),
  );
  expect(await scoreMaps(site, { threads: 1 })).toEqual(studyMaps(await runStudy(site, { threads: 1 })));
});

describe("a point", async () => {
  const targetM = [35, 75, 1.5];
  const aimed = { from: [40, 9.1, 8.5], to: targetM };
  const site = await siteOf(
    textWith(
      SMALL_SCENARIO,
      [["skins", 0, "profile"], aimed],
      [["stations", 0, "rows"], 8],
      [["propagation", "maxDepth"], 0],
    ),
  );
  const preview = await previewFor(site);
  const probeAt = (pointM) => probeOf(site, site.skins.map(standingProfile), preview, pointM, workshop);
  const sinesTo = ({ frame, positionM }, pointM) =>
    inFrame(frame, normalise(subtract(pointM, positionM)))
      .slice(0, 2)
      .map((sine) => expect.closeTo(sine, 1.5));

  test("is where a skin's beam goes, if the skin is aimed at it", async () => {
    const { beam } = skinImages(preview.coverage, 0, standingProfile(site.skins[0]));
    expect(peakOf(beam)).toEqual(sinesTo(site.skins[0], targetM));
    expect(Math.max(...beam!.levelsDb)).toBeCloseTo(0, 0);
    const { rays, skinSnrsDb } = await probeAt(targetM);
    expect(rays[0]).toMatchObject({ skin: 0, pointsM: [aimed.from, site.skins[0].positionM, targetM] });
    expect(skinSnrsDb[0]).toBeGreaterThan(skinSnrsDb[1] + 10);
  });

  test("in sight is where the station's spectrum peaks, with the array's whole gain", async () => {
    const pointM = [30, 28, 1.5];
    const { spectra, snrDb, lookalikesM } = await probeAt(pointM);
    expect(peakOf(spectra[0])).toEqual(sinesTo(site.stations[0], pointM));
    expect(Math.max(...spectra[0].levelsDb) - snrDb).toBeCloseTo(10 * Math.log10(32), 1);
    expect(distance(lookalikesM[0], pointM)).toBeLessThan(8);
  });

  test("settles, from a cold start, nearer to its place", () => {
    const own = {
      features: preview.features,
      anchors: preview.anchors,
      truthM: preview.coverage.site.users.positionsM,
    };
    const steps = settlingSteps(own, { start: "random" }, 1);
    const missM = ({ truthM, chartM }) => truthM.reduce((sum, value, i) => sum + Math.abs(value - chartM[i]), 0);
    expect([steps[0].step, steps.at(-1)!.step]).toEqual([0, 750]);
    expect(missM(steps.at(-1))).toBeLessThan(0.7 * missM(steps[0]));
  });

  test("takes a skin to a wall, and a station above a roof, where the scenario accepts them", async () => {
    const backdrop = backdropOf(site.surroundings, site.users);
    expect(skinPose(backdrop, [17, 60, 5])).toEqual({ positionM: [18.55, 60, 5], azimuthDeg: 0 });
    for (const pointM of [
      [17, 60, 99],
      [40, 50, 0],
      [70, 20, 4],
      [3, 100, 3],
    ]) {
      const { positionM: position, azimuthDeg } = skinPose(backdrop, pointM)!;
      const moved = await siteOf(
        textWith(
          SMALL_SCENARIO,
          [["skins", 0], { position }],
          [["stations", 0, "position"], stationPlace(backdrop, pointM.with(2, 1))],
        ),
      );
      const [east, north] = moved.skins[0].frame.normal;
      expect(Math.cos(Math.atan2(north, east) - (azimuthDeg * Math.PI) / 180)).toBeCloseTo(1, 6);
    }
  });
});

test("an edit keeps comments and spelling, and goes through aliases and empty keys", () => {
  const text = "Radio:\r\n  tx_power_dbm: 20 # mine\r\nusers:\r\nskins: [&a {rows: 4}, *a]\r\nwalks: {count: 2}\r\n";
  expect(
    textWith(
      text,
      [["radio", "txPowerDbm"], 10],
      [["users", "count"], 5],
      [["skins", 1, "rows"], 8],
      [["walks", "count"], undefined],
      [["world", "route", "count"], undefined],
    ),
  ).toBe("Radio:\n  tx_power_dbm: 10 # mine\nusers: {count: 5}\nskins:\n  - &a {rows: 4}\n  - {rows: 8}\n");
});

test("a download's paths stay within its folder, and keep their places among each other", () => {
  const moved = (...paths) => paths.map(portablePaths(paths));
  expect(moved("a/b.ply", "/home/m.osm", "C:\\maps\\m.osm")).toEqual(["a/b.ply", "home/m.osm", "maps/m.osm"]);
  expect(moved("s.xml", "./a/../../m/b.ply", "../../c.ply")).toEqual(["in/in/s.xml", "in/m/b.ply", "c.ply"]);
});
