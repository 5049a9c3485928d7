// A user's own channels, from samples to a scored chart and a locator.
import type { Dataset } from "../channel/recording.js";
import { neighbourhoodOf } from "../chart/affinities.js";
import { type Anchors, anchorsAt, drawAnchors } from "../chart/anchors.js";
import { FINGERPRINT_ANCHORS } from "../chart/fingerprint.js";
import { UNSUPERVISED_LEARNERS } from "../chart/learners.js";
import { knownPoints } from "../chart/scores.js";
import type { OpenedDataset } from "../dataset/channels.js";
import { scoreAnchorShares } from "../locator/anchor-shares.js";
import { mapRecording } from "../locator/extract.js";
import { fitChart } from "../locator/fit.js";
import { pickRows } from "../numeric/arrays.js";
import { streamKey } from "../numeric/random.js";
import { type ChartOptions, type ChartPlan, chartPlanOf } from "./chart-options.js";
import type { ChartStudy } from "./chart-results.js";
import { scoreChart } from "./chart-scores.js";
import { LIMITS } from "./limits.js";
import { Stages, type WorkOptions } from "./progress.js";
import { RESULTS_VERSION } from "./results.js";
import { countOmitted, refuseData, screened } from "./screening.js";
import { threadsFor, withStudyPool } from "./tasks.js";

const FEWEST_SAMPLES = 10;

/** Charts the samples, scores the chart where true positions allow, and keeps a locator for new samples. */
export async function chartDataset(
  dataset: Dataset & Partial<OpenedDataset>,
  options: ChartOptions & WorkOptions = {},
): Promise<ChartStudy> {
  const { threads, onProgress, ...given } = options;
  const plan = chartPlanOf(given);
  const recording = screened(dataset, plan.skipBad);
  const allTruthM = truthOf(dataset, plan);
  // Before the long read, as far as it can be told.
  anchorsFor(dataset, allTruthM, plan);
  const stages = new Stages(onProgress);

  return withStudyPool(threadsFor(dataset.samples, threads), async (pool) => {
    const mapped = await stages.run("features", (counter) => {
      counter.expect(dataset.samples);
      return mapRecording(recording, { settings: plan }, pool, (steps) => counter.advance(steps));
    });
    const { samples } = mapped;
    const truthM = pickRows(allTruthM, 3, samples);
    const timesS = dataset.timesS && pickRows(dataset.timesS, 1, samples);
    const anchors = anchorsFor(dataset, truthM, plan);
    const job = {
      recording: mapped,
      timesS,
      anchors,
      settings: plan,
      effort: "locator",
      key: streamKey(plan.seed, "chart"),
    } as const;

    const fit = await stages.run("chart", (counter) => fitChart(job, counter.tracking(pool)));
    const [anchorShares, scored] = await stages.run("scores", (counter) =>
      Promise.all([
        anchors.indices.length > 0 ? scoreAnchorShares(job, fit.comparison, truthM, counter.tracking(pool)) : [],
        scoreChart(job, fit, truthM, plan, counter.tracking(pool)),
      ]),
    );
    const { scoring, configurations, coverage90, scoredCount, ...details } = scored;
    return {
      ...details,
      samples,
      omitted: recording.omitted,
      truthM,
      timesS,
      locator: { ...fit.locator!, reading: dataset.resolved },
      results: {
        formatVersion: RESULTS_VERSION,
        assumptions: {
          reading: dataset.reading,
          signals: dataset.signals,
          hasTimes: timesS !== undefined,
          scoring,
          ...plan,
        },
        samples: {
          total: dataset.samples,
          ...countOmitted(recording),
          charted: samples.length,
          anchors: anchors.indices.length,
          scored: scoredCount,
        },
        configurations,
        coverage90,
        comparison: fit.comparison,
        anchorShares,
        timingsS: stages.timingsS,
      },
    };
  });
}

/** [samples, 3], with NaN in each row that lacks one of the chart's coordinates. */
function truthOf(dataset: Dataset, { dimensions }: ChartPlan): Float64Array {
  const { samples, positions } = dataset;
  if (samples > LIMITS.points)
    refuseData(
      dataset,
      `it has ${samples} samples, but a chart takes at most ${LIMITS.points}. Chart some, and locate the rest.`,
    );
  if (positions && positions.columns < dimensions)
    refuseData(dataset, "its positions have two columns, so the chart cannot have three dimensions. Add the heights.");
  const truthM = new Float64Array(3 * samples).fill(NaN);
  if (!positions) return truthM;
  const { columns, valuesM } = positions;
  for (let sample = 0; sample < samples; sample++) {
    const own = valuesM.subarray(sample * columns, (sample + 1) * columns);
    if (own.subarray(0, dimensions).every(Number.isFinite)) truthM.set(own, 3 * sample);
  }
  return truthM;
}

function anchorsFor(dataset: Dataset, truthM: Float64Array, plan: ChartPlan): Anchors {
  const { anchors: share, dimensions, method, seed } = plan;
  const points = truthM.length / 3;
  if (points < FEWEST_SAMPLES)
    refuseData(
      dataset,
      `it has ${points} usable samples, but a chart needs ${FEWEST_SAMPLES}. If it has more, name its axes with --axes.`,
    );
  const { perplexity, neighbours } = neighbourhoodOf({ ...plan, method: "st-sne" }, points);
  if (perplexity >= neighbours || points * neighbours > LIMITS.affinities)
    refuseData(
      dataset,
      `its ${points} samples do not allow a perplexity of ${perplexity} with ${neighbours} neighbours. Lower it.`,
    );

  const known = knownPoints(truthM, dimensions);
  if (share && known.length === 0)
    refuseData(dataset, "it has no known position to take anchors from. Give --positions, or leave out --anchors.");
  const anchors =
    share === undefined
      ? anchorsAt(truthM, known, dimensions)
      : drawAnchors(truthM, share, dimensions, streamKey(seed, "anchors"));
  const count = anchors.indices.length;
  if (count < FINGERPRINT_ANCHORS && known.length > 0 && share !== 0) {
    const problem = `${count} of its ${points} samples would be anchors, but a chart in metres needs ${FINGERPRINT_ANCHORS}.`;
    refuseData(dataset, `${problem} ${share ? "Raise --anchors." : "Give more positions."}`);
  }
  if (count > 0 && anchors.positionsM.every((valueM, at) => valueM === anchors.positionsM[at % dimensions]))
    refuseData(dataset, "all its anchors are at one place, so there is nothing to chart. Check the positions.");
  if (count === 0 && known.length > 0 && known.length < FEWEST_SAMPLES)
    refuseData(
      dataset,
      `it has ${known.length} known positions, too few to score an affine fit on. Leave out --anchors 0, or the positions.`,
    );
  if (count === 0 && method !== "auto" && !UNSUPERVISED_LEARNERS.includes(method))
    refuseData(
      dataset,
      `the method ${method} needs anchors. Give --positions, or choose among auto, ${UNSUPERVISED_LEARNERS.join(", ")}.`,
    );
  if (count === 0 && plan.weighting === "learnt")
    refuseData(dataset, "the weighting learnt needs anchors. Give --positions, or choose steady.");
  return anchors;
}
