import { z } from "zod";

export const vary = z
  .record(z.string(), z.array(z.unknown()).min(1).describe("List this key's values, as in seed: [1, 2, 3]."))
  .describe("Runs every combination of these values, as in vary: { seed: [1, 2], chart.anchors: [0.05, 0.15] }.");
