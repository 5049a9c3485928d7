// What a sweep over `vary` finds. `VariedResults` is its results.json; docs/outputs.md describes it.
import type { ConfigurationResult } from "./results.js";
import type { Scenario } from "./schema.js";
import type { ScoreSummary } from "./summaries.js";
import type { Variant } from "./variants.js";

export const VARIED_RESULTS_VERSION = 1;

export type ScoredConfiguration = ScoreSummary & Pick<ConfigurationResult, "name" | "spread" | "gain">;

/** What a sweep needs of a command's results. */
export interface ScoredResults {
  readonly configurations: readonly ScoredConfiguration[];
}

export interface VariedResults {
  readonly formatVersion: typeof VARIED_RESULTS_VERSION;
  /** Tells this file from the results.json of one study. */
  readonly kind: "sweep";
  readonly command: string;
  readonly combinations: readonly (ScoredResults & Pick<Variant, "values">)[];
  readonly scenario: Scenario;
}
