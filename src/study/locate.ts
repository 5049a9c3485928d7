// Positions for new samples, from a locator that was kept.
import { max, mean, range } from "d3-array";
import type { Dataset } from "../channel/recording.js";
import type { Levels } from "../chart/levels.js";
import { remembered } from "../chart/remembered.js";
import { levelsOf } from "../chart/views.js";
import { sameSignals } from "../dataset/channels.js";
import type { OpenOptions } from "../dataset/options.js";
import { signalsText } from "../dataset/words.js";
import { examplesOf, extractFeatures } from "../locator/extract.js";
import { type Located, type Locator, placerOf } from "../locator/locator.js";
import { type Smoothed, smoothTracks, type TimedEstimates } from "../locator/smoothing.js";
import { indicesUpTo, pickRows, putRows } from "../numeric/arrays.js";
import { toDb } from "../numeric/units.js";
import { Stages, type WorkOptions } from "./progress.js";
import { countOmitted, type Omission, refuseData, type Screened, screened } from "./screening.js";
import { threadsFor, withStudyPool } from "./tasks.js";

export interface LocateOptions extends WorkOptions {
  /** Whether a sample that holds NaN or only zeros gets NaN, in place of an error. */
  readonly skipBad?: boolean;
}

/** A row for each sample, with NaN for those left out. */
export interface Locations extends Located {
  readonly dimensions: 2 | 3;
  readonly omitted: Readonly<Record<Omission, number>>;
  /** If the samples have time stamps. */
  readonly smoothed?: Smoothed;
}

/** Samples are placed this many at a time, which bounds the memory that their features take. */
const MOST_CHUNK_NUMBERS = 2 ** 24;
/** New data this many times louder or fainter than anything the locator has seen is in another unit. */
const UNIT_SUSPICION = 100;

/** The options under which files are read as the locator's own data was. */
export function readingFor({ map, reading }: Locator): OpenOptions {
  return { expected: map.signals, hints: reading };
}

/** Nothing is refitted: a sample's position depends on that sample alone. */
export async function locate(locator: Locator, dataset: Dataset, options: LocateOptions = {}): Promise<Locations> {
  const { map, atlas } = locator;
  const { samples, timesS } = dataset;
  if (!sameSignals(dataset.signals, map.signals)) {
    const { where } = dataset.placeOf(0, 0);
    const shapes = `has ${signalsText(dataset.signals)}, but the locator takes ${signalsText(map.signals)}`;
    refuseData(dataset, `${where} ${shapes}. Check --axes, or chart data of this shape.`);
  }
  const recording = screened(dataset, options.skipBad ?? false);
  checkUnits(locator, dataset, recording);

  const { dimensions } = atlas;
  const positionsM = new Float64Array(samples * dimensions).fill(NaN);
  const radii90M = new Float64Array(samples).fill(NaN);
  const strangeness = radii90M.slice();
  const place = remembered([locator], "placer", () => placerOf(locator));
  const chunk = Math.ceil(MOST_CHUNK_NUMBERS / (locator.projection?.points ?? atlas.features.length));
  await withStudyPool(threadsFor(samples, options.threads), (pool) =>
    new Stages(options.onProgress).run("locate", async (counter) => {
      counter.expect(samples);
      for (const first of range(0, samples, chunk)) {
        const part = await extractFeatures(recording, map, pool, (steps) => counter.advance(steps), [
          first,
          Math.min(samples, first + chunk),
        ]);
        if (part.samples.length === 0) continue;
        const placed = place(part.tables);
        putRows(positionsM, part.samples, placed.positionsM);
        putRows(radii90M, part.samples, placed.radii90M);
        putRows(strangeness, part.samples, placed.strangeness);
      }
    }),
  );
  return {
    dimensions,
    positionsM,
    radii90M,
    strangeness,
    omitted: countOmitted(recording),
    smoothed: timesS && smoothPlaced({ positionsM, radii90M, dimensions, timesS }),
  };
}

/** Samples that were left out stay NaN. */
function smoothPlaced({ positionsM, radii90M, dimensions, timesS }: TimedEstimates): Smoothed {
  const placed = indicesUpTo(timesS.length).filter((sample) => !Number.isNaN(positionsM[sample * dimensions]));
  const own = smoothTracks({
    dimensions,
    positionsM: pickRows(positionsM, dimensions, placed),
    radii90M: pickRows(radii90M, 1, placed),
    timesS: pickRows(timesS, 1, placed),
  });
  const offTrack = new Uint8Array(timesS.length);
  placed.forEach((sample, row) => (offTrack[sample] = own.offTrack[row]));
  return { positionsM: putRows(positionsM.slice(), placed, own.positionsM), offTrack };
}

/** Features are not free of scale, so data in another unit would be placed wrongly without any sign. */
function checkUnits({ map }: Locator, dataset: Dataset, recording: Screened): void {
  const examples = examplesOf(recording, 32);
  if (!examples) return;
  const ratios = levelsOf(examples).map((levels, signal) => {
    const [[least, high], [ownLow, ownHigh]] = [levels, map.levels[signal]].map(powerSpanOf);
    const low = "span" in levels ? least : high;
    return low > ownHigh ? low / ownHigh : high > 0 && high < ownLow ? high / ownLow : 1;
  });
  // One faint array alone may only be in a deep shadow.
  const loudest = max(ratios)!;
  if (loudest < UNIT_SUSPICION && loudest > 1 / UNIT_SUSPICION) return;
  const gap = `${Math.abs(toDb(loudest)).toFixed(0)} dB ${loudest > 1 ? "above" : "below"}`;
  const fix = "Scale it to the unit of the locator's data; a simulated study's unit is the noise power at one antenna.";
  refuseData(dataset, `its level is ${gap} anything that the locator was made from. ${fix}`);
}

function powerSpanOf(levels: Levels): readonly [number, number] {
  if ("span" in levels) return levels.span;
  // A single row of a table may lie near 0 by chance, so the span reaches far down.
  const power = mean(levels.means, (middle, column) => middle ** 2 + levels.spreads[column] ** 2)!;
  return [power / 100, power];
}
