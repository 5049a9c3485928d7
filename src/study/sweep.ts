// The search stage: every trial shares one draw of anchors and noise.
import { max, min, transpose } from "d3-array";
import { METRICS } from "../chart/scores.js";
import { costSign, type Objective } from "../design/objective.js";
import { type Combination, openingCombinations, searchCodebooks, type Trial } from "../design/search.js";
import { hasMainBeam } from "../skin/profile.js";
import { feedDirection, type Profiles } from "./channels.js";
import type { Evaluation } from "./evaluate.js";
import { searchMethodOf } from "./feasibility.js";
import { type Ledger, ONE_MACHINE } from "./ledger.js";
import type { SearchResult, Study, SweepEntry } from "./results.js";
import { type Curves, curvesOf, type ScoreSummary, summarise } from "./summaries.js";
import type { Coverage } from "./trace.js";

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

export async function sweepCodebooks(
  coverage: Coverage,
  objective: Objective,
  evaluate: (profiles: Profiles) => Promise<Evaluation>,
  ledger: Ledger = ONE_MACHINE,
): Promise<Sweep> {
  const { skins } = coverage.site;
  const profilesOf = (combination: Combination): Profiles =>
    combination.map((codeword, skin) => (codeword === null ? null : skins[skin].codebook[codeword]));
  const score = async (combination: Combination): Promise<Scored> => {
    const evaluation = await evaluate(profilesOf(combination));
    return { summary: summarise(evaluation, objective)!, curves: curvesOf(evaluation) };
  };
  const cost = ({ summary }: Scored): number => costSign(objective.metric) * summary.objective;
  const entryOf = ({ combination, result }: Trial<Scored>): SweepEntry => ({
    codewords: combination,
    ...result.summary,
  });

  const method = searchMethodOf(coverage.site);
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
  const codebooks = skins.map((skin, index) => {
    const feed = feedDirection(coverage, index);
    return skin.codebook.map((slope) => ({ ...slope, mainBeam: feed !== undefined && hasMainBeam(skin, slope, feed) }));
  });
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
