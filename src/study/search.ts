// The search and its scores on fresh draws, whether the channels come from a scene or from a user's own links.
import { MIRROR, type Slope } from "../skin/profile.js";
import type { Profiles } from "./channels.js";
import type { Ledger } from "./ledger.js";
import type { Stage, Stages } from "./progress.js";
import type { MeasuredAssumptions, SearchResults, SearchStudy } from "./results.js";
import type { SearchSettings } from "./schema.js";
import { type SearchedSkin, type Sweep, sweepCodebooks } from "./sweep.js";
import type { Workshop } from "./trace.js";
import { type Configuration, evaluate, objectiveOf, type Subject, type Testbed, validate } from "./validate.js";

export type RunStage = <Result>(name: Stage, work: (workshop: Workshop) => Promise<Result>) => Promise<Result>;

interface Searched extends Omit<SearchStudy, "results"> {
  readonly results: Pick<
    SearchResults,
    "objective" | "configurations" | "comparison" | "anchorShares" | "search" | "sweep"
  >;
  /** No skin, and the winner. */
  readonly compared: readonly Configuration[];
}

export function stagesOn(stages: Stages, tools: Omit<Workshop, "counter">): RunStage {
  return (name, work) => stages.run(name, (counter) => work({ ...tools, counter }));
}

/** For each skin, the slopes that the testbed must have ready. */
export function slopesInPlay(skins: readonly SearchedSkin[]): Slope[][] {
  return skins.map(({ codebook }) => [...codebook, MIRROR]);
}

export async function searchSkins(
  testbed: Testbed<Subject>,
  skins: readonly SearchedSkin[],
  stage: RunStage,
  ledger?: Ledger,
  singles: boolean = true,
): Promise<Searched> {
  const objective = objectiveOf(testbed.coverage);
  const sweep = skins.every(({ fixed }) => fixed)
    ? undefined
    : await stage("search", (workshop) =>
        sweepCodebooks(
          { ...testbed.coverage.site, skins },
          objective,
          (profiles) => evaluate(testbed, profiles, workshop, "screen", "search"),
          workshop.counter,
          ledger,
        ),
      );
  const configurations = configurationsOf(skins, sweep).filter(({ name }) => singles || !name.startsWith("skin-"));
  const scored = await stage("validate", (workshop) => validate(testbed, configurations, workshop));
  const kept = scored[configurations.findIndex((own) => own.kept)].detail.evaluations[0];
  return {
    compared: configurations.filter(({ name }) => ["none", "best", "designed"].includes(name)),
    locator: kept.locator!,
    envelope: sweep?.envelope,
    details: scored.map(({ detail }) => detail),
    results: {
      objective,
      configurations: scored.map(({ result }) => result),
      comparison: kept.comparison,
      anchorShares: kept.anchorShares!,
      search: sweep?.search,
      sweep: sweep?.entries,
    },
  };
}

/** `none` comes first. */
function configurationsOf(skins: readonly SearchedSkin[], sweep: Sweep | undefined): Configuration[] {
  const noSkin: Profiles = skins.map(() => null);
  if (skins.length === 0) return [{ name: "none", profiles: noSkin, kept: true }];
  const chosen = sweep?.best ?? skins.map(({ codebook }) => codebook[0]);
  const singles = sweep?.bestSingles ?? chosen.map((slope, skin) => noSkin.with(skin, slope));
  return [
    { name: "none", profiles: noSkin },
    { name: "specular", profiles: skins.map(() => MIRROR) },
    { name: sweep ? "best" : "designed", profiles: chosen, kept: true },
    ...(skins.length > 1 ? singles.map((profiles, skin) => ({ name: `skin-${skin + 1}`, profiles })) : []),
  ];
}

export function measuredAssumptions(settings: SearchSettings, noisePowerDbm: number): MeasuredAssumptions {
  const { radio, measurement, chart, search, seed } = settings;
  const ideal = measurement.snapshots === "ideal";
  return {
    txPowerDbm: radio.txPowerDbm,
    noisePowerDbm,
    snapshots: measurement.snapshots,
    fades: ideal || measurement.covariance === "coherent" ? null : measurement.fades,
    powerErrorDb: ideal ? 0 : measurement.powerErrorDb,
    covariance: measurement.covariance,
    method: chart.method,
    anchors: chart.anchors,
    freshDraws: search.freshDraws,
    seed,
  };
}
