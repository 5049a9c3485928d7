import { causeOfDeath } from "../parallel/pool.js";

/** The line that a failed command ends with. */
export function describeFailure(error: Error): string | undefined {
  if (process.env.SKINCHART_DEBUG) return error.stack;
  const cause = causeOfDeath(error);
  return cause ? `a worker thread died (${cause}). If memory is short, try again with fewer --threads.` : error.message;
}
