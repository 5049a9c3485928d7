// A candidate is one u64: bits that order as its distance does, then its index scrambled by a salt.
// Equal distances thus fall in a different random order for each salt.

export function candidate(distanceBits: i32, index: i32, salt: u32): u64 {
  let bits = (u32(index) ^ salt) * 0x85ebca6b;
  bits = (bits ^ (bits >> 16)) * 0xc2b2ae35;
  return (u64(u32(distanceBits)) << 32) | u64(bits);
}

export function indexOf(entry: u64, salt: u32): i32 {
  const bits = u32(entry) * 0x7ed1b41d;
  return i32(((bits ^ (bits >> 16)) * 0xa5cb9243) ^ salt);
}

export function entryAt(list: usize, index: i32): u64 {
  return load<u64>(list + (usize(index) << 3));
}

export function setEntry(list: usize, index: i32, entry: u64): void {
  store<u64>(list + (usize(index) << 3), entry);
}

/** Quickselect on distinct entries: afterwards the entry at `middle` is larger than those before it, and no others. */
export function selectSmallest(list: usize, count: i32, middle: i32): void {
  let first = 0;
  let last = count - 1;
  while (first < last) {
    const pivot = entryAt(list, middle);
    setEntry(list, middle, entryAt(list, last));
    let below = first;
    for (let i = first; i < last; i++) {
      const entry = entryAt(list, i);
      setEntry(list, i, entryAt(list, below));
      setEntry(list, below, entry);
      below += i32(entry < pivot);
    }
    setEntry(list, last, entryAt(list, below));
    setEntry(list, below, pivot);
    if (below >= middle) last = below - 1;
    if (below <= middle) first = below + 1;
  }
}

/** Sifts down a min-heap. The slot after its last must hold the largest u64. */
export function siftDown(heap: usize, size: i32, slot: i32, entry: u64): void {
  for (let child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
    child += i32(entryAt(heap, child + 1) < entryAt(heap, child));
    if (entry <= entryAt(heap, child)) break;
    setEntry(heap, slot, entryAt(heap, child));
    slot = child;
  }
  setEntry(heap, slot, entry);
}

/** Removes the smallest entry of a heap of `size`. */
export function popSmallest(heap: usize, size: i32): u64 {
  const smallest = entryAt(heap, 0);
  const last = entryAt(heap, size - 1);
  setEntry(heap, size - 1, u64.MAX_VALUE);
  if (size > 1) siftDown(heap, size - 1, 0, last);
  return smallest;
}
