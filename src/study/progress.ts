export type Stage = "trace" | "channels" | "search" | "validate" | "report";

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

/** Counts a step of a stage when it ends. */
export type Track = <Result>(step: Promise<Result>) => Promise<Result>;

/** Runs stages one after another, reporting their progress and keeping their times. */
export class Stages {
  readonly timingsS: Partial<Record<Stage, number>> = {};

  constructor(private readonly onProgress: WorkOptions["onProgress"]) {}

  async run<Result>(stage: Stage, work: (track: Track) => Promise<Result>): Promise<Result> {
    const startMs = performance.now();
    let [done, total] = [0, 0];
    const result = await work(async (step) => {
      this.onProgress?.({ stage, done, total: ++total });
      const value = await step;
      this.onProgress?.({ stage, done: ++done, total });
      return value;
    });
    this.timingsS[stage] = (this.timingsS[stage] ?? 0) + (performance.now() - startMs) / 1000;
    return result;
  }
}
