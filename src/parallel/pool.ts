import workerpool from "workerpool";

/** Hears how many more steps of a task are done. */
export type OnSteps = (count: number) => void;

/** Functions of plain data, by name. What one passes to `tell` reaches its caller while it runs. */
export type TaskSet = Record<string, (input: never, tell: (news: unknown) => void) => unknown>;

export interface Pool<Tasks extends TaskSet> {
  readonly threads: number;
  run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    onNews?: Parameters<Tasks[Name]>[1],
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
export function inlinePool<Tasks extends TaskSet>(tasks: Tasks, signal?: AbortSignal): Pool<Tasks> {
  let last: Promise<unknown> = Promise.resolve();
  return {
    threads: 1,
    run: (name, input, on) =>
      (last = last.then(() => {
        signal?.throwIfAborted();
        return tasks[name](input, on ?? (() => undefined));
      })) as never,
  };
}

export interface TaskSource<Tasks extends TaskSet> {
  readonly script: string;
  readonly loadTasks: () => Promise<Tasks>;
}

export interface OpenPool<Tasks extends TaskSet> extends Pool<Tasks> {
  close(): Promise<unknown>;
}

/**
 * Starts workers that run `script`. One thread needs no worker, and gets the tasks from `loadTasks`. A task carries all
 * its input, so its result cannot depend on which worker ran it.
 */
export async function openPool<Tasks extends TaskSet>(
  source: TaskSource<Tasks>,
  wanted: number | undefined,
): Promise<OpenPool<Tasks>> {
  const threads = wanted ?? workerpool.cpus;
  if (!(Number.isInteger(threads) && threads >= 1))
    throw new RangeError(`threads is ${wanted}, but it must be a whole number from 1 up.`);
  // After a failure, the work's other branches go on. Their tasks must neither run nor start new workers.
  const closing = new AbortController();
  if (threads === 1)
    return { ...inlinePool(await source.loadTasks(), closing.signal), close: async () => closing.abort() };
  // Two workers start while the first task is being prepared.
  const workers = workersOn<Tasks>(source.script, 2, threads);
  return {
    threads,
    run: (...task) => (closing.signal.aborted ? Promise.reject(closing.signal.reason) : workers.run(...task)),
    close() {
      closing.abort();
      return workers.close();
    },
  };
}

/** Why a worker died, if that is what a task failed of. */
export function causeOfDeath(error: unknown): string | undefined {
  if (!(error instanceof workerpool.TerminateError)) return undefined;
  return (error.cause as Error | undefined)?.message ?? "it gave no reason";
}

/** A worker that fails or is stopped rejects its task, and the next task gets a new one. */
export function workersOn<Tasks extends TaskSet>(
  script: string,
  minWorkers: number,
  maxWorkers: number,
): OpenPool<Tasks> {
  const pool = workerpool.pool(script, {
    minWorkers,
    maxWorkers,
    workerOpts: { type: "module" },
    // The parent's flags, such as --eval, would break them.
    workerThreadOpts: { execArgv: [] },
  });
  return {
    threads: maxWorkers,
    run: (name, input, on) => Promise.resolve(pool.exec(name, [input], { on }) as never),
    close: () => Promise.resolve(pool.terminate(true)),
  };
}

/** Lends `work` a pool, and ends its workers afterwards. */
export async function withPool<Tasks extends TaskSet, Result>(
  source: TaskSource<Tasks>,
  wanted: number | undefined,
  work: (pool: Pool<Tasks>) => Promise<Result>,
): Promise<Result> {
  const pool = await openPool(source, wanted);
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}

/** Splits 0 … count into at most `parts` ranges of nearly equal length. */
export function evenRanges(count: number, parts: number): (readonly [first: number, end: number])[] {
  const used = Math.max(1, Math.min(count, parts));
  return Array.from({ length: used }, (_, i) => [Math.floor((count * i) / used), Math.floor((count * (i + 1)) / used)]);
}
