// Chromium and a running studio, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** SKINCHART_BROWSER names one; else it is sought on the PATH. */
export const BROWSER_PATH: string | undefined =
  process.env.SKINCHART_BROWSER ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function launchBrowser(): Promise<Browser> {
  // WebGL without a graphics card.
  return chromium.launch({ executablePath: BROWSER_PATH, args: ["--enable-unsafe-swiftshader"] });
}

export async function startStudio(...words: string[]): Promise<{ url: string; stop: () => void }> {
  const server = spawn(process.execPath, [resolve("dist/cli/main.js"), "studio", ...words, "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(server.stdout, "readable");
  const [url] = /http\S+/.exec(String(server.stdout.read())) ?? [];
  if (!url) throw new Error("The studio did not start.");
  return { url, stop: () => void server.kill() };
}
