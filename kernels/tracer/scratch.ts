// A second stack, for the tracer's short-lived geometry. The arena is then free to collect its results.
import { allocate } from "../arena";

let top: usize = 0;
let end: usize = 0;

export function reserveScratch(bytes: usize): void {
  top = allocate(bytes);
  end = top + bytes;
}

/** `bytes` must be a multiple of 16. */
export function take(bytes: usize): usize {
  const start = top;
  top += bytes;
  if (top > end) unreachable();
  return start;
}

export function scratchTop(): usize {
  return top;
}

export function dropTo(mark: usize): void {
  top = mark;
}
