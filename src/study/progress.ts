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

/** A greedy search learns its `total` as it goes. */
export interface Progress {
  readonly stage: Stage;
  readonly done: number;
  readonly total: number;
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

  constructor(private readonly onChange?: (done: number, total: number) => void) {}

  expect(steps: number): void {
    this.total += steps;
    this.onChange?.(this.done, this.total);
  }

  advance(steps: number): void {
    this.done += steps;
    this.onChange?.(this.done, this.total);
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
    const result = await work(new Counter((done, total) => this.onProgress?.({ stage, done, total })));
    this.timingsS[stage] = (performance.now() - startMs) / 1000;
    return result;
  }
}
