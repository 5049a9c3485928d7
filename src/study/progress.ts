import type { Vec3 } from "../numeric/vec3.js";
import type { Pool, TaskSet } from "../parallel/pool.js";

export type Stage =
  | "trace"
  | "channels"
  | "search"
  | "validate"
  | "realistic"
  | "walks"
  | "world"
  | "sites"
  | "compare"
  | "features"
  | "chart"
  | "scores"
  | "locate"
  | "report";

/** The best that a search has found yet. Its score is on the search's own draw, which flatters it. */
export interface Leader {
  readonly objective: number;
  /** Of a codebook search: an index into each skin's codebook. */
  readonly codewords?: readonly (number | null)[];
  /** Of a design, whose score is then the stand-in's. */
  readonly sitesM?: readonly Vec3[];
}

/** A greedy search learns its `total` as it goes. */
export interface Progress {
  readonly stage: Stage;
  readonly done: number;
  readonly total: number;
  readonly leader?: Leader;
}

export interface WorkOptions {
  /** Default: one for each core. Results do not depend on it. */
  readonly threads?: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** Counts the steps of one stage. */
export class Counter {
  private done = 0;
  private total = 0;
  private leader?: Leader;
  private leastCost = Infinity;

  constructor(private readonly onChange?: (count: Omit<Progress, "stage">) => void) {}

  expect(steps: number): void {
    this.total += steps;
    this.tell();
  }

  advance(steps: number): void {
    this.done += steps;
    this.tell();
  }

  /** Makes it the leader, if its cost is the lowest so far. */
  offer(candidate: Leader, cost: number): void {
    if (cost >= this.leastCost) return;
    [this.leader, this.leastCost] = [candidate, cost];
    this.tell();
  }

  private tell(): void {
    const { done, total, leader } = this;
    this.onChange?.({ done, total, ...(leader && { leader }) });
  }

  /** Counts one step, which ends with the promise. */
  async track<Result>(step: Promise<Result>): Promise<Result> {
    this.expect(1);
    const result = await step;
    this.advance(1);
    return result;
  }

  /** The same pool, with each task counted as a step. */
  tracking<Tasks extends TaskSet>(pool: Pool<Tasks>): Pool<Tasks> {
    return { threads: pool.threads, run: (...task) => this.track(pool.run(...task)) };
  }
}

/** Runs stages one after another, reporting their progress and keeping their times. */
export class Stages {
  readonly timingsS: Partial<Record<Stage, number>> = {};

  constructor(private readonly onProgress: WorkOptions["onProgress"]) {}

  async run<Result>(stage: Stage, work: (counter: Counter) => Promise<Result>): Promise<Result> {
    const startMs = performance.now();
    const result = await work(new Counter((count) => this.onProgress?.({ stage, ...count })));
    this.timingsS[stage] = (performance.now() - startMs) / 1000;
    return result;
  }
}
