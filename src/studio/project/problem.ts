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
  if (message?.startsWith("Workerpool Worker"))
    return {
      message:
        "A worker stopped: it ran out of memory, or its script could not be loaded. Your work is kept. Check that the studio is still served, or take fewer points.",
    };
  const [, key, detail] = /^([\w.[\]]+) (is .*)/s.exec(problem ?? "") ?? [];
  return {
    message: message || "A file could not be read. If it has changed, open it again.",
    key,
    detail: detail && `It ${detail}`,
  };
}

export function concerns({ key }: Problem, prefix: string): boolean {
  return key !== undefined && (key === prefix || key.startsWith(`${prefix}.`) || key.startsWith(`${prefix}[`));
}
