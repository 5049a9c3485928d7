// Traced paths in the browser's storage, so that a job finds what an earlier one traced.
import { createStore, delMany, get, set, update } from "idb-keyval";
import type { PathCache } from "../../study/path-cache.js";

const MOST_BYTES = 400e6;
const INDEX = "index";

const store = createStore("skinchart-paths", "paths");

async function keep(key: string, bytes: Uint8Array): Promise<void> {
  let dropped: string[] = [];
  await update<[key: string, bytes: number][]>(
    INDEX,
    (earlier = []) => {
      let total = 0;
      const newestFirst = [[key, bytes.length] as [string, number], ...earlier.filter(([own]) => own !== key)];
      const kept = newestFirst.filter(([, size]) => (total += size) <= MOST_BYTES);
      dropped = newestFirst.slice(kept.length).map(([own]) => own);
      return kept;
    },
    store,
  );
  await set(key, bytes, store);
  await delMany(dropped, store);
}

/** Its keys are digests, which browsers only make on loopback or https. A full store only costs time. */
export const pathStore: PathCache | undefined = isSecureContext
  ? {
      get: (key) => get<Uint8Array>(key, store).catch(() => undefined),
      set: (key, bytes) => keep(key, bytes).catch(() => undefined),
    }
  : undefined;
