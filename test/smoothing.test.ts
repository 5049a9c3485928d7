import { mean, range } from "d3-array";
import { describe, expect, test } from "vitest";
import { gapsM } from "../src/locator/errors.js";
import { dropoutsOf, smoothTracks } from "../src/locator/smoothing.js";
import { normalDraws } from "../src/numeric/random.js";
import { pullsOf } from "../src/numeric/track-filter.js";

const RADIUS_PER_SIGMA = Math.sqrt(2 * Math.LN10);
const line = (step) => [1.2 * step, -0.5 * step];
const loops = (step) => [40 * Math.sin(step / 30), 25 * Math.sin(step / 19)];
/** Right angles every 30 steps. */
const stairs = (step) => [
  30 * Math.floor(step / 60) + Math.min(30, step % 60),
  30 * Math.floor(step / 60) + Math.max(0, (step % 60) - 30),
];

function noisy(path, sigmaM, count = 400) {
  const truthM = Float64Array.from(range(count).flatMap((step) => path(step)));
  const noise = normalDraws(2 * count, 5);
  return {
    truthM,
    positionsM: truthM.map((value, at) => value + sigmaM * noise[at]),
    radii90M: new Float64Array(count).fill(RADIUS_PER_SIGMA * sigmaM),
    dimensions: 2 as const,
    timesS: Float64Array.from(range(count)),
  };
}

const meanErrorM = ({ positionsM }, { truthM }) => mean(gapsM(positionsM, truthM, 2));
const errorRatio = (track) => meanErrorM(smoothTracks(track), track) / meanErrorM(track, track);

/** Gauss–Jordan, for a positive definite matrix. */
function inverse(matrix) {
  const rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (const i of rows.keys()) {
    rows[i] = rows[i].map((value) => value / rows[i][i]);
    for (const j of rows.keys()) if (j !== i) rows[j] = rows[j].map((value, k) => value - rows[j][i] * rows[i][k]);
  }
  return rows.map((row) => row.slice(rows.length));
}

test("the filter's pulls match a dense solve of the same model", () => {
  const [times, variances, agility] = [[0, 1, 1.5, 3.5, 4, 5.2, 6], [1, 2, 0, 0.5, 9, 1, 1], 0.7];
  const positions = normalDraws(times.length, 1);
  // An integrated Wiener process, plus a line that is all but free, plus noise.
  const covariance = (s, t) => (agility * Math.min(s, t) ** 2 * (3 * Math.max(s, t) - Math.min(s, t))) / 6;
  const dense = inverse(
    times.map((s, i) => times.map((t, j) => covariance(s, t) + 1e7 * (1 + s * t) + (i === j ? variances[i] : 0))),
  );
  const track = { times: Float64Array.from(times), variances: Float64Array.from(variances), positions, dimensions: 1 };
  const { pulls, precisions } = pullsOf(track, agility);
  dense.forEach((row, i) => {
    expect(precisions[i]).toBeCloseTo(row[i], 5);
    expect(pulls[i]).toBeCloseTo(
      row.reduce((total, value, j) => total + value * positions[j], 0),
      5,
    );
  });
});

