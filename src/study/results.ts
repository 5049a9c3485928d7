// What a study finds. `Results` is the content of results.json; docs/outputs.md describes it.
import { costSign, type Gain, type Objective, pairedGain } from "../design/objective.js";
import type { Combination, SearchMethod } from "../design/search.js";
import type { ShareScore } from "../locator/anchor-shares.js";
import type { Comparison as Makeup } from "../locator/fit.js";
import type { Locator } from "../locator/locator.js";
import type { Method } from "../locator/settings.js";
import type { Estimate } from "../numeric/statistics.js";
import type { SceneSummary } from "../scene/surroundings.js";
import type { Slope } from "../skin/profile.js";
import type { Evaluation } from "./evaluate.js";
import type { Scenario, SearchSettings } from "./schema.js";
import type { Curves, ScoreSummary } from "./summaries.js";
import type { Coverage, PointCounts, Reach } from "./trace.js";
import type { WalkDetail, WalkResults } from "./walks.js";
import type { WorldResults } from "./world.js";

export const RESULTS_VERSION = 1;

/** Ends the name of a configuration that was scored again, with diffraction and the default measurement. */
export const REALISTIC = "-realistic";

/** Means over the fresh draws. */
export interface ConfigurationResult extends ScoreSummary {
  /** `none`, `specular`, `best` or `designed`, and `skin-1`, `skin-2`, … for each skin on its own. */
  readonly name: string;
  /** `pattern` names what is printed on top of the slope. */
  readonly profiles: readonly ((Slope & { readonly pattern?: string }) | null)[];
  readonly spread: { readonly objective: Estimate; readonly p90M: Estimate };
  /** The fall in cost against `none`, paired by draw. */
  readonly gain?: Gain;
  readonly byVisibility: Partial<Record<Reach, ScoreSummary>>;
  readonly draws: readonly ScoreSummary[];
}

/** One combination on the search's draw. */
export interface SweepEntry extends ScoreSummary {
  /** Indices into `search.codebooks`. */
  readonly codewords: Combination;
}

export interface Codeword extends Slope {
  /** False where the strongest wave from a station leaves in no beam. Matrices do not tell. */
  readonly mainBeam?: boolean;
}

export interface SearchResult {
  readonly method: SearchMethod;
  readonly codebooks: readonly (readonly Codeword[])[];
  /** The winner on the draw that chose it, which flatters it. */
  readonly best: SweepEntry;
  /** No skin, on that same draw. */
  readonly none: ScoreSummary;
  /** How many of the combinations tried scored worse than that. */
  readonly worseThanNone: number;
  readonly singles: readonly SweepEntry[];
}

export interface MeasuredAssumptions {
  readonly txPowerDbm: number;
  readonly noisePowerDbm: number;
  readonly snapshots: number | "ideal";
  /** Null where they play no part. */
  readonly fades: number | null;
  readonly powerErrorDb: number;
  readonly covariance: "paths" | "coherent";
  readonly method: Method;
  readonly anchors: number;
  readonly freshDraws: number;
  readonly seed: number;
}

export interface Assumptions extends MeasuredAssumptions, Readonly<Scenario["propagation"]> {
  /** Whether the paths came from a file, not from skinchart's tracer. */
  readonly importedPaths: boolean;
  readonly frequencyGHz: number;
}

/** What every search finds, on a scene or on a user's own links. */
export interface SearchResults {
  readonly formatVersion: typeof RESULTS_VERSION;
  readonly assumptions: MeasuredAssumptions & Partial<Pick<Assumptions, "diffraction">>;
  readonly objective: Objective;
  readonly points: Readonly<Partial<Record<Reach, number>>>;
  /** Skins, counted from 1, whose face no station reaches. */
  readonly unreachedSkins: readonly number[];
  /** Those, counted from 1, that hang on no wall. */
  readonly freeSkins?: readonly number[];
  readonly configurations: readonly ConfigurationResult[];
  /** These two are of the first fresh draw of the winner, or of `none` if there is no skin. */
  readonly comparison: Makeup;
  readonly anchorShares: readonly ShareScore[];
  readonly search?: SearchResult;
  readonly sweep?: readonly SweepEntry[];
  readonly timingsS: Readonly<Record<string, number>>;
  readonly scenario: SearchSettings;
}

export interface Results extends SearchResults {
  readonly assumptions: Assumptions;
  readonly map: SceneSummary;
  readonly points: PointCounts;
  /** These two are there if the scenario has the key of that name. */
  readonly walks?: WalkResults;
  readonly world?: WorldResults;
  readonly scenario: Scenario;
}

/** The per-point data behind one configuration's figures. */
export interface ConfigurationDetail {
  readonly name: string;
  /** One for each fresh draw. */
  readonly evaluations: readonly Evaluation[];
  /** The mean over those draws. */
  readonly curves: Curves;
  /** Each point's signal-to-noise ratio per antenna; 0 where nothing arrives. */
  readonly snr: Float64Array;
  /** The same through each skin alone. */
  readonly skinSnrs: readonly Float64Array[];
}

export interface SearchStudy {
  readonly results: SearchResults;
  /** From the draw that `results.comparison` describes. It takes covariances in units of the noise power. */
  readonly locator: Locator;
  /** In the order of `results.configurations`, without the realistic ones. */
  readonly details: readonly ConfigurationDetail[];
  /** The lowest and highest curve values over the sweep. */
  readonly envelope?: readonly [low: Curves, high: Curves];
}

export interface Study extends SearchStudy {
  readonly results: Results;
  readonly coverage: Coverage;
  readonly walks?: WalkDetail;
}

/** No skin, and the configuration that answers the study's question if the scenario has skins. */
export interface Comparison {
  readonly none: ConfigurationResult;
  readonly winner?: ConfigurationResult;
}

function comparisonOf({ configurations }: SearchResults, suffix: string): Partial<Comparison> {
  const named = (...names: string[]): ConfigurationResult | undefined =>
    configurations.find(({ name }) => names.some((own) => own + suffix === name));
  return { none: named("none"), winner: named("best", "designed") };
}

export function winnerOf(results: SearchResults): ConfigurationResult | undefined {
  return comparisonOf(results, "").winner;
}

/** Undefined if the scenario itself is realistic. */
export function realisticComparison(results: SearchResults): Comparison | undefined {
  const { none, winner } = comparisonOf(results, REALISTIC);
  return none && { none, winner };
}

/** Paired by draw. */
export function gainOver(base: ConfigurationResult, own: ConfigurationResult, { metric }: Objective): Gain {
  const [before, after] = [base, own].map(({ draws }) => draws.map((draw) => costSign(metric) * draw.objective));
  return pairedGain(before, after);
}
