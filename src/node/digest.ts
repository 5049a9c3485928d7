import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export const { version: VERSION } = createRequire(import.meta.url)("../../package.json") as { version: string };

export function digest(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("base64url").slice(0, 22);
}

/** Of the code that is running. Two clones may carry one version number, and yet give other results. */
export function programDigest(): string {
  const root = dirname(import.meta.dirname);
  const names = readdirSync(root, { recursive: true, encoding: "utf8" });
  const modules = names.filter((name) => /(?<!\.d)\.[jt]s$/.test(name) && !name.startsWith("studio"));
  return digest([VERSION, ...modules.map((name) => digest(readFileSync(join(root, name)))).sort()].join());
}
