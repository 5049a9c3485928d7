// Builds dist/, unless nothing has changed: inside a clone, npx runs this before every command.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buildKernels } from "./build-kernels.js";

const KERNELS_MODULE = "src/numeric/kernels.generated.ts";
const STAMP = "dist/.sources";

function sourceHash(): string {
  const sources = ["src", "kernels", "scripts"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const path of [...sources.filter((name) => name.endsWith(".ts")).sort(), "tsconfig.json", "package.json"]) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest("hex");
}

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sourceHash()) {
  rmSync("dist", { recursive: true, force: true });
  await buildKernels(KERNELS_MODULE);
  const compiler = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
  chmodSync("dist/cli/main.js", 0o755);
  writeFileSync(STAMP, sourceHash());
}
