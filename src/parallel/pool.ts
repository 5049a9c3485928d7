import workerpool from "workerpool";

/** Pure functions of plain data, by name. */
export type TaskSet = Record<string, (input: never) => unknown>;

export interface Pool<Tasks extends TaskSet> {
  run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>>;
}

/** Serves the tasks. A worker's script calls this and nothing else. */
export function serveTasks(tasks: TaskSet): void {
  workerpool.worker(tasks);
}

/**
 * Lends `work` a pool of workers that run `script`, and ends them afterwards. One thread needs no worker, and gets
 * the tasks from `loadTasks`. A task carries all its input, so its result cannot depend on which worker ran it.
 */
export async function withPool<Tasks extends TaskSet, Result>(
  source: { readonly script: string; readonly loadTasks: () => Promise<Tasks> },
  threads: number | undefined,
  work: (pool: Pool<Tasks>) => Promise<Result>,
): Promise<Result> {
  const maxWorkers = threads ?? workerpool.cpus;
  if (!(Number.isInteger(maxWorkers) && maxWorkers >= 1)) {
    throw new RangeError(`threads is ${threads}, but it must be a whole number from 1 up.`);
  }
  if (maxWorkers === 1) {
    const tasks = await source.loadTasks();
    return work({ run: (name, input) => Promise.resolve(tasks[name](input) as never) });
  }
  // The parent's flags, such as --eval, would break a worker.
  const pool = workerpool.pool(source.script, { maxWorkers, workerThreadOpts: { execArgv: [] } });
  try {
    return await work({ run: (name, input) => Promise.resolve(pool.exec(name, [input]) as never) });
  } finally {
    await pool.terminate(true);
  }
}
