// Scores configurations on draws that took no part in choosing them.
import { range } from "d3-array";
import { positionFeatures } from "../chart/features.js";
import type { RankReference } from "../chart/scores.js";
import { costSign, type Objective, pairedGain } from "../design/objective.js";
import type { Document } from "../formats/yaml-document.js";
import type { Effort } from "../locator/fit.js";
import { streamKey } from "../numeric/random.js";
import { estimate } from "../numeric/statistics.js";
import { type ChannelsOf, type Profiles, signalsOf } from "./channels.js";
import type { Evaluation } from "./evaluate.js";
import type { ConfigurationDetail, ConfigurationResult } from "./results.js";
import type { SearchSettings } from "./schema.js";
import type { Users } from "./site-users.js";
import { averaged, curvesOf, type ScoreSummary, summarise } from "./summaries.js";
import type { SearchedSkin } from "./sweep.js";
import { type Coverage, type Reach, REACHES, type Workshop } from "./trace.js";

export interface Configuration {
  readonly name: string;
  readonly profiles: Profiles;
  /** Whether its first draw also makes a locator. */
  readonly kept?: boolean;
}

/** What a search needs to know of its users and skins. A traced site's `Coverage` is one. */
export interface Subject {
  readonly site: {
    readonly document: Document<SearchSettings>;
    readonly users: Pick<Users, "positionsM">;
    readonly skins: readonly SearchedSkin[];
  };
  readonly visibility: readonly Reach[];
}

/** A subject whose channels are ready for any of the profiles in play. */
export interface Testbed<Own extends Subject = Coverage> {
  readonly coverage: Own;
  readonly channelsOf: ChannelsOf;
  /** The same, for the skins as one of the fresh draws mounts them. Default: as planned. */
  readonly mountedFor?: (
    configurations: readonly Configuration[],
    draw: number,
    workshop: Workshop,
  ) => Promise<ChannelsOf>;
  readonly reference?: RankReference;
}

/** The true positions' ranks, which every chart of a study shares; undefined if the scenario does not use them. */
export async function rankTruth(
  { document, users }: Subject["site"],
  { pool }: Workshop,
): Promise<RankReference | undefined> {
  const { scores, chart, seed } = document.settings;
  if (scores.reference === "features") return undefined;
  return pool.run("rank", {
    space: positionFeatures(users.positionsM, 3, chart.dimensions),
    key: streamKey(seed, "ranks"),
  });
}

export function objectiveOf({ site }: Subject): Objective {
  const { metric, quantile } = site.document.settings.search;
  return { metric, quantile };
}

/** Charts one configuration on the draw that the labels name. */
export function evaluate(
  { coverage, channelsOf, reference }: Testbed<Subject>,
  profiles: Profiles,
  { pool, counter }: Workshop,
  effort: Effort,
  ...draw: (string | number)[]
): Promise<Evaluation> {
  const { document, users } = coverage.site;
  const { measurement, chart, scores, seed } = document.settings;
  const drawKey = streamKey(seed, ...draw);
  return counter.track(
    pool.run("evaluateDraw", {
      channels: channelsOf(profiles),
      truthM: users.positionsM,
      measurement,
      chart,
      neighbourShare: scores.neighbourShare,
      reference,
      drawKey,
      effort,
    }),
  );
}

/** Gains are against the first configuration. */
export async function validate(
  testbed: Testbed<Subject>,
  configurations: readonly Configuration[],
  workshop: Workshop,
  effort: Effort = "chart",
): Promise<{ result: ConfigurationResult; detail: ConfigurationDetail }[]> {
  const { site, visibility } = testbed.coverage;
  const objective = objectiveOf(testbed.coverage);
  const { search, measurement } = site.document.settings;
  const draws = range(search.freshDraws);
  const mounted = await Promise.all(
    draws.map(async (draw) => ({
      ...testbed,
      channelsOf: (await testbed.mountedFor?.(configurations, draw, workshop)) ?? testbed.channelsOf,
    })),
  );
  const evaluations = await Promise.all(
    configurations.map(({ profiles, kept }) =>
      Promise.all(
        draws.map((draw) =>
          evaluate(mounted[draw], profiles, workshop, kept && draw === 0 ? "locator" : effort, "fresh", draw),
        ),
      ),
    ),
  );
  const summaries = evaluations.map((own) => own.map((evaluation) => summarise(evaluation, objective)!));
  const costs = (own: readonly ScoreSummary[]): number[] =>
    own.map((summary) => costSign(objective.metric) * summary.objective);

  return configurations.map(({ name, profiles }, i) => {
    const byVisibility = REACHES.flatMap((kind) => {
      const own = evaluations[i].flatMap(
        (evaluation) => summarise(evaluation, objective, (point) => visibility[point] === kind) ?? [],
      );
      return own.length > 0 ? [[kind, averaged(own)] as const] : [];
    });
    return {
      result: {
        name,
        ...averaged(summaries[i]),
        profiles: profiles.map(
          (own) =>
            own && {
              horizontal: own.horizontal,
              vertical: own.vertical,
              ...(own.pattern && { pattern: own.pattern.name }),
            },
        ),
        spread: {
          objective: estimate(summaries[i].map((own) => own.objective)),
          p90M: estimate(summaries[i].map(({ errorM }) => errorM.p90)),
        },
        gain: i === 0 ? undefined : pairedGain(costs(summaries[0]), costs(summaries[i])),
        byVisibility: Object.fromEntries(byVisibility),
        draws: summaries[i],
      },
      detail: {
        name,
        evaluations: evaluations[i],
        curves: averaged(evaluations[i].map(curvesOf)),
        ...signalsOf(testbed.channelsOf(profiles), measurement.covariance === "coherent"),
      },
    };
  });
}
