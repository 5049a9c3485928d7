import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { openJobInput } from "../src/node/job-input.js";
import { shardStore } from "../src/node/shard-store.js";
import { writeSlurm } from "../src/node/slurm.js";
import { mergingLedger, ONE_MACHINE, runShard } from "../src/study/ledger.js";
import { runStudy } from "../src/study/run.js";
import { buildSite } from "../src/study/site.js";
import { DISTRICT_MAP, folderWith, siteOf, skinchart, SMALL_SCENARIO } from "./support/project.js";

const SCENARIO = `${SMALL_SCENARIO}chart: { method: knn }\n`
  .replace("count: 300", "count: 60")
  .replace("freshDraws: 3", "freshDraws: 2")
  .replace("diffraction: false", "diffraction: true")
  .replace("maxDepth: 2", "maxDepth: 1")
  .replace("ideal", "1e6");
const JOB = { command: "run", digests: { seed: "1", chart: "2" } };
const advise = (missing) => `Redo ${missing}.`;

describe("the ledger", () => {
  const NAMES = ["a", "b", "c", "d", "e", "f", "g"];
  const resultOf = (name) => ({
    name,
    floats: Float64Array.of(0, -0, NaN, -Infinity, 5e-324, Math.PI).subarray(1),
    shared: new Int32Array(new SharedArrayBuffer(12)).fill(-7),
    plain: [-0, NaN, undefined, 0.1 + 0.2],
  });
  const job = (ledger, compute: (name) => unknown = resultOf) =>
    ledger.all("stage", NAMES, async (name) => compute(name), 1);
  const finished = async () => {
    const out = folderWith({});
    for (const index of [1, 2, 3]) await runShard(shardStore(out, JOB), { index, count: 3 }, job);
    return out;
  };

  test("gives back exactly what one machine computes, and computes later stages in the merge", async () => {
    const ledger = mergingLedger(shardStore(await finished(), JOB), advise);
    expect(await job(ledger, () => expect.unreachable())).toEqual(await job(ONE_MACHINE));
    expect(await job(ledger, (name) => name)).toEqual(NAMES);
  });

  test("resumes after a failure, even with another number of shards", async () => {
    const store = shardStore(folderWith({}), JOB);
    const failing = (name) => (name === "e" ? Promise.reject(new Error("killed")) : resultOf(name));
    await expect(runShard(store, { index: 1, count: 2 }, (ledger) => job(ledger, failing))).rejects.toThrow("killed");
    expect(() => mergingLedger(store, advise)).toThrow("shards 1-2 of 2 did not finish: 5 of 7");
    expect(await runShard(store, { index: 1, count: 1 }, job)).toEqual({ units: 7, computed: 5, recalled: 2 });
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, -9)],
    ["empty", () => ""],
    ["changed in one bit", (bytes) => bytes.map((byte, at) => (at === 99 ? byte ^ 1 : byte))],
    ["a copy of another", (_, out) => readFileSync(join(out, "shards/1.unit"))],
  ])("counts a unit as missing if it is %s", async (_, damage) => {
    const out = await finished();
    const [store, path] = [shardStore(out, JOB), join(out, "shards/5.unit")];
    writeFileSync(path, damage(readFileSync(path), out));
    expect(() => mergingLedger(store, advise)).toThrow(/shard 2 of 3 did not finish: 1 of 7.*Redo 2\./);
    expect((await runShard(store, { index: 2, count: 3 }, job)).computed).toBe(1);
  });

  test("refuses another job's plan, and its units too", async () => {
    const [out, other] = [await finished(), { ...JOB, digests: { seed: "1", chart: "3" } }];
    expect(() => shardStore(out, other)).toThrow("another scenario, which differs in: chart.");
    rmSync(join(out, "shards/plan.json"));
    await expect(runShard(shardStore(out, other), { index: 1, count: 1 }, job)).rejects.toThrow("differs in: chart.");
  });

  test("merges a greedy search to the one-process results", async () => {
    const site = await siteOf(SCENARIO.replace("search: {", "search: { method: greedy,"));
    const study = async (ledger?) => ({ ...(await runStudy(site, { threads: 1, ledger })).results, timingsS: {} });
    const store = shardStore(folderWith({}), JOB);
    for (const index of [1, 2]) await runShard(store, { index, count: 2 }, study);
    expect(store.readPlan()!.names).toHaveLength(1 + 2 * 3);
    expect(await study(mergingLedger(store, advise))).toEqual(await study());
  });
});

test("a job is told by its settings and its files' contents, not by where those lie", async () => {
  const digestsOf = async (yaml, map, seed?) => {
    const files = { "s.yaml": yaml, "map.geojson": map, "moved.geojson": map };
    const input = await openJobInput(join(folderWith(files), "s.yaml"), undefined);
    await buildSite(input.document, input.readFile);
    return input.identify("run", seed).digests;
  };
  const own = await digestsOf(SCENARIO, DISTRICT_MAP);
  const changes = async (...input: [string, string, number?]) =>
    Object.entries(await digestsOf(...input)).flatMap(([part, digest]) => (digest === own[part] ? [] : [part]));
  expect(await changes(`# A note\n${SCENARIO.replace("map.", "moved.")}seed: 9`, DISTRICT_MAP, 1)).toEqual([]);
  expect(await changes(SCENARIO, DISTRICT_MAP, 2)).toEqual(["seed"]);
  expect(await changes(SCENARIO.replace("knn", "knn, anchors: 0.2"), DISTRICT_MAP)).toEqual(["chart"]);
  expect(await changes(SCENARIO, `${DISTRICT_MAP} `)).toEqual(["scene", "the files that it names"]);
});