describe("smoothing", () => {
  test("recovers a straight line, and leaves an exact one alone", () => {
    expect(errorRatio(noisy(line, 2))).toBeLessThan(0.15);
    const exact = { ...noisy(line, 0), radii90M: new Float64Array(400).fill(NaN) };
    expect(meanErrorM(smoothTracks(exact), exact)).toBeLessThan(1e-6);
  });

  test("gives the same track in any units, from any origin and in any order", () => {
    const track = noisy(loops, 2);
    const moved = smoothTracks({
      dimensions: 2,
      positionsM: track.positionsM.map((value) => 5e6 + value / 50).reverse(),
      radii90M: track.radii90M.map((radiusM) => radiusM / 50),
      timesS: track.timesS.map((timeS) => 1.8e9 + timeS / 64).reverse(),
    });
    const backM = moved.positionsM.map((value) => (value - 5e6) * 50).reverse();
    expect(Math.max(...gapsM(backM, smoothTracks(track).positionsM, 2))).toBeLessThan(1e-4);
    expect(errorRatio(track)).toBeLessThan(0.4);
  });

  test.each([true, false])("sets gross errors aside, alone, in runs and at the ends (radii known: %s)", (known) => {
    const track = noisy(loops, 1);
    if (!known) track.radii90M.fill(NaN);
    const cleanM = meanErrorM(smoothTracks(track), track);
    const gross = [0, 50, 120, 121, 122, 123, 200, 202, 398, 399];
    for (const sample of gross) track.positionsM[2 * sample] += 60;
    const smoothed = smoothTracks(track);
    expect(range(400).filter((sample) => smoothed.offTrack[sample])).toEqual(gross);
    expect(meanErrorM(smoothed, track)).toBeLessThan(1.1 * cleanM);
  });

  test("keeps anchors where they are, and trusts small radii more", () => {
    const track = noisy(loops, 3);
    const alike = meanErrorM(smoothTracks(track), track);
    for (const sample of range(0, 400, 7)) {
      track.positionsM.set(loops(sample), 2 * sample);
      track.radii90M[sample] = sample % 2 ? 0 : 0.1;
    }
    const smoothed = smoothTracks(track);
    expect([...smoothed.positionsM.subarray(14, 16)]).toEqual(loops(7));
    expect(meanErrorM(smoothed, track)).toBeLessThan(0.5 * alike);
  });

  test("leaves shared errors alone, and cuts no sharp corner", () => {
    const biased = noisy(stairs, 0.05);
    biased.positionsM.forEach((_, at) => (biased.positionsM[at] += 3 * Math.sin(at / 40 + (at % 2))));
    biased.radii90M.fill(5);
    expect(errorRatio(biased)).toBeLessThan(1.001);
    const sharp = noisy(stairs, 0.02);
    expect(meanErrorM(smoothTracks(sharp), sharp)).toBeLessThan(0.03);
    expect(smoothTracks(sharp).offTrack).not.toContain(1);
  });

  test("leaves estimates alone whose stamps tell nothing of their places", () => {
    const placesM = normalDraws(800, 9);
    expect(errorRatio(noisy((step) => [50 * placesM[2 * step], 50 * placesM[2 * step + 1]], 1))).toBeLessThan(1.01);
  });

  test("follows a jump that does not come back", () => {
    const rows = noisy((step) => [2 * (step % 40), 2 * Math.floor(step / 40)], 1);
    expect(errorRatio(rows)).toBeLessThan(1.05);
    expect(smoothTracks(rows).offTrack).not.toContain(1);
  });

  test("holds a user who stands still, through exact estimates and one gross error", () => {
    const track = noisy(() => [3, 4], 0);
    track.radii90M.fill(NaN);
    track.positionsM[100] = 80;
    expect(meanErrorM(smoothTracks(track), track)).toBeLessThan(1e-3);
  });

  test("never joins tracks across a pause, and leaves a few samples as they are", () => {
    const track = noisy((step) => (step < 200 ? line(step) : [900 - step, 300]), 1);
    track.timesS.forEach((_, step) => (track.timesS[step] += step < 200 ? 0 : 60));
    expect(errorRatio(track)).toBeLessThan(0.25);
    for (const count of [0, 1, 4])
      expect(smoothTracks(noisy(line, 1, count)).positionsM).toEqual(noisy(line, 1, count).positionsM);
  });
});

test("dropouts are counted by step, by run and in seconds", () => {
  const errorsM = Float64Array.of(1, 11, NaN, 30, 10, 12, 12, 1, 1);
  const timesS = Float64Array.of(0, 2, 4, 6, 8, 10, 100, 102, 104);
  expect(dropoutsOf(errorsM, timesS)).toEqual({ share: 0.5, runs: 3, longestS: 6 });
  expect(dropoutsOf(errorsM, timesS, 50)).toEqual({ share: 0, runs: 0, longestS: 0 });
});
