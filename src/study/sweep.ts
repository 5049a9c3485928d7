// The search stage: every trial shares one draw of anchors and noise.
import { max, min, transpose } from "d3-array";
import { METRICS } from "../chart/scores.js";
import { costSign, type Objective } from "../design/objective.js";
import { type Combination, openingCombinations, searchCodebooks, type Trial } from "../design/search.js";
import type { Vec3 } from "../numeric/vec3.js";
import type { Panel } from "../skin/panel.js";
import { hasMainBeam, type Slope } from "../skin/profile.js";
import type { Profiles } from "./channels.js";
import type { Evaluation } from "./evaluate.js";
import { searchMethodOf } from "./feasibility.js";
import { type Ledger, ONE_MACHINE } from "./ledger.js";
import type { Counter } from "./progress.js";
import type { SearchResult, Study, SweepEntry } from "./results.js";
import { type Curves, curvesOf, type ScoreSummary, summarise } from "./summaries.js";
import type { Subject } from "./validate.js";

export interface SearchedSkin {
  readonly codebook: readonly Slope[];
  /** Whether its one codeword was given, and not to be searched. */
  readonly fixed?: boolean;
  /** For each codeword, where the station's direction is known. */
  readonly mainBeams?: readonly boolean[];
}

export interface Sweep {
  readonly search: SearchResult;
  readonly entries: readonly SweepEntry[];
  readonly envelope: NonNullable<Study["envelope"]>;
  readonly best: Profiles;
  readonly bestSingles: readonly Profiles[];
}

interface Scored {
  readonly summary: ScoreSummary;
  readonly curves: Curves;
}

/** `feed` points along the strongest path to a station. */
export function withBeams<Skin extends Panel & SearchedSkin>(skin: Skin, feed: Vec3 | undefined): Skin {
  return { ...skin, mainBeams: skin.codebook.map((slope) => feed !== undefined && hasMainBeam(skin, slope, feed)) };
}

export async function sweepCodebooks(
  site: Subject["site"],
  objective: Objective,
  evaluate: (profiles: Profiles) => Promise<Evaluation>,
  counter: Counter,
  ledger: Ledger = ONE_MACHINE,
): Promise<Sweep> {
  const { skins } = site;
  const profilesOf = (combination: Combination): Profiles =>
    combination.map((codeword, skin) => (codeword === null ? null : skins[skin].codebook[codeword]));
  const score = async (combination: Combination): Promise<Scored> => {
    const evaluation = await evaluate(profilesOf(combination));
    const scored = { summary: summarise(evaluation, objective)!, curves: curvesOf(evaluation) };
    counter.offer({ objective: scored.summary.objective, codewords: combination }, cost(scored));
    return scored;
  };
  const cost = ({ summary }: Scored): number => costSign(objective.metric) * summary.objective;
  const entryOf = ({ combination, result }: Trial<Scored>): SweepEntry => ({
    codewords: combination,
    ...result.summary,
  });

  const method = searchMethodOf(site);
  const codebookSizes = skins.map(({ codebook }) => codebook.length);
  const opening = openingCombinations(codebookSizes, method);
  const scores = await ledger.all("search", opening.map(String), (_, unit) => score(opening[unit]));
  const known = new Map(opening.map((combination, unit) => [String(combination), scores[unit]]));
  const recall = async (combination: Combination): Promise<Scored> =>
    known.get(String(combination)) ?? score(combination);
  const none = await recall(skins.map(() => null));
  const { trials, best, singles, bestSingles } = await searchCodebooks(
    { codebookSizes, evaluate: recall, cost },
    method,
  );
  const codebooks = skins.map(({ codebook, mainBeams }) =>
    codebook.map((slope, codeword) => ({ ...slope, mainBeam: mainBeams?.[codeword] })),
  );
  const bound = (pick: (values: number[]) => number | undefined): Curves => {
    const [error, trustworthiness, continuity] = METRICS.map((metric) =>
      transpose(trials.map(({ result }) => result.curves[metric])).map((values) => pick(values)!),
    );
    return { error, trustworthiness, continuity };
  };
  return {
    search: {
      method,
      codebooks,
      best: entryOf(best),
      none: none.summary,
      worseThanNone: trials.filter(({ result }) => cost(result) > cost(none)).length,
      singles: singles.flat().map(entryOf),
    },
    entries: trials.map(entryOf),
    envelope: [bound(min), bound(max)],
    best: profilesOf(best.combination),
    bestSingles: bestSingles.map(({ combination }) => profilesOf(combination)),
  };
}
