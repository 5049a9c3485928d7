import { workersOn } from "../../parallel/pool.js";
import type { Progress } from "../../study/progress.js";
import type { jobTasks } from "../workers/job-tasks.js";
import jobWorker from "../workers/job-worker.js?worker&url";

type Tasks = typeof jobTasks;

export type JobName = keyof Tasks;
export type InputOf<Name extends JobName> = Parameters<Tasks[Name]>[0];
export type OutputOf<Name extends JobName> = Awaited<ReturnType<Tasks[Name]>>;

/** On a worker of its own. Gives undefined if it is aborted. */
export async function runJob<Name extends JobName>(
  name: Name,
  input: InputOf<Name>,
  signal: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<OutputOf<Name> | undefined> {
  const worker = workersOn<Tasks>(jobWorker, 1, 1);
  signal.addEventListener("abort", () => void worker.close());
  try {
    return await worker.run(name, input, onProgress as never);
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    void worker.close();
  }
}
