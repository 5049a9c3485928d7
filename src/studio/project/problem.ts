import type { InputError } from "../../formats/input-error.js";

/** An error, and where a form should show it. */
export interface Problem {
  readonly message: string;
  /** The key that it is about, as in stations[0].position, with the rest of the message. */
  readonly key?: string;
  readonly detail?: string;
}

/** An error that crossed from a worker has lost its class, but not its fields. */
export function problemOf(error: unknown): Problem {
  const { message, problem } = error as Partial<InputError>;
  if (/^Workerpool Worker/.test(message ?? ""))
    return {
      message:
        "A worker stopped: it could not be loaded, or it ran out of memory. Your work is kept. Try again, perhaps with fewer points.",
    };
  const [, key, detail] = /^([\w.[\]]+) (is .*)/s.exec(problem ?? "") ?? [];
  return { message: message ?? String(error), key, detail: detail && `It ${detail}` };
}

export function concerns({ key }: Problem, prefix: string): boolean {
  return key !== undefined && (key === prefix || key.startsWith(`${prefix}.`) || key.startsWith(`${prefix}[`));
}
