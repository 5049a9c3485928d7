// Fixed beams towards where weak samples are heard from. A beam that is known beforehand finds a path far fainter than
// an eigenvalue can, which must first stand out of the noise in every direction at once.
import { greatest, range } from "d3-array";
import { matrixLength, type Spectra, spectraOf, sumProjectors } from "../channel/spectra.js";
import { indicesUpTo } from "../numeric/arrays.js";
import { log, log1p } from "../numeric/elementary.js";
import { project, transposed } from "./linear-maps.js";
import { remembered } from "./remembered.js";

export const MOST_BEAMS = 16;
/** Modes whose excess over the noise lies in this range choose the beams: clear enough to aim at, but weak. */
const AIMING_EXCESS = [1, 100];
/** A beam serves the modes that it catches this share of. */
const SERVED_SHARE = 0.6;
const FEWEST_SERVED = 4;
/** In standard deviations of the noise in a beam. */
const DETECTION = 1.5;
const KNEE = 3;

/** Unit vectors as (re, im), each serving as many of the modes left as it can. `excess` is each term's. */
export function chooseBeams({ antennas, vectors }: Spectra, excess: Float64Array): number[][] {
  const vectorOf = (term: number): Float32Array => vectors.subarray(2 * antennas * term, 2 * antennas * (term + 1));
  const weak = range(excess.length).filter(
    (term) => excess[term] > AIMING_EXCESS[0] && excess[term] < AIMING_EXCESS[1],
  );
  const modes = weak.filter((_, i) => i % Math.ceil(weak.length / 300) === 0).map(vectorOf);
  const near = modes.map((a) => range(modes.length).filter((other) => overlap(a, modes[other]) > SERVED_SHARE));
  const served = new Set<number>();
  const beams: number[][] = [];
  while (beams.length < MOST_BEAMS) {
    const members =
      greatest(
        near.map((own) => own.filter((mode) => !served.has(mode))),
        ({ length }) => length,
      ) ?? [];
    if (members.length < FEWEST_SERVED) break;
    const values = Float32Array.from(members.flatMap((mode) => [...modes[mode]]));
    const { vectors: main } = spectraOf(
      { kind: "vectors", width: antennas },
      { offsets: Uint32Array.of(0, members.length), values },
    );
    beams.push(Array.from(main.subarray(0, 2 * antennas)));
    for (const mode of members) served.add(mode);
  }
  return beams;
}

/** |aᴴ·b|² */
export function overlap(a: Float32Array, b: Float32Array): number {
  let [re, im] = [0, 0];
  for (let i = 0; i < a.length; i += 2) {
    re += a[i] * b[i] + a[i + 1] * b[i + 1];
    im += a[i] * b[i + 1] - a[i + 1] * b[i];
  }
  return re * re + im * im;
}

/** What a beam's feature reads for a power this many standard deviations above the noise. */
function beamLevel(deviations: number): number {
  return log1p(Math.max(0, deviations - DETECTION) / KNEE);
}

/** [samples, beams]. Strong modes count by their logarithm, or their side lobes would drown the faint paths. */
export function beamLevels(
  spectra: Spectra,
  levels: { beams: readonly (readonly number[])[]; noiseEdge: number; faintest: number },
): Float32Array {
  const { antennas, offsets, values, diagonal } = spectra;
  const { beams, noiseEdge, faintest } = levels;
  const length = matrixLength(antennas);
  const projectors = remembered([levels], "beams", () => {
    const vectors = Float32Array.from(beams.flat());
    const padded = new Float32Array(MOST_BEAMS * length);
    padded.set(
      sumProjectors(
        { antennas, offsets: Uint32Array.from(indicesUpTo(beams.length + 1)), vectors },
        new Float64Array(beams.length).fill(1),
      ),
    );
    return transposed({ points: MOST_BEAMS, length, values: padded });
  });
  // The noise's edge lies 2·√antennas of a beam's standard deviations above the noise power.
  const [noise, deviation] = [noiseEdge - faintest, faintest / (2 * Math.sqrt(antennas))];
  const weights = values.map((value) => (noise / deviation) * log(Math.max(0.1, (value + diagonal) / noise)));
  const points = offsets.length - 1;
  return project({ points, length, values: sumProjectors(spectra, weights) }, projectors).values.map(beamLevel);
}
