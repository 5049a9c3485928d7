// Channels of a made-up hall, in which a few paths from mirror images reach a row of antennas.
import { datasetOf } from "../../src/index.js";
import { normalDraws } from "../../src/numeric/random.js";
import { uniformSource } from "./world.js";

export const ANTENNAS = 8;

export function hallPoints(count, seed) {
  const uniform = uniformSource(seed);
  return Float64Array.from({ length: 2 * count }, (_, i) => (i % 2 === 0 ? uniform(2, 11.5) : uniform(0.5, 7.5)));
}

/** [samples, antennas, snapshots] as (re, im). `extra(sample)` may add a path, as [amplitude, sine]. */
export function hallSnapshots(pointsM, snapshots, seed, extra?) {
  const count = pointsM.length / 2;
  const data = normalDraws(2 * count * ANTENNAS * snapshots, seed).map((draw) => 0.003 * draw);
  for (let sample = 0; sample < count; sample++) {
    const phases = normalDraws(4 * snapshots, 1000 * seed + sample).values();
    const [x, y] = pointsM.subarray(2 * sample);
    const paths = [y, -y, 16 - y].map((image, i) => [
      (i ? 0.5 : 1) / Math.hypot(x, image - 3),
      (image - 3) / Math.hypot(x, image - 3),
    ]);
    for (const [amplitude, sine] of extra ? [...paths, extra(sample)] : paths) {
      for (let snapshot = 0; snapshot < snapshots; snapshot++) {
        const phase = 100 * phases.next().value!;
        for (let n = 0, at = 2 * (sample * ANTENNAS * snapshots + snapshot); n < ANTENNAS; n++, at += 2 * snapshots) {
          data[at] += amplitude * Math.cos(phase + Math.PI * n * sine);
          data[at + 1] += amplitude * Math.sin(phase + Math.PI * n * sine);
        }
      }
    }
  }
  return { data, shape: [count, ANTENNAS, snapshots], complex: true };
}

export function hallDataset(H, pointsM?, more = {}) {
  const positions = pointsM && { positions: { data: pointsM, shape: [pointsM.length / 2, 2] } };
  return datasetOf({ H, ...positions, ...more }, { axes: ["samples", "antennas", "snapshots"] });
}
