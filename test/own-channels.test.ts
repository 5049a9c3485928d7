// chartDataset and locate, from the library.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LEARNERS } from "../src/chart/learners.js";
import { readNpz, writeNpz } from "../src/formats/npz.js";
import { chartDataset, datasetOf, InputError, locate, readLocator, writeLocator } from "../src/index.js";
import { gapsM } from "../src/locator/errors.js";
import { METHODS } from "../src/locator/names.js";
import { indicesUpTo, spreadOut } from "../src/numeric/arrays.js";
import { quantiles } from "../src/numeric/statistics.js";
import { chartAnswerOf } from "../src/report/chart-answer.js";
import { chartFigures } from "../src/report/chart-figures.js";
import { chartPage } from "../src/report/chart-page.js";
import { locationsCsv, samplesCsv } from "../src/report/sample-files.js";
import { renderSvg } from "../src/report/svg.js";
import { ANTENNAS, hallDataset, hallPoints, hallSnapshots } from "./support/hall.js";
import { uniformSource } from "./support/world.js";

const SNAPSHOTS = 24;
const STRIDE = 2 * ANTENNAS * SNAPSHOTS;
const pointsM = hallPoints(600, 1);
const H = hallSnapshots(pointsM, SNAPSHOTS, 1);
const firstOf = (count, channels = H) => ({
  ...channels,
  data: channels.data.slice(0, count * STRIDE),
  shape: [count, ANTENNAS, SNAPSHOTS],
});
const small = (count = 80) => hallDataset(firstOf(count), pointsM.slice(0, 2 * count));
const chart = (dataset, options = {}) => chartDataset(dataset, { threads: 1, ...options });
const place = (locator, channels, options = {}) => locate(locator, hallDataset(channels), { threads: 1, ...options });

const study = await chart(hallDataset(H, pointsM), { anchors: 0.2 });
const newM = hallPoints(400, 2);
const newH = hallSnapshots(newM, SNAPSHOTS, 2);

describe("auto", () => {
  const [own, knn] = study.results.configurations;

  test("beats fingerprinting, and gains from more anchors", () => {
    expect([own.name, knn.name]).toEqual(["chart", "knn"]);
    expect(own.errorM!.p90).toBeLessThan(0.7 * knn.errorM!.p90);
    const { anchorShares } = study.results;
    expect(anchorShares.at(-1)!.errorM.p50).toBeLessThan(0.5 * anchorShares[0].errorM.p50);
  });

  test("never sees the positions that it is scored on", async () => {
    const isAnchor = new Set(study.anchors);
    const hidden = await chart(
      hallDataset(
        H,
        pointsM.map((valueM, i) => (isAnchor.has(i >> 1) ? valueM : NaN)),
      ),
    );
    const unlabelled = (other) => other.estimates[0].positionsM.filter((_, i) => !isAnchor.has(i >> 1));
    expect(unlabelled(hidden)).toEqual(unlabelled(study));
    expect(writeLocator(hidden.locator)).toEqual(writeLocator(study.locator));
    expect(hidden.results.assumptions.scoring).toBe("cross-validation");
  });

  test("loses little to an array that hears only an interferer, which ruins fingerprinting", async () => {
    const uniform = uniformSource(3);
    const junk = hallSnapshots(
      pointsM.map(() => 1e6),
      SNAPSHOTS,
      3,
      () => [uniform(0.1, 1), uniform(-1, 1)],
    );
    const positions = { data: pointsM, shape: [600, 2] };
    const dataset = datasetOf(
      { H, junk, positions },
      { variable: ["H", "junk"], axes: ["samples", "antennas", "snapshots"] },
    );
    const [disturbed, fingerprint] = (await chart(dataset, { anchors: 0.2 })).results.configurations;
    expect(fingerprint.errorM!.p50).toBeGreaterThan(2 * knn.errorM!.p50);
    expect(disturbed.errorM!.p50).toBeLessThan(1.2 * own.errorM!.p50);
  });

  test("nulls a loud path of random power that every sample has", async () => {
    const uniform = uniformSource(4);
    const jammed = hallDataset(
      hallSnapshots(pointsM, SNAPSHOTS, 1, () => [10 ** uniform(-1, 0.5), -0.8]),
      pointsM,
    );
    const [withNulling, without] = await Promise.all(
      [undefined, ["noise-aware", "shape", "amplitudes", "eigenvalues"]].map(
        async (features) => (await chart(jammed, { anchors: 0.2, features })).results.configurations[0].errorM!.p50,
      ),
    );
    expect(withNulling).toBeLessThan(0.8 * without);
  });
});

