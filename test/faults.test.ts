// Interrupted jobs, the cache, and the number of threads. These run the built package.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { diskCache } from "../src/node/disk-cache.js";
import { withResuming } from "../src/node/resume.js";
import { openPool } from "../src/parallel/pool.js";
import { folderWith, skinchart } from "./support/project.js";

const built = (name) => import(pathToFileURL(resolve("dist", name)).href);
const [library, files] = await Promise.all([built("index.js"), built("node/index.js")]);
const stored = (name) => readFileSync(join("test/fixtures/stored", name), "utf8");
const SCENARIO = stored("scenario.yaml").replace("horizontal: 2", "horizontal: 9").replace("runs: 1", "runs: 3");
const folder = folderWith({
  "s.yaml": SCENARIO,
  "vary.yaml": `${SCENARIO}vary: { seed: [1, 2] }`,
  "map.geojson": stored("map.geojson"),
});
const timeless = (results) => JSON.parse(JSON.stringify({ ...results, timingsS: undefined }));
const resultsIn = (path) => timeless(JSON.parse(readFileSync(join(folder, path), "utf8")));
const site = await files.loadSite(join(folder, "s.yaml"));

function withFault(fault, ...words) {
  const preload = pathToFileURL(resolve("test/support/fault.mjs")).href;
  return spawnSync(process.execPath, ["--import", preload, resolve("dist/cli/main.js"), ...words, "--quiet"], {
    cwd: folder,
    env: { ...process.env, FAULT: fault, SKINCHART_CACHE: join(folder, "cache") },
    encoding: "utf8",
  });
}

describe("an interrupted job resumes, and gives the uninterrupted numbers", () => {
  test("run, after Ctrl-C and a dead worker", async () => {
    const words = ["run", "s.yaml", "--out", "run"];
    expect(withFault("SIGINT:2", ...words, "--threads", "1").signal).toBe("SIGINT");
    const { status, stderr } = withFault("worker:1", ...words, "--threads", "2");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: a worker thread died.*\n$/)]);
    expect(readdirSync(join(folder, "run"))).toEqual([".skinchart-resume"]);
    expect(skinchart(folder, ...words, "--threads", "1").stdout).toMatch(/had finished ([3-9]|10) results/);
    expect(resultsIn("run/results.json")).toEqual(timeless((await library.runStudy(site, { threads: 1 })).results));
    expect(existsSync(join(folder, "run/.skinchart-resume"))).toBe(false);
  });

  test("design, after a kill", async () => {
    const words = ["design", "s.yaml", "--out", "design", "--threads", "1"];
    expect(withFault("SIGKILL:2", ...words).signal).toBe("SIGKILL");
    expect(skinchart(folder, ...words).stdout).toContain("had finished 2 results");
    const { results } = await library.designSkins(site, { threads: 1 });
    expect(resultsIn("design/results.json")).toEqual(timeless(results));
  });

  test("a sweep, from within its second combination", async () => {
    const words = ["run", "vary.yaml", "--out", "vary", "--threads", "1"];
    // Ten trials, the first combination, and three trials of the second.
    expect(withFault("SIGKILL:14", ...words).signal).toBe("SIGKILL");
    expect(skinchart(folder, ...words).stdout).toContain("had finished 4 results");
    for (const seed of [1, 2]) {
      const { results } = await library.runStudy(site, { threads: 1, seed });
      expect(resultsIn(`vary/combinations/${seed}.json`)).toEqual(timeless(results));
    }
  });
});

test("only the same job resumes, and only from whole units", async () => {
  const out = folderWith({});
  const job = (seed, compute) =>
    withResuming(out, { command: "run", digests: { seed } }, (ledger) => ledger.all("s", ["a", "b", "c"], compute, 1));
  const interrupt = (seed) =>
    expect(job(seed, async (name) => (name === "c" ? Promise.reject(new Error("end")) : seed))).rejects.toThrow("end");
  await interrupt("1");
  const unit = readdirSync(out, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith("2.unit"))!;
  writeFileSync(join(out, unit), "damaged");
  await interrupt("2");
  expect(await job("1", async () => "anew")).toEqual({ result: ["1", "anew", "anew"], recalled: 1 });
  expect(readdirSync(out)).toEqual([]);
});

// Fewer samples would be charted on one thread, whatever is asked.
const positions = Array.from({ length: 520 }, (_, i) => [i % 26, Math.floor(i / 26)]);
const features = positions.map(([x, y], i) => [x + Math.cos(i * i), y, (x * y) / 20]);
const data = folderWith({ "f.csv": features.join("\n"), "p.csv": ["x,y", ...positions].join("\n") });
const dataset = await files.loadDataset([join(data, "f.csv")], { positions: join(data, "p.csv") });

test.each([
  ["run", (threads) => library.runStudy(site, { threads })],
  ["design", (threads) => library.designSkins(site, { threads })],
  ["chart", (threads) => library.chartDataset(dataset, { threads, anchors: 0.2 })],
])("%s gives the same numbers on one thread and on three", async (_, compute) => {
  expect(timeless((await compute(3)).results)).toEqual(timeless((await compute(1)).results));
});

test.each([1, 2])("a closed pool of %i runs nothing more", async (threads) => {
  const pool = await openPool(
    { script: "./dist/study/worker.js", loadTasks: async () => ({ rank: () => 1 }) },
    threads,
  );
  await pool.close();
  await expect(pool.run("rank", undefined as never)).rejects.toThrow("aborted");
});

test("the cache keeps what was used last, within its size, and removes only its own files", async () => {
  const own = folderWith({ "cafe.paths": "someone's", "cafe.partial": "someone's" });
  const cache = diskCache(own, 25);
  const [first, second, third] = ["a", "b", "c"].map((digit) => digit.repeat(64));
  for (const key of [first, second]) await cache.set(key, new Uint8Array(10));
  for (const name of readdirSync(own)) utimesSync(join(own, name), 0, 0);
  await cache.get(first);
  await cache.set(third, new Uint8Array(10));
  expect(
    readdirSync(own)
      .map((name) => name.slice(0, 4))
      .sort(),
  ).toEqual(["aaaa", "cafe", "cafe", "cccc"]);
});
