interface Shelf {
  readonly byOwner: WeakMap<object, Shelf>;
  readonly byName: Map<string, unknown>;
}

const emptyShelf = (): Shelf => ({ byOwner: new WeakMap(), byName: new Map() });
const root = emptyShelf();

/**
 * What `compute` gave for these owners and this name, kept while all the owners live. Neither they nor it may change.
 */
export function remembered<Value>(owners: readonly object[], name: string, compute: () => Value): Value {
  let shelf = root;
  for (const owner of owners) {
    if (!shelf.byOwner.has(owner)) shelf.byOwner.set(owner, emptyShelf());
    shelf = shelf.byOwner.get(owner)!;
  }
  if (!shelf.byName.has(name)) shelf.byName.set(name, compute());
  return shelf.byName.get(name) as Value;
}
