// The scenario's keys for `skinchart design`, and for how any skin is built.
import { z } from "zod";
import { PROFILE_KINDS } from "../design/chain.js";
import { LIMITS } from "./limits.js";
import { area, between, count, positive } from "./schema-numbers.js";

export const build = z.strictObject({
  bits: count(1, 8).optional().describe("Phases are rounded to 2^bits even levels. By default any phase can be made."),
  cells: z.string().min(1).optional().describe("A CSV table of the unit cells that can be made, in place of bits."),
  lossDb: between(0, 30).default(0).describe("The reflection's loss in dB, such as 1, on top of the cells' own."),
  angleErrorDeg: between(0, 20)
    .default(0)
    .describe("The standard deviation of a panel's turn about each axis, in degrees."),
  positionErrorM: between(0, 0.5).default(0).describe("The same for its place along and up the wall, in metres."),
});

export const design = z.strictObject({
  skins: count(1, LIMITS.skins).default(2).describe("The most new skins."),
  sizeM: between(0.02, 2).default(0.15).describe("The side of each, in metres, such as 0.15."),
  spacingWavelengths: between(0.05, 0.5).default(0.25).describe("Between meta-atoms, in wavelengths."),
  profiles: z.enum(PROFILE_KINDS).default("free-form").describe("The most intricate kind of phase pattern allowed."),
  heightsM: z
    .tuple([between(0, 1000), between(0, 1000)])
    .refine(([lowest, highest]) => lowest <= highest, "the lowest must come first")
    .default([2.5, 30])
    .describe("Give [lowest, highest] for a panel's centre, in metres above the ground."),
  allow: z
    .array(area)
    .min(1)
    .optional()
    .describe("Only walls within these areas may be used. By default, all near the users."),
  forbid: z.array(area).default([]).describe("Walls within these areas may not be used."),
  weights: z
    .array(
      z.strictObject({ area, weight: between(0, 1000).describe("How much its points count, where others count 1.") }),
    )
    .default([])
    .describe("Areas that matter more, or less. Where they overlap, the last one holds."),
  targetM: positive(10_000)
    .optional()
    .describe("An error to meet, in metres. The smallest design that meets it is chosen."),
  runs: count(1, 10_000)
    .optional()
    .describe("Independent runs of the search. By default 16, and down to 4 for large budgets."),
  timeBudgetS: positive(1e7)
    .optional()
    .describe("After this many seconds of searching, the best design so far is taken."),
});
