// Follows simulated walks with the locators of the first fresh draw.
import { range } from "d3-array";
import { gapsM } from "../locator/errors.js";
import type { Located } from "../locator/locator.js";
import { type Dropouts, dropoutsOf, smoothTracks } from "../locator/smoothing.js";
import { concatenated, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { walkM } from "../scene/walks.js";
import { type Accuracy, accuracyOf } from "./deploy.js";
import { channelsFor, freshDeployment, traceAt } from "./revisit.js";
import { samplesPerWalk } from "./site-world.js";
import type { Workshop } from "./trace.js";
import type { Configuration, Testbed } from "./validate.js";

export interface WalkScore extends Accuracy {
  readonly dropouts: Dropouts;
}

export interface WalkResults {
  readonly samples: number;
  /** No skin, then the winner. */
  readonly configurations: readonly {
    readonly name: string;
    readonly raw: WalkScore;
    readonly smoothed: WalkScore;
    /** How many estimates the smoother set aside. */
    readonly offTrack: number;
  }[];
}

export interface WalkEstimates {
  /** [samples, dimensions] */
  readonly positionsM: Float64Array;
  readonly errorsM: Float64Array;
}

/** The samples of all walks, one walk after another. */
export interface WalkDetail {
  readonly samplesPerWalk: number;
  /** [samples, 3] */
  readonly truthM: Float64Array;
  readonly configurations: readonly {
    readonly name: string;
    readonly raw: WalkEstimates;
    readonly smoothed: WalkEstimates;
    readonly radii90M: Float64Array;
    readonly offTrack: Uint8Array;
  }[];
}

/** Between two walks, in steps: long enough to part their tracks. */
const PAUSE = 1000;

export async function followWalks(
  { coverage: { site }, channelsOf }: Testbed,
  configurations: readonly Configuration[],
  workshop: Workshop,
): Promise<{ results: WalkResults; detail: WalkDetail }> {
  const { walks, chart, seed } = site.document.settings;
  const { count, speedMPerS, intervalS, dropoutM } = walks!;
  const { dimensions } = chart;
  const length = samplesPerWalk(walks!);
  const truthM = concatenated(
    range(count).map((walk) => walkM(site.roadmap!, length, speedMPerS * intervalS, streamKey(seed, "walk", walk))),
  );
  const samples = indicesUpTo(count * length);
  const timesS = Float64Array.from(samples, (sample) => intervalS * (sample + PAUSE * Math.floor(sample / length)));
  const onWalks = await channelsFor(await traceAt(site, truthM, workshop), configurations, workshop);

  const estimatesOf = ({ positionsM }: Pick<Located, "positionsM">): WalkEstimates => ({
    positionsM,
    errorsM: gapsM(positionsM, pickRows(truthM, 3, samples, dimensions), dimensions),
  });
  const followed = await Promise.all(
    configurations.map(async ({ name, profiles }) => {
      const job = {
        ...freshDeployment(site, 0),
        channels: channelsOf(profiles),
        uses: [{ channels: onWalks(profiles) }],
      };
      const [located] = await workshop.counter.track(workshop.pool.run("deploy", job));
      const smoothed = smoothTracks({ ...located, dimensions, timesS });
      const [{ radii90M }, { offTrack }] = [located, smoothed];
      return { name, raw: estimatesOf(located), smoothed: estimatesOf(smoothed), radii90M, offTrack };
    }),
  );
  const scores = followed.map(({ name, raw, smoothed, radii90M, offTrack }) => {
    const scoreOf = ({ errorsM }: WalkEstimates): WalkScore => ({
      ...accuracyOf(errorsM, radii90M),
      dropouts: dropoutsOf(errorsM, timesS, dropoutM),
    });
    return { name, raw: scoreOf(raw), smoothed: scoreOf(smoothed), offTrack: offTrack.filter(Boolean).length };
  });
  return {
    results: { samples: samples.length, configurations: scores },
    detail: { samplesPerWalk: length, truthM, configurations: followed },
  };
}
