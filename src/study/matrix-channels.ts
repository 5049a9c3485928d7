// H = H_direct + Σ Hᵒ·diag(φ)·Hⁱ from matrices in files, a batch of users at a time.
import { range } from "d3-array";
import type { PathVectors } from "../channel/path-vectors.js";
import { evenOffsets } from "../dataset/channels.js";
import { lengthAlong, type LinkMatrix, type SkinMatrices } from "../dataset/link-axes.js";
import { linkValues, type Numbering } from "../dataset/link-values.js";
import { sharableBuffer, sumOfSquares } from "../numeric/arrays.js";
import { evenRanges } from "../parallel/pool.js";
import type { Grid } from "../skin/panel.js";
import type { Slope } from "../skin/profile.js";
import { type ChannelsOf, channelsFrom } from "./channels.js";
import type { Workshop } from "./trace.js";

export interface MatrixSkin extends Grid, Numbering, SkinMatrices {
  /** Hᵒ: [columns, rows, antennas] as (re, im) */
  readonly outgoing: Float64Array;
}

/** A batch of Hⁱ has about this many entries, which take 32 MB. */
const BATCH_ENTRIES = 2 ** 21;

function sizesOf(direct: LinkMatrix): Record<"users" | "userAntennas" | "antennas", number> {
  const [users, userAntennas, antennas] = DIRECT_ORDER.map((axis) => lengthAlong(direct, axis));
  return { users, userAntennas, antennas };
}

const DIRECT_ORDER = ["users", "userAntennas", "antennas"] as const;

/** Each user's mean of |h|² over both ends' antennas. */
export function directGainsOf(direct: LinkMatrix): Float64Array {
  const { users, userAntennas, antennas } = sizesOf(direct);
  const values = linkValues(direct, DIRECT_ORDER, [0, users]);
  const entries = userAntennas * antennas;
  return Float64Array.from(
    range(users),
    (user) => sumOfSquares(values.subarray(2 * entries * user, 2 * entries * (user + 1))) / entries,
  );
}

export async function matrixChannels(
  direct: LinkMatrix,
  skins: readonly MatrixSkin[],
  slopes: readonly (readonly Slope[])[],
  transmitSnr: number,
  { pool, counter }: Workshop,
): Promise<ChannelsOf> {
  const { users, userAntennas, antennas } = sizesOf(direct);
  // Each of a user's antennas sends its own signal, with an equal share of the power.
  const amplitude = Math.sqrt(transmitSnr / userAntennas);
  const [offsets, userLength] = [evenOffsets(users, userAntennas), 2 * userAntennas * antennas];
  const emptyLink = (): PathVectors => {
    return { antennas, offsets, values: new Float32Array(sharableBuffer(4 * users * userLength)) };
  };
  const throughSkins = slopes.map((own) => own.map(emptyLink));
  const batches = skins.flatMap(({ columns, rows, spacingWavelengths, outgoing }, skin) => {
    const fixed = { panel: { columns, rows, spacingWavelengths }, outgoing: outgoing.map((own) => own * amplitude) };
    const perUser = userAntennas * Math.max(columns * rows, antennas * Math.max(columns, slopes[skin].length));
    return evenRanges(users, Math.ceil((users * perUser) / BATCH_ENTRIES)).map((batch) => ({ skin, batch, fixed }));
  });
  counter.expect(batches.length);

  // A thread takes its next batch only when it is free, so few are in memory.
  const waiting = batches.values();
  const work = async (): Promise<void> => {
    for (const { skin, batch, fixed } of waiting) {
      const incoming = linkValues(skins[skin].fromUsers, ["users", "userAntennas", "elements"], batch, skins[skin]);
      const bySlope = await pool.run("matrixCascade", { legs: { ...fixed, incoming }, slopes: slopes[skin] });
      bySlope.forEach((values, slope) => throughSkins[skin][slope].values.set(values, batch[0] * userLength));
      counter.advance(1);
    }
  };
  await Promise.all(range(pool.threads).map(work));

  const straight = emptyLink();
  straight.values.set(linkValues(direct, DIRECT_ORDER, [0, users]).map((value) => value * amplitude));
  return channelsFrom([[throughSkins, straight]], slopes);
}
