// Builds dist/, unless nothing has changed: inside a clone, npx runs this before every command.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const KERNELS_MODULE = "src/numeric/kernels.generated.ts";
const STAMP = "dist/.sources";

function sourceHash(): string {
  const sources = ["src", "kernels", "scripts", "examples"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const path of [
    ...sources.filter((name) => /\.(tsx?|css|html|svg|json|geojson|yaml|mat)$/.test(name)).sort(),
    "tsconfig.json",
    "package.json",
  ]) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest("hex");
}

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sourceHash()) {
  rmSync("dist", { recursive: true, force: true });
  await (await import("./build-kernels.js")).buildKernels(KERNELS_MODULE);
  const compiler = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", "tsconfig.build.json"], { stdio: "inherit" });
  await (await import("./build-studio.js")).buildStudio();
  chmodSync("dist/cli/main.js", 0o755);
  writeFileSync(STAMP, sourceHash());
}
