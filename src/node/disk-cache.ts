import { mkdir, readdir, readFile, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { PathCache } from "../study/path-cache.js";
import { VERSION } from "./digest.js";
import { writeWhole } from "./whole-file.js";

const MOST_BYTES = 2 ** 31;
const OWN_NAME = /^[\da-f]{64}(-.+)?\.paths$|^[\da-f-]{36}\.partial$/;

function defaultFolder(): string {
  return process.env.SKINCHART_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "skinchart");
}

/** Keeps what was used last, by default 2 GB. A folder that cannot be read or written acts as an empty cache. */
export function diskCache(folder: string = defaultFolder(), mostBytes: number = MOST_BYTES): PathCache {
  // Another release may trace otherwise.
  const pathOf = (key: string): string => join(folder, `${key}-${VERSION}.paths`);
  const get = async (key: string): Promise<Uint8Array> => {
    await utimes(pathOf(key), new Date(), new Date());
    return readFile(pathOf(key));
  };
  const set = async (key: string, bytes: Uint8Array): Promise<void> => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    writeWhole(pathOf(key), bytes, { flush: false });
    await trim(folder, mostBytes);
  };
  return { get: (key) => get(key).catch(() => undefined), set: (key, bytes) => set(key, bytes).catch(() => undefined) };
}

async function trim(folder: string, mostBytes: number): Promise<void> {
  const paths = (await readdir(folder)).filter((name) => OWN_NAME.test(name)).map((name) => join(folder, name));
  const entries = await Promise.all(paths.map(async (path) => ({ path, facts: await stat(path) })));
  let keptBytes = 0;
  for (const { path, facts } of entries.sort((a, b) => b.facts.mtimeMs - a.facts.mtimeMs)) {
    keptBytes += facts.size;
    if (keptBytes > mostBytes) await rm(path, { force: true });
  }
}