describe("the command line", () => {
  const folder = folderWith({
    "s.yaml": SCENARIO.replace("horizontal: 3", "horizontal: 7"),
    "fixed.yaml": SCENARIO.replaceAll("rows: 20", "rows: 20, profile: specular"),
    "map.geojson": DISTRICT_MAP,
  });
  const OPTIONS = ["--quiet", "--threads", "1", "--no-cache"];
  const command = (...words) => skinchart(folder, ...words, ...OPTIONS);
  const shardWords = (shard) => ["run", "s.yaml", "--out", "split", "--seed", "5", "--shard", shard];
  const start = (shard) =>
    spawn(process.execPath, [resolve("dist/cli/main.js"), ...shardWords(shard), ...OPTIONS], { cwd: folder });

  test("resumes a killed shard, and merges to the one-process files", { timeout: 180_000 }, async () => {
    const [first, second] = [start("1/2"), start("2/2")];
    const ended = Promise.all([once(first, "exit"), once(second, "exit")]);
    await expect
      .poll(() => existsSync(join(folder, "split/shards/2.unit")), { interval: 2, timeout: 60_000 })
      .toBe(true);
    second.kill("SIGKILL");
    await ended;
    const refused = command("merge", "s.yaml", "--out", "split");
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/shard 2 of 2 did.*--shard 2\/2/)]);
    expect(readdirSync(join(folder, "split"))).toEqual(["shards"]);
    expect(command("run", "s.yaml", "--out", "split", "--shard", "2/2").stderr).toContain("differs in: seed.");

    expect(command(...shardWords("2/2")).stdout).toMatch(/[1-9]\d* computed and [1-9]\d* stored already/);
    expect(command("merge", "s.yaml", "--out", "split").status).toBe(0);
    skinchart(folder, "run", "s.yaml", "--out", "whole", "--seed", "5", "--threads", "2");
    const { run: names } = JSON.parse(readFileSync(join(folder, "whole/.skinchart.json"), "utf8")).files;
    const timeless = (...path) =>
      readFileSync(join(folder, ...path), "latin1").replace(/"timingsS": {[^}]*|>Time<.*/, "");
    expect(names).toContain("figures/cdf-error.svg");
    expect(names.filter((name) => timeless("whole", name) !== timeless("split", name))).toEqual([]);
  });

  test.each([
    ["run s.yaml --out x --shard 0/2", "i from 1 to n"],
    ["run fixed.yaml --out x --shard 1/2", "nothing to split"],
    ["slurm run s.yaml --out x --shards 1001", "from 1 to 1000"],
    ["slurm run s.yaml --out x --shards 2 --sbatch qos=a\nb", "on one line"],
    ["slurm run s.yaml --out x --shards 2 --sbatch array=1", "sets array itself"],
  ])("refuses %j", (line, message) => {
    const { status, stderr } = skinchart(folder, ...line.split(" "));
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

describe("Slurm's scripts", () => {
  const AWKWARD = `it's "$HOME" \`id\` 100%j`;
  const program = [process.execPath, "-p", "JSON.stringify(process.argv.slice(1))", "--"];
  const words = [`${AWKWARD}\\\n#SBATCH`];
  const job = { program, command: "run", words, shards: 4, directives: [["comment", 'a "b" \\ #c'] as const] };
  const out = join(folderWith({}), AWKWARD);
  writeSlurm(job, out);
  const shell = (script, env, ...more) =>
    spawnSync("sh", [join(out, "slurm", script), ...more], { env: { ...process.env, ...env }, encoding: "utf8" });

  test("keep text as text", () => {
    const { stdout } = shell("shards.sbatch", { SLURM_ARRAY_TASK_ID: "3", SLURM_CPUS_PER_TASK: "8" });
    expect(JSON.parse(stdout)).toEqual(["run", ...words, "--threads", "8", "--shard", "3/4"]);
    const script = readFileSync(join(out, "slurm/merge.sbatch"), "utf8");
    expect(script).toContain(String.raw`--comment="a \"b\" \\ #c"`);
    expect(script).toContain('100%%j/slurm/merge.log"');
    expect(() => writeSlurm(job, `${out}\n`)).toThrow("line break");
  });

  test("submit all shards or some, and the merge after them", () => {
    const tools = folderWith({});
    writeFileSync(join(tools, "sbatch"), '#!/bin/sh\necho "$*" >&2; test -f "$3" && echo "7;cluster"', { mode: 0o755 });
    const submit = (...shards) => shell("submit.sh", { PATH: `${tools}:${process.env.PATH}` }, ...shards).stderr;
    expect(submit()).toMatch(/--array=1-4 shards.sbatch\n.*--dependency=afterany:7,singleton merge.sbatch\n$/);
    expect(submit("2,4")).toContain("--array=2,4 ");
  });
});
