import workerpool from "workerpool";

/** Hears how many more steps of a task are done. */
export type OnSteps = (count: number) => void;

/** Pure functions of plain data, by name. */
export type TaskSet = Record<string, (input: never, onSteps: OnSteps) => unknown>;

export interface Pool<Tasks extends TaskSet> {
  readonly threads: number;
  run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    onSteps?: OnSteps,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>>;
}

/** Serves the tasks. A worker's script calls this and nothing else. */
export function serveTasks(tasks: TaskSet): void {
  const served = Object.entries(tasks).map(([name, task]) => [
    name,
    (input: never) => task(input, workerpool.workerEmit),
  ]);
  workerpool.worker(Object.fromEntries(served));
}

/** Runs the tasks on this thread, one after another, so that only one holds memory at a time. */
export function inlinePool<Tasks extends TaskSet>(tasks: Tasks): Pool<Tasks> {
  let last: Promise<unknown> = Promise.resolve();
  return {
    threads: 1,
    run: (name, input, onSteps) => (last = last.then(() => tasks[name](input, onSteps ?? (() => undefined)))) as never,
  };
}

/**
 * Lends `work` a pool of workers that run `script`, and ends them afterwards. One thread needs no worker, and gets
 * the tasks from `loadTasks`. A task carries all its input, so its result cannot depend on which worker ran it.
 */
export async function withPool<Tasks extends TaskSet, Result>(
  source: { readonly script: string; readonly loadTasks: () => Promise<Tasks> },
  wanted: number | undefined,
  work: (pool: Pool<Tasks>) => Promise<Result>,
): Promise<Result> {
  const threads = wanted ?? workerpool.cpus;
  if (!(Number.isInteger(threads) && threads >= 1))
    throw new RangeError(`threads is ${wanted}, but it must be a whole number from 1 up.`);
  if (threads === 1) return work(inlinePool(await source.loadTasks()));
  // Two workers start while the first task is being prepared. The parent's flags, such as --eval, would break them.
  const pool = workerpool.pool(source.script, {
    minWorkers: 2,
    maxWorkers: threads,
    workerThreadOpts: { execArgv: [] },
  });
  try {
    return await work({
      threads,
      run: (name, input, on) => Promise.resolve(pool.exec(name, [input], { on }) as never),
    });
  } finally {
    await pool.terminate(true);
  }
}

/** Splits 0 … count into at most `parts` ranges of nearly equal length. */
export function evenRanges(count: number, parts: number): (readonly [first: number, end: number])[] {
  const used = Math.max(1, Math.min(count, parts));
  return Array.from({ length: used }, (_, i) => [Math.floor((count * i) / used), Math.floor((count * (i + 1)) / used)]);
}
