// One run of the search, from no skin to a whole design. Runs differ only in their draws, and depend on no other.
import { least, range, sort } from "d3-array";
import { distance } from "../numeric/vec3.js";
import type { Fan } from "../skin/shapes.js";
import { FanDrawer, fanPowers } from "./fans.js";
import { efficiencyOf, type Shaped, shapeFreely, type Tolerances } from "./free-form.js";
import type { Outlook } from "./outlook.js";
import { costOf, settledCostM, type StandIn, type Voice } from "./stand-in.js";

/** Each includes those before it. All of them focus. */
export const PROFILE_KINDS = ["slopes", "curved", "sub-panels", "free-form"] as const;

export interface ChainJob {
  readonly standIn: StandIn;
  readonly outlooks: readonly Outlook[];
  readonly skins: number;
  readonly profiles: (typeof PROFILE_KINDS)[number];
  readonly tolerances: Tolerances;
  /** Two skins must be at least this far apart. */
  readonly gapM: number;
  /** Whether each skin is drawn from among the best few sites, in place of the best. */
  readonly roaming: boolean;
  /** In milliseconds since 1970. After it, the run takes what it has. */
  readonly deadlineMs?: number;
  /** Whether a run that would start after the deadline is left out. */
  readonly optional?: boolean;
  readonly key: number;
}

export interface Design extends Shaped {
  /** Indices into the outlooks, with the skin that would be missed most first. */
  readonly sites: readonly number[];
  /** Whether the deadline cut it short. */
  readonly late: boolean;
}

interface Pick {
  readonly site: number;
  readonly fans: readonly Fan[];
  readonly voice: Voice;
  readonly costM: number;
}

const FIRST_TRIES = 5;
const FINALISTS = 6;
const POLISH_TRIES = 40;
const ROAMING_AMONG = 5;
const DESCENT_STEPS = 200;

export function runChain(job: ChainJob): Design | undefined {
  const chain = new Chain(job);
  if (job.optional && chain.isLate()) return undefined;
  let picks: Pick[] = [];
  while (picks.length < job.skins) {
    const choices = chain.choicesBeside(picks);
    if (choices.length === 0) break;
    picks.push(choices[job.roaming ? Math.floor(chain.drawer.uniform() * Math.min(ROAMING_AMONG, choices.length)) : 0]);
  }
  // The first skins were chosen without the later ones. A roaming run keeps its first site, or all runs would meet.
  for (let skin = 0; skin < picks.length && !chain.isLate(); skin++) {
    const others = picks.toSpliced(skin, 1);
    const moved = job.roaming && skin === 0 ? [] : chain.choicesBeside(others).slice(0, 1);
    const best = least([chain.polished(others, picks[skin]), ...moved], ({ voice }) =>
      chain.settledM([...others.map((own) => own.voice), voice]),
    )!;
    picks[skin] = chain.split(others, best);
  }
  picks = sort(picks, (own) => -chain.settledM(picks.filter((other) => other !== own).map(({ voice }) => voice)));
  const starts = picks.map(({ site, fans }) => ({ outlook: job.outlooks[site], fans }));
  const late = chain.isLate();
  const steps = job.profiles === "free-form" && !late ? [0, DESCENT_STEPS] : [0];
  const shaped = least(
    steps.map((own) => shapeFreely(job.standIn, starts, job.tolerances, own)),
    ({ costM }) => costM,
  )!;
  return { ...shaped, late, sites: picks.map(({ site }) => site) };
}

class Chain {
  readonly drawer: FanDrawer;
  private readonly efficiency: number;
  /** Fans are compared on one trial, which changes from skin to skin. */
  private trial = 0;

  constructor(private readonly job: ChainJob) {
    this.drawer = new FanDrawer(job.standIn, job.profiles !== "slopes", job.key);
    this.efficiency = efficiencyOf(job.tolerances.process);
  }

  isLate(): boolean {
    return Date.now() > (this.job.deadlineMs ?? Infinity);
  }

  settledM(voices: readonly Voice[]): number {
    return settledCostM(this.job.standIn, voices);
  }

  /** The best few sites for one more skin, best first. */
  choicesBeside(others: readonly Pick[]): Pick[] {
    const { outlooks, gapM } = this.job;
    this.trial = Math.floor(1000 * this.drawer.uniform());
    const isFree = (site: number): boolean =>
      others.every((other) => distance(outlooks[other.site].panel.positionM, outlooks[site].panel.positionM) >= gapM);
    const rough = range(outlooks.length)
      .filter(isFree)
      .flatMap((site) => {
        const fans = range(this.isLate() ? 1 : FIRST_TRIES).flatMap(() => this.drawer.fresh(outlooks[site]) ?? []);
        return (
          least(
            fans.map((fan) => this.tried(others, site, [fan])),
            ({ costM }) => costM,
          ) ?? []
        );
      });
    const finalists = sort(rough, ({ costM }) => costM)
      .slice(0, FINALISTS)
      .map((pick) => this.polished(others, pick));
    return sort(finalists, ({ voice }) => this.settledM([...others.map((own) => own.voice), voice]));
  }

  polished(others: readonly Pick[], { site, fans }: Pick): Pick {
    let best = this.tried(others, site, fans);
    for (let round = 0; round < POLISH_TRIES * fans.length && !this.isLate(); round++) {
      const strip = round % fans.length;
      const next = this.tried(
        others,
        site,
        best.fans.with(strip, this.drawer.near(this.job.outlooks[site], best.fans[strip])),
      );
      if (next.costM < best.costM) best = next;
    }
    return best;
  }

  /** The same skin as two sub-panels, if that is better. */
  split(others: readonly Pick[], whole: Pick): Pick {
    const outlook = this.job.outlooks[whole.site];
    if (PROFILE_KINDS.indexOf(this.job.profiles) < PROFILE_KINDS.indexOf("sub-panels") || outlook.panel.columns < 2)
      return whole;
    const starts = range(2 * FIRST_TRIES).map(() =>
      this.tried(others, whole.site, [whole.fans[0], this.drawer.fresh(outlook)!]),
    );
    const halves = this.polished(
      others,
      least(starts, ({ costM }) => costM)!,
    );
    return least([whole, halves], ({ voice }) => this.settledM([...others.map((own) => own.voice), voice]))!;
  }

  private tried(others: readonly Pick[], site: number, fans: readonly Fan[]): Pick {
    const outlook = this.job.outlooks[site];
    const voice = { powers: fanPowers(outlook, fans, this.efficiency), direction: outlook.direction };
    return {
      site,
      fans,
      voice,
      costM: costOf(this.job.standIn, [...others.map((own) => own.voice), voice], this.trial).costM,
    };
  }
}
