// Smaller designs at the winner's sites: fewer skins, and smaller ones.
import { range, sort } from "d3-array";
import { outlookOf } from "../design/outlook.js";
import { rounded } from "../formats/csv.js";
import type { Ground } from "./design-ground.js";
import { chainJobOf, type Placed, proposalOf } from "./design-search.js";
import { FEWEST_COLUMNS, gridOf } from "./design-sites.js";
import type { Workshop } from "./trace.js";

export interface Step {
  readonly sizeM: number;
  readonly skins: readonly Placed[];
}

const SMALLEST_SIZE_M = 0.15;

/** By rising area. The winner is the last. */
export async function ladderBelow(
  ground: Ground,
  winner: readonly Placed[],
  deadlineMs: number | undefined,
  { pool, counter }: Workshop,
): Promise<Step[]> {
  const { site } = ground.testbed.coverage;
  const { stations, model } = site;
  const { sizeM: fullM, targetM } = site.document.settings.design;
  const all = range(1, winner.length + 1);
  const few = all.filter((count) => count === winner.length || Number.isInteger(Math.log2(count)));
  const sizesM = [fullM, fullM / 2, fullM / 4].filter(
    (sizeM) => sizeM === fullM || (sizeM >= SMALLEST_SIZE_M && gridOf(site, sizeM).columns >= FEWEST_COLUMNS),
  );
  const steps = sizesM.flatMap((sizeM) => {
    const grid = gridOf(site, sizeM);
    // To the millimetre, as whole meta-atoms make it.
    const realM = rounded(grid.columns * grid.spacingWavelengths * model.wavelengthM, 3);
    const candidates = winner.map(({ candidate }) => {
      const panel = { ...candidate.outlook.panel, ...grid };
      return { ...candidate, outlook: outlookOf({ panel, stations, paths: candidate.paths, model, faintest: 0 })! };
    });
    // A target deserves the finer steps.
    const counts = targetM !== undefined ? all : sizeM === fullM ? few : [winner.length];
    return counts.map(async (count): Promise<Step> => {
      if (sizeM === fullM && count === winner.length) return { sizeM: realM, skins: winner };
      const design = await counter.track(
        pool.run("runChain", { ...chainJobOf(ground, candidates, count, 0), deadlineMs }),
      );
      return { sizeM: realM, skins: proposalOf(candidates, design!).skins };
    });
  });
  return sort(await Promise.all(steps), areaM2Of, ({ skins }) => skins.length);
}

export function areaM2Of({ sizeM, skins }: Step): number {
  return skins.length * sizeM ** 2;
}
