// Each view's distance is held to its dissimilarity's own formula.
import { describe, expect, test } from "vitest";
import { measureCovariances } from "../src/channel/covariance.js";
import { delayWindowOf } from "../src/channel/delay-window.js";
import { spectraOf } from "../src/channel/spectra.js";
import { powerLevelsOf } from "../src/chart/levels.js";
import { levelsOf, viewLength, viewOf } from "../src/chart/views.js";
import { offsetsOf } from "../src/numeric/arrays.js";
import { normalDraws } from "../src/numeric/random.js";
import { gap } from "./support/fields.js";

const range = (count) => [...Array(count).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const rowsOf = (values, samples, rows) => ({ offsets: offsetsOf(Array(samples).fill(rows)), values });
const samplesOf = (kind, width, rows, values) => ({
  signals: [{ kind, width, rows }],
  batch: [rowsOf(values, values.length / (width * rows * (kind === "features" ? 1 : 2)), rows)],
});
const view = (name, samples) => viewOf(name, samples, levelsOf(samples));

/** Σ v·vᴴ of each sample's rows. */
function matricesOf(values, antennas, rows) {
  const entry = (sample, i, j) =>
    [0, 1].map((part) =>
      sum(
        range(rows).map((row) => {
          const [[a, b], [c, d]] = [i, j].map((n) => values.subarray(2 * ((sample * rows + row) * antennas + n)));
          return part === 0 ? a * c + b * d : b * c - a * d;
        }),
      ),
    );
  const samples = range(values.length / (2 * antennas * rows));
  return Float64Array.from(
    samples.flatMap((s) => range(antennas).flatMap((i) => range(antennas).flatMap((j) => entry(s, i, j)))),
  );
}

describe.each([2, 9])("with %i vectors of 5 antennas", (rows) => {
  const vectors = normalDraws(2 * 3 * rows * 5, rows);
  const matrices = matricesOf(vectors, 5, rows);
  const [asVectors, asMatrices] = [samplesOf("vectors", 5, rows, vectors), samplesOf("covariance", 5, 5, matrices)];

  test.each(["log-euclidean", "noise-aware", "shape", "amplitudes", "correlation", "eigenvalues", "magnitudes"])(
    "%s is the same from the vectors as from their matrix",
    (name) => {
      const levels = levelsOf(asVectors);
      const expected = Array.from(viewOf(name, asVectors, levels).values, (value) => expect.closeTo(value, 4));
      expect(Array.from(viewOf(name, asMatrices, levels).values)).toEqual(expected);
    },
  );

  test("correlation gives the correlation matrix distance", () => {
    const dot = (a, b) => sum(range(50).map((i) => matrices[50 * a + i] * matrices[50 * b + i]));
    expect(gap(view("correlation", asVectors), 0, 2) ** 2).toBeCloseTo(
      1 - dot(0, 2) / Math.sqrt(dot(0, 0) * dot(2, 2)),
      5,
    );
  });

  test("magnitudes go as the root of the diagonal", () => {
    const { values } = view("magnitudes", asVectors);
    expect(values[3] / values[0]).toBeCloseTo(Math.sqrt(matrices[2 * 18] / matrices[0]), 5);
  });

  test.each(["log-euclidean", "noise-aware", "amplitudes", "log-magnitudes"])(
    "%s does not depend on the unit",
    (name) => {
      const inWatts = samplesOf(
        "covariance",
        5,
        5,
        matrices.map((value) => 1e-19 * value),
      );
      expect(gap(view(name, inWatts), 0, 1)).toBeCloseTo(gap(view(name, asMatrices), 0, 1), 3);
    },
  );
});

describe("the noise's edge", () => {
  const silent = { antennas: 16, offsets: new Uint32Array(201), values: new Float32Array() };
  const measured = (snapshots) =>
    measureCovariances([[silent]], { covariance: "paths", snapshots, fades: 1, powerErrorDb: 0 }, 3)[0];

  test.each([1e3, 1e5])("is found where Marchenko and Pastur put it, for %i snapshots", (snapshots) => {
    const { noiseEdge } = powerLevelsOf(spectraOf({ kind: "vectors", width: 16 }, measured(snapshots)));
    expect((noiseEdge - 1) / ((1 + Math.sqrt(16 / snapshots)) ** 2 - 1)).toBeCloseTo(1, 0);
  });

  test("leaves noise-aware features of noise alone far closer together than plain ones", () => {
    const samples = { signals: [{ kind: "vectors", width: 16 }], batch: [measured(1000)] };
    const [plain, aware] = ["log-euclidean", "noise-aware"].map((name) => view(name, samples));
    const spread = (features) => sum(range(199).map((point) => gap(features, point, point + 1)));
    expect(spread(aware)).toBeLessThan(spread(plain) / 3);
  });

  test("is not seen in channels that are rich but clean", () => {
    const falling = normalDraws(2 * 50 * 8 * 8, 1).map((draw, i) => draw * 0.3 ** ((i >> 1) % 8));
    expect(powerLevelsOf(spectraOf({ kind: "vectors", width: 8 }, rowsOf(falling, 50, 8))).noiseEdge).toBe(0);
  });
});

describe("delays", () => {
  const [antennas, rows] = [3, 32];
  const taps = normalDraws(2 * 2 * rows * antennas, 5).map(
    (draw, i) => draw * Math.exp(-Math.abs((Math.floor(i / 6) % rows) - 9) / 2),
  );
  /** The frequency response, after a further delay in taps. */
  const responseOf = (delay) =>
    taps.map((_, i) => {
      const [sample, k, n] = [Math.floor(i / (6 * rows)), Math.floor(i / 6) % rows, (i >> 1) % antennas];
      return sum(
        range(rows).map((tap) => {
          const [re, im] = taps.subarray(2 * ((sample * rows + tap) * antennas + n));
          const phase = (-2 * Math.PI * k * (tap + delay)) / rows;
          return i % 2 === 0
            ? re * Math.cos(phase) - im * Math.sin(phase)
            : re * Math.sin(phase) + im * Math.cos(phase);
        }),
      );
    });
  const windowOf = ({ signals, batch }) => delayWindowOf(signals[0], batch[0]);

  test("have the same mean in taps as in subcarriers", () => {
    const [inTaps, inSubcarriers] = [
      samplesOf("taps", antennas, rows, taps),
      samplesOf("subcarriers", antennas, rows, responseOf(0)),
    ].map(windowOf);
    expect(rows * inTaps.meanDelays[0]).toBeCloseTo(9, 0);
    expect(inSubcarriers.meanDelays[0]).toBeCloseTo(inTaps.meanDelays[0], 2);
  });

  test("that a clock adds move only the view that is about them", () => {
    const [early, late] = [0, 4.3].map((delay) => samplesOf("subcarriers", antennas, rows, responseOf(delay)));
    for (const name of ["angle-delay", "delay-profile"])
      expect(Array.from(view(name, late).values)).toEqual(
        Array.from(view(name, early).values, (value) => expect.closeTo(value, 4)),
      );
    expect(rows * (windowOf(late).meanDelays[0] - windowOf(early).meanDelays[0])).toBeCloseTo(4.3, 6);
  });

  test("angle-delay gives the angle-delay-profile dissimilarity", () => {
    const samples = samplesOf("taps", antennas, rows, taps);
    const outer = matricesOf(windowOf(samples).values, antennas, 1);
    const dot = (a, b) => sum(range(18).map((i) => outer[18 * a + i] * outer[18 * b + i]));
    const expected = sum(
      range(16).map((tap) => 1 - dot(tap, 16 + tap) / Math.sqrt(dot(tap, tap) * dot(16 + tap, 16 + tap))),
    );
    expect(gap(view("angle-delay", samples), 0, 1) ** 2).toBeCloseTo(expected, 4);
  });
});

test("arrays add their squared distances", () => {
  const [a, b] = [4, 3].map((antennas) => samplesOf("vectors", antennas, 2, normalDraws(8 * antennas, antennas)));
  const both = { signals: [...a.signals, ...b.signals], batch: [...a.batch, ...b.batch] };
  const [ofA, ofB, ofBoth] = [a, b, both].map((samples) => gap(view("noise-aware", samples), 0, 1) ** 2);
  expect(ofBoth).toBeCloseTo(ofA + ofB, 3);
});

test("a table has logarithms only if it is positive, and a constant column counts for nothing", () => {
  const [positive, signed] = [
    [1, 5, 100, 5],
    [1, 5, -100, 5],
  ].map((values) => samplesOf("features", 2, 1, Float64Array.from(values)));
  expect(gap(view("logarithms", positive), 0, 1)).toBeCloseTo(Math.log(100), 5);
  expect(viewLength("logarithms", signed.signals, levelsOf(signed))).toBe(0);
  expect(gap(view("standardised", signed), 0, 1)).toBeCloseTo(Math.SQRT2, 5);
});
