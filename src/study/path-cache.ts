// Traced paths, kept under a digest of everything that they depend on.
import { readNpz, writeNpz } from "../formats/npz.js";
import { KERNELS_BASE64 } from "../numeric/kernels.generated.js";
import type { PathTable } from "../propagation/path-table.js";
import type { TraceSettings } from "../propagation/tracer.js";
import type { Scene } from "../scene/scene.js";
import { tableArrays, tableOf } from "./paths-file.js";
import type { Emitter } from "./tasks.js";

/** A store of bytes. It may forget or damage them; that only costs time. */
export interface PathCache {
  get(key: string): Promise<Uint8Array | undefined>;
  set(key: string, bytes: Uint8Array): Promise<void>;
}

/** Raise this with any change under src/propagation that alters paths. The kernels' own code is in every key. */
const TRACER_VERSION = 1;
const DIGEST_LENGTH = 64;

async function digest(data: ArrayBufferView | string): Promise<string> {
  const hash = await crypto.subtle.digest(
    "SHA-256",
    typeof data === "string" ? new TextEncoder().encode(data) : (data as BufferSource),
  );
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function cacheKeys(
  scene: Scene,
  settings: TraceSettings,
  targetsM: Float64Array,
  emitters: readonly Emitter[],
): Promise<string[]> {
  const parts = [KERNELS_BASE64, targetsM, ...Object.values(scene), settings, TRACER_VERSION];
  const common = await Promise.all(parts.map((part) => digest(ArrayBuffer.isView(part) ? part : JSON.stringify(part))));
  return Promise.all(emitters.map((emitter) => digest(JSON.stringify([common, emitter]))));
}

/** An entry is an .npz file, followed by a digest of it and its key. */
async function sealOf(key: string, body: Uint8Array): Promise<string> {
  return digest(key + (await digest(body)));
}

export async function storeTable(cache: PathCache, key: string, table: PathTable): Promise<void> {
  const body = writeNpz(Object.fromEntries(tableArrays("paths", table)));
  const entry = new Uint8Array(body.length + DIGEST_LENGTH);
  entry.set(body);
  entry.set(new TextEncoder().encode(await sealOf(key, body)), body.length);
  await cache.set(key, entry);
}

export async function recallTable(cache: PathCache, key: string, targets: number): Promise<PathTable | undefined> {
  const entry = await cache.get(key);
  const body = entry?.subarray(0, -DIGEST_LENGTH);
  if (!body || new TextDecoder().decode(entry!.subarray(body.length)) !== (await sealOf(key, body))) return undefined;
  return tableOf(readNpz({ name: "cache", bytes: body }), "paths", targets);
}

/** A cache that forgets nothing while it lives, in front of one that may. */
export function withMemory(behind: PathCache | undefined): PathCache {
  const entries = new Map<string, Uint8Array>();
  return {
    get: async (key) => entries.get(key) ?? behind?.get(key),
    async set(key, bytes) {
      entries.set(key, bytes);
      await behind?.set(key, bytes);
    },
  };
}
