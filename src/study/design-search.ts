// The search: many runs on the stand-in, then whole charts of the best few.
import { least, range, sort } from "d3-array";
import type { ChainJob, Design } from "../design/chain.js";
import type { Tolerances } from "../design/free-form.js";
import { hypot } from "../numeric/elementary.js";
import { streamKey } from "../numeric/random.js";
import { radians } from "../numeric/units.js";
import { sliceTargets } from "../propagation/path-table.js";
import { MIRROR, type Profile } from "../skin/profile.js";
import { prepareChannels } from "./channels.js";
import { chartedErrorM, type Ground } from "./design-ground.js";
import type { Candidate } from "./design-sites.js";
import { type Ledger, ONE_MACHINE } from "./ledger.js";
import { refuse } from "./scenario.js";
import type { Site } from "./site.js";
import type { Workshop } from "./trace.js";

/** A skin at one of the traced sites. */
export interface Placed {
  readonly candidate: Candidate;
  readonly profile: Profile;
}

export interface Proposal {
  readonly skins: readonly Placed[];
  /** By the stand-in. */
  readonly costM: number;
}

/** One line of the search's record. Both errors are on its own points and draws. */
export interface RunRecord {
  readonly standInM: number;
  readonly chartedM?: number;
}

const CONFIRMED = 5;
const CONFIRMING_DRAWS = 2;

function tolerancesOf({ document, users, model, process }: Site): Tolerances {
  const [west, south, east, north] = users.area;
  const spacingM = Math.sqrt(((east - west) * (north - south) * 3) / users.positionsM.length);
  return {
    process,
    tiltRad: radians(document.settings.build.angleErrorDeg),
    squint: model.bandShare! / Math.sqrt(12),
    wanderWavelengths: hypot(0.25 * spacingM, document.settings.build.positionErrorM) / model.wavelengthM,
  };
}

export function chainJobOf(
  { testbed, standIn }: Ground,
  candidates: readonly Candidate[],
  skins: number,
  run: number,
): ChainJob {
  const { site } = testbed.coverage;
  const { design, seed } = site.document.settings;
  return {
    standIn,
    outlooks: candidates.map(({ outlook }) => outlook),
    skins,
    profiles: design.profiles,
    tolerances: tolerancesOf(site),
    gapM: Math.SQRT2 * design.sizeM + 0.1,
    roaming: run >= 2,
    key: streamKey(seed, "design", "run", run),
  };
}

export function proposalOf(candidates: readonly Candidate[], { sites, phases, costM }: Design): Proposal {
  const skins = sites.map((site, i) => ({
    candidate: candidates[site],
    profile: { ...MIRROR, pattern: { name: "designed", phasesRad: phases[i] } },
  }));
  return { skins, costM };
}

/** Enough to use about the same time for any budget, but never few. */
function runCount({ testbed }: Ground, [{ outlook }]: readonly Candidate[]): number {
  const { skins, runs } = testbed.coverage.site.document.settings.design;
  const size = skins * Math.max(1, (outlook.panel.columns / 120) ** 2);
  return runs ?? Math.max(4, Math.min(16, Math.round(32 / size)));
}

export async function searchDesigns(
  ground: Ground,
  candidates: readonly Candidate[],
  deadlineMs: number | undefined,
  workshop: Workshop,
  ledger: Ledger = ONE_MACHINE,
): Promise<{ best: Proposal; runs: RunRecord[]; timedOut: boolean }> {
  const { document } = ground.testbed.coverage.site;
  const { skins } = document.settings.design;
  const designs = await ledger.all(
    "design",
    range(runCount(ground, candidates)).map((run) => `run ${run + 1}`),
    async (_, run) => {
      const job = { ...chainJobOf(ground, candidates, skins, run), deadlineMs, optional: run > 0 };
      const design = await workshop.counter.track(workshop.pool.run("runChain", job));
      const sitesM = design?.sites.map((site) => candidates[site].site.positionM);
      if (design) workshop.counter.offer({ objective: design.costM, sitesM }, design.costM);
      return design;
    },
    workshop.pool.threads,
  );
  const proposals = sort(
    designs.flatMap((design) => (design?.sites.length ? [proposalOf(candidates, design)] : [])),
    ({ costM }) => costM,
  );
  if (proposals.length === 0) {
    const why = "but no wall that a station reaches has a path to any of the places that are hard to locate.";
    refuse(document, ["design", "skins"], `${why} Allow other walls or heights, or add a station.`);
  }
  const timedOut = designs.some((design) => design?.late ?? true);
  const { best, chartedM } = await confirm(ground, proposals.slice(0, timedOut ? 1 : CONFIRMED), workshop);
  return { best, timedOut, runs: proposals.map(({ costM }, i) => ({ standInM: costM, chartedM: chartedM[i] })) };
}

/** The best by the exact field and the whole chart, on the search's points. */
export async function confirm(
  ground: Ground,
  proposals: readonly Proposal[],
  workshop: Workshop,
): Promise<{ best: Proposal; chartedM: number[] }> {
  if (proposals.length === 1) return { best: proposals[0], chartedM: [] };
  const { testbed, base, importance } = ground;
  const { coverage } = testbed;
  const points = importance.length;
  const chartedM = await Promise.all(
    proposals.map(async ({ skins }) => {
      const site = {
        ...coverage.site,
        skins: skins.map(({ candidate, profile }) => ({
          ...candidate.outlook.panel,
          codebook: [profile],
          fixed: true,
        })),
      };
      const legs = skins.map(({ candidate: { paths } }) => ({
        toUsers: sliceTargets(paths, 0, points),
        toStations: sliceTargets(paths, points, paths.offsets.length - 1),
      }));
      const channelsOf = await prepareChannels(
        { ...coverage, site, paths: { ...coverage.paths, skins: legs } },
        skins.map(({ profile }) => [profile]),
        workshop,
        { direct: base.map(([direct]) => direct) },
      );
      const channels = channelsOf(skins.map(({ profile }) => profile)).map(([, ...throughSkins], station) => [
        ...base[station],
        ...throughSkins,
      ]);
      return chartedErrorM(testbed, channels, importance, CONFIRMING_DRAWS, workshop, "design");
    }),
  );
  return { best: least(proposals, (own) => chartedM[proposals.indexOf(own)])!, chartedM };
}
