// How a user's own channels are charted. The keys are those of a scenario's `chart`, with a few differences.
import { z } from "zod";
import { checkDocument } from "../formats/yaml-document.js";
import { VIEW_NAMES } from "../chart/views.js";
import { scenarioSchema } from "./schema.js";

const { chart, seed } = scenarioSchema.shape;

export const chartOptionsSchema = chart
  .unwrap()
  .omit({ floorDb: true })
  .extend({
    features: z.array(z.enum(VIEW_NAMES)).min(1).optional(),
    anchors: z
      .number()
      .min(0)
      .lt(1)
      .optional()
      .describe("Give the share of the known positions that the chart may use, such as 0.15. By default it uses all."),
    timeWeight: z.number().positive().optional(),
    dropoutM: z.number().positive().default(10).describe("Give the error above which a step counts as a dropout."),
    skipBad: z.boolean().default(false),
    seed,
  });

export type ChartOptions = z.input<typeof chartOptionsSchema>;

/** With the defaults filled in. */
export type ChartPlan = z.output<typeof chartOptionsSchema>;

export function chartPlanOf(options: ChartOptions): ChartPlan {
  return checkDocument({ settings: options, placeOf: () => ({ file: "options" }) }, chartOptionsSchema).settings;
}