describe("a locator", () => {
  test("places new samples about as well as the chart's own, within their radii", async () => {
    const { positionsM, radii90M } = await place(study.locator, newH);
    const errorsM = gapsM(positionsM, newM, 2);
    expect(quantiles(errorsM, [0.5])[0]).toBeLessThan(1.3 * study.results.configurations[0].errorM!.p50);
    expect(errorsM.filter((errorM, i) => errorM <= radii90M[i]).length / 400).toBeGreaterThan(0.83);
    expect(errorsM.filter((errorM, i) => errorM <= radii90M[i]).length / 400).toBeLessThan(0.98);
  });

  test("gives the same from its file, and for a sample alone", async () => {
    const kept = readLocator({ name: "l.npz", bytes: writeLocator(study.locator) });
    const all = await place(study.locator, firstOf(20, newH));
    expect(await place(kept, firstOf(20, newH))).toEqual(all);
    expect((await place(kept, firstOf(1, newH))).positionsM).toEqual(all.positionsM.slice(0, 2));
  });

  test("of format version 1 places samples as it did when it was written", async () => {
    const kept = readLocator({ name: "l.npz", bytes: readFileSync("test/fixtures/locator-1.npz") });
    const { positionsM, radii90M } = await place(kept, firstOf(3, newH));
    const expected = JSON.parse(readFileSync("test/fixtures/locator-1.json", "utf8"));
    expect([...positionsM, ...radii90M]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
  });

  test("refuses data of another shape, or in another unit", async () => {
    await expect(place(study.locator, { ...firstOf(4), shape: [8, 4, SNAPSHOTS] })).rejects.toThrow(
      /H, sample 1.* 4 antennas, but the locator takes .* 8 antennas/,
    );
    await expect(place(study.locator, { ...newH, data: newH.data.map((value) => 1e-4 * value) })).rejects.toThrow(
      /\d+ dB below anything/,
    );
  });

  test("says what is wrong with its file", () => {
    const bytes = writeLocator(study.locator);
    const manifest = Uint8Array.from(readNpz({ name: "l", bytes }).read("manifest", [-1]));
    const only = (version, text) =>
      writeNpz({
        formatVersion: { data: Uint32Array.of(version), shape: [1] },
        manifest: { data: text, shape: [text.length] },
      });
    const opening = (own) => () => readLocator({ name: "l.npz", bytes: own });
    expect(opening(bytes.slice(0, 5000))).toThrow(InputError);
    expect(opening(writeNpz({ H }))).toThrow("this is no locator");
    expect(opening(only(2, manifest))).toThrow("Upgrade skinchart");
    expect(opening(only(1, manifest.slice(0, 50)))).toThrow("manifest is damaged");
    expect(opening(only(1, manifest))).toThrow("features is missing");
  });
});

describe("bad samples", () => {
  const spoilt = (value, count) => {
    const own = firstOf(60);
    own.data.fill(value, 17 * STRIDE, 17 * STRIDE + count);
    return own;
  };

  test.each([
    [NaN, 1, /H, sample 18 .*holds NaN/],
    [Infinity, 1, /H, sample 18 .*holds Infinity/],
    [0, STRIDE, /H, sample 18 .*is all zeros/],
  ])("with %s are named", async (value, count, message) => {
    await expect(chart(hallDataset(spoilt(value, count), pointsM.slice(0, 120)))).rejects.toThrow(message);
    await expect(place(study.locator, spoilt(value, count))).rejects.toThrow(message);
  });

  test("can be skipped, and then keep their rows and are counted", async () => {
    const skipped = await chart(hallDataset(spoilt(NaN, 1), pointsM.slice(0, 120)), {
      skipBad: true,
      method: "kernel",
    });
    const rows = samplesCsv(skipped).split("\n");
    expect([rows[18], rows[19]]).toEqual([
      expect.stringMatching(/^18,bad,+$/),
      expect.stringContaining(pointsM[36].toFixed(2).slice(0, -1)),
    ]);
    expect(chartAnswerOf(skipped.results).caveats.join()).toContain("1 sample holding NaN");
    const times = { times: { data: Float64Array.from({ length: 60 }, (_, i) => i), shape: [60] } };
    const located = await locate(study.locator, hallDataset(spoilt(NaN, 1), undefined, times), { skipBad: true });
    const lines = locationsCsv(located).split("\n");
    expect([lines[0], lines[18]]).toEqual(["x,y,radius90M,smoothed.x,smoothed.y,offTrack", ",,,,,0"]);
    expect(lines[19]).not.toContain(",,");
  });
});

test.each([
  [{ anchors: 15 }, /anchors is 15.*such as 0.15/],
  [{ anchors: 0.01 }, /1 of its 80 samples would be anchors/],
  [{ anchors: 0, method: "kernel" }, /kernel needs anchors/],
  [{ features: ["angle-delay"] }, /angle-delay cannot be made.*noise-aware/],
  [{ dimensions: 3 }, /two columns/],
  [{ method: "st-sne", perplexity: 100 }, /perplexity of 100/],
  [{ metod: "knn" }, /method/],
])("the options %j are refused", (options, message) => expect(chart(small(), options)).rejects.toThrow(message));

test("a view that is constant but for rounding counts for nothing", async () => {
  const oneAntenna = { ...firstOf(80), shape: [80, 1, ANTENNAS * SNAPSHOTS] };
  const { views } = (await chart(datasetOf({ H: oneAntenna }))).results.comparison;
  expect(views.find(({ name }) => name === "angle-delay")!.share).toBe(0);
});

test("probes of a grid lie in all of its columns", () =>
  expect(new Set(spreadOut(indicesUpTo(40_000), 400).map((point) => point % 100)).size).toBeGreaterThan(95));

test("anchors all at one place are refused", () =>
  expect(chart(hallDataset(firstOf(30), new Float64Array(60).fill(3)))).rejects.toThrow("one place"));

test("every learner can be named", () =>
  expect(METHODS.toSorted()).toEqual(["auto", ...Object.keys(LEARNERS)].toSorted()));

test.each([
  ...METHODS.map((method) => [
    method,
    small(),
    { method, anchors: 0.3, iterations: 100, network: { steps: 50 } },
    "unlabelled",
  ]),
  ["ten samples", small(10), { anchors: 0.3 }, "unlabelled"],
  ["all positions", small(), {}, "cross-validation"],
  ["no anchors", small(), { anchors: 0 }, "affine-fit"],
  ["no positions", hallDataset(firstOf(80)), {}, "features"],
  [
    "one sample many times",
    hallDataset({ ...firstOf(30), data: firstOf(30).data.map((_, i) => H.data[i % STRIDE]) }, pointsM.slice(0, 60)),
    { anchors: 0.5 },
    "unlabelled",
  ],
])("a chart with %s is scored, told and kept", async (name, dataset, options, scoring) => {
  const own = await chart(dataset, options);
  expect(own.results.assumptions.scoring).toBe(scoring);
  expect(chartPage(own.results, [])).not.toMatch(/NaN|undefined/);
  const kept = readLocator({ name: "l.npz", bytes: writeLocator(own.locator) });
  expect((await place(kept, firstOf(2))).positionsM.every(Number.isFinite)).toBe(true);
  const drawn = METHODS.includes(name) ? [] : await Promise.all(chartFigures(own).map(({ spec }) => renderSvg(spec)));
  expect(drawn.join()).not.toMatch(/NaN|undefined/);
});

test("time stamps join the blend, and the track is smoothed", async () => {
  const timesS = Float64Array.from({ length: 400 }, (_, i) => i / 4);
  const trackM = Float64Array.from({ length: 800 }, (_, i) =>
    i % 2 === 0 ? 7 + 4 * Math.sin(timesS[i >> 1] / 5) : 4 + 3 * Math.sin(timesS[i >> 1] / 7),
  );
  const channels = hallSnapshots(trackM, 2, 4);
  const [plain, timed] = await Promise.all(
    [{}, { times: { data: timesS, shape: [400] } }].map((more) =>
      chart(hallDataset(channels, trackM, more), { anchors: 0.1, dropoutM: 0.5 }),
    ),
  );
  const [own, knn, smoothed] = timed.results.configurations;
  expect(own.errorM!.p90).toBeLessThan(0.6 * plain.results.configurations[0].errorM!.p90);
  expect(smoothed.dropouts!.share).toBeLessThan(knn.dropouts!.share);
});
