// One stack of memory for the callers' arrays and the kernels' scratch space.

const PAGE_BYTES: u64 = 65536;
const ALIGNMENT: usize = 16;

let top: usize = (__heap_base + ALIGNMENT) & ~(ALIGNMENT - 1);

/** Uninitialised, aligned memory. Traps when the 4 GB address space is used up. */
export function allocate(bytes: usize): usize {
  const start = top;
  const end = (u64(start) + u64(bytes) + u64(ALIGNMENT)) & ~u64(ALIGNMENT - 1);
  const missingPages = i32(end / PAGE_BYTES) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages + 16) < 0) unreachable();
  top = usize(end);
  return start;
}

export function allocateZeros(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

export function arenaTop(): usize {
  return top;
}

/** Frees everything allocated since `arenaTop` returned this mark. */
export function releaseTo(mark: usize): void {
  top = mark;
}
