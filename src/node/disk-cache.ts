import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { PathCache } from "../study/path-cache.js";

const MOST_BYTES = 2 ** 31;
const OWN_NAME = /^[\da-f-]+\.(paths|partial)$/;

function defaultFolder(): string {
  return process.env.SKINCHART_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "skinchart");
}

/** Keeps the 2 GB that were used last. A folder that cannot be read or written acts as an empty cache. */
export function diskCache(folder: string = defaultFolder()): PathCache {
  const pathOf = (key: string): string => join(folder, `${key}.paths`);
  const get = async (key: string): Promise<Uint8Array> => {
    await utimes(pathOf(key), new Date(), new Date());
    return readFile(pathOf(key));
  };
  const set = async (key: string, bytes: Uint8Array): Promise<void> => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const partial = join(folder, `${randomUUID()}.partial`);
    await writeFile(partial, bytes);
    await rename(partial, pathOf(key));
    await trim(folder);
  };
  return { get: (key) => get(key).catch(() => undefined), set: (key, bytes) => set(key, bytes).catch(() => undefined) };
}

async function trim(folder: string): Promise<void> {
  const paths = (await readdir(folder)).filter((name) => OWN_NAME.test(name)).map((name) => join(folder, name));
  const entries = await Promise.all(paths.map(async (path) => ({ path, facts: await stat(path) })));
  let keptBytes = 0;
  for (const { path, facts } of entries.sort((a, b) => b.facts.mtimeMs - a.facts.mtimeMs)) {
    keptBytes += facts.size;
    if (keptBytes > MOST_BYTES) await rm(path, { force: true });
  }
}
