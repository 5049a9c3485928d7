// What users have stored must stay readable, and what they parse must keep its keys. See fixtures/stored/README.md.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "node:v8";
import { unzipSync } from "fflate";
import { beforeAll, describe, expect, test } from "vitest";
import { crc32 } from "../src/formats/checksums.js";
import { readNpz, writeNpz } from "../src/formats/npz.js";
import { chartDataset, designSkins, locate, runStudy, searchLinks, traceSite } from "../src/index.js";
import { loadDataset, loadLinks, loadLocator, loadPaths, loadSite } from "../src/node/index.js";
import { writeOutputs } from "../src/node/output-folder.js";
import { shardStore, storedPlan } from "../src/node/shard-store.js";
import { STUDY_OUTPUTS } from "../src/node/write.js";
import { coverageFiles } from "../src/report/data-files.js";
import { chartFolder, designFolder, searchFolder, studyFolder } from "../src/report/folders.js";
import { locationsCsv } from "../src/report/sample-files.js";
import { exportedFiles } from "../src/study/export.js";
import { mergingLedger } from "../src/study/ledger.js";
import { readingFor } from "../src/study/locate.js";
import { writePaths } from "../src/study/paths-file.js";
import { folderWith, skinchart } from "./support/project.js";

const STORED = "test/fixtures/stored";
const ONE_THREAD = { threads: 1 };
const text = (...path) => readFileSync(join(...path), "utf8");
const site = await loadSite(`${STORED}/scenario.yaml`);

function copy() {
  const folder = folderWith({});
  cpSync(STORED, folder, { recursive: true });
  return folder;
}

/** Every key at any depth, with the type of its value. Null stands in for any type. */
function keysOf(value, path = "") {
  if (value === null) return [];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, own]) => keysOf(own, `${path}/${Array.isArray(value) ? "*" : key}`));
}

describe("skinchart reads", () => {
  test("a scenario", () => {
    expect(site.document.settings).toMatchObject({ formatVersion: 1, seed: 7, chart: { method: "knn", anchors: 0.5 } });
    expect([site.stations[0].positionM, site.skins[0].codebook.length]).toEqual([[5, -20, 6], 2]);
  });

  test("a design with its phase map", async () => {
    const { columns, rows, codebook } = (await loadSite(`${STORED}/design/designed.yaml`)).skins[0];
    const topLeftDeg = Number.parseFloat(text(STORED, "design/skins/skin-1-phases.csv").split("\n")[1]);
    const { phasesRad } = codebook[0].pattern!;
    expect(phasesRad).toHaveLength(columns * rows);
    expect(Math.cos(phasesRad[rows - 1] - (topLeftDeg * Math.PI) / 180)).toBeCloseTo(1, 9);
  });

  test("a links file", async () => {
    const { document, skins, noisePowerDbm } = await loadLinks(`${STORED}/links.yaml`);
    expect([document.settings.formatVersion, skins.length, noisePowerDbm]).toEqual([1, 2, -92]);
  });

  test("paths", async () => {
    const [stored] = (await loadPaths(site, `${STORED}/trace/paths.npz`)).stations;
    const [traced] = (await traceSite(site, ONE_THREAD)).paths.stations;
    expect(stored.offsets).toEqual(traced.offsets);
    expect([...stored.gains]).toEqual(Array.from(traced.gains, (gain) => expect.closeTo(gain, 9)));
  });

  test("a locator", async () => {
    expect((await loadLocator("test/fixtures/locator-1.npz")).atlas.anchors.length).toBeGreaterThan(0);
  });

  test("a folder's record of its files", () => {
    const folder = join(copy(), "run");
    writeOutputs(folder, STUDY_OUTPUTS, new Map([["results.json", "new"]]));
    expect(readdirSync(folder).sort()).toEqual([".skinchart.json", "results.json"]);
  });

  test("shards, but merges only those of its own version", () => {
    const folder = copy();
    const { job, stage, names } = storedPlan(join(folder, "split"))!;
    const refused = [["merge"], ["run", "--shard", "1/1"]].map(
      (words) => skinchart(folder, ...words, "scenario.yaml", "--out", "split").stderr,
    );
    expect(refused).toEqual(Array(2).fill(expect.stringContaining("shards are from another version of skinchart")));
    const ledger = mergingLedger(shardStore(join(folder, "split"), job), String);
    return expect(ledger.all(stage, names, () => expect.unreachable())).resolves.toMatchObject(
      names.map(() => ({ summary: { objective: expect.any(Number) } })),
    );
  });
});

describe("a newer version is refused", () => {
  test.each([
    ["scenario.yaml", loadSite],
    ["links.yaml", loadLinks],
    ["design/designed.yaml", loadSite],
    ["design/skins/skin-1-phases.csv", (path) => loadSite(join(path, "../../designed.yaml"))],
    ["run/.skinchart.json", async (path) => writeOutputs(join(path, ".."), STUDY_OUTPUTS, new Map())],
    ["split/shards/plan.json", async (path) => storedPlan(join(path, "../.."))],
  ])("in %s", async (name, open) => {
    const path = join(copy(), name);
    writeFileSync(path, text(path).replace(/(version"?:? ?)1/i, "$12"));
    await expect(open(path)).rejects.toThrow("newer skinchart");
  });

  test("in a scenario, whatever keys it has", () => {
    const path = join(copy(), "scenario.yaml");
    writeFileSync(path, `${text(path).replace("formatVersion: 1", "formatVersion: 2")}\nfoliage: true\n`);
    return expect(loadSite(path)).rejects.toThrow("newer skinchart");
  });

  test("in paths and a locator", async () => {
    const arrays = { formatVersion: { data: Uint32Array.of(2), shape: [1] } };
    const path = join(folderWith({ "new.npz": writeNpz({ ...arrays, manifest: arrays.formatVersion }) }), "new.npz");
    await expect(loadPaths(site, path)).rejects.toThrow("Upgrade skinchart");
    await expect(loadLocator(path)).rejects.toThrow("Upgrade skinchart");
  });

  test("in a shard's result", () => {
    const out = join(copy(), "split");
    const body = serialize({ formatVersion: 2 });
    writeFileSync(join(out, "shards/1.unit"), Buffer.concat([body, Buffer.from(Uint32Array.of(crc32(body)).buffer)]));
    expect(() => mergingLedger(shardStore(out, storedPlan(out)!.job), String)).toThrow("newer skinchart");
  });
});

describe("today's output has the version and the keys of", () => {
  const today = {};
  const fileOf = (name) => today[name.split("/")[0]].get(name.slice(name.indexOf("/") + 1));

  beforeAll(async () => {
    const draw = async (figures) =>
      figures.map((figure) => ({ ...figure, svg: '<svg width="1"/>', png: new Uint8Array() }));
    const study = await runStudy(site, ONE_THREAD);
    const survey = await loadDataset(["examples/hall/survey.mat"]);
    const chart = await chartDataset(survey, { ...ONE_THREAD, method: "knn", anchors: 0.5 });
    const fresh = await loadDataset(["examples/hall/today.mat"], readingFor(chart.locator));
    const located = await locate(chart.locator, fresh, ONE_THREAD);
    const folder = copy();
    skinchart(folder, "run", "vary.yaml", "--out", "new", "--threads", "1");
    Object.assign(today, {
      run: await studyFolder(study, draw),
      trace: new Map<string, unknown>(coverageFiles(study.coverage)).set(
        "paths.npz",
        writePaths(site, study.coverage.paths),
      ),
      world: await studyFolder(await runStudy(await loadSite(`${STORED}/world.yaml`), ONE_THREAD), draw),
      design: await designFolder(await designSkins(site, ONE_THREAD), draw, String),
      search: await searchFolder(await searchLinks(await loadLinks(`${STORED}/links.yaml`), ONE_THREAD), draw),
      chart: await chartFolder(chart, draw),
      locate: new Map([["located.csv", locationsCsv(located)]]),
      export: exportedFiles(site),
      vary: { get: (name) => text(folder, "new", name) },
    });
  });

  test.each([
    ...["run", "world", "design", "chart", "search", "vary"].map((command) => `${command}/results.json`),
    "export/links.json",
    "run/points.geojson",
    "trace/coverage.geojson",
    "design/skins/sites.geojson",
  ])("%s", (name) => {
    const [stored, fresh] = [text(STORED, name), fileOf(name)].map((own) => JSON.parse(own));
    const keys = new Set(keysOf(fresh));
    expect([stored.formatVersion, fresh.formatVersion]).toEqual([1, 1]);
    expect([...new Set(keysOf(stored))].filter((key) => !keys.has(key))).toEqual([]);
  });

  test.each([
    "run/points.csv",
    "world/walks.csv",
    "chart/points.csv",
    "trace/coverage.csv",
    "locate/located.csv",
    "vary/sweep.csv",
  ])("%s", (name) => {
    const [stored, fresh] = [text(STORED, name), fileOf(name)].map((own) => own.split("\n")[0].split(","));
    expect(fresh).toEqual(expect.arrayContaining(stored));
  });

  test("trace/paths.npz", () => {
    const [stored, fresh] = [readFileSync(`${STORED}/trace/paths.npz`), fileOf("trace/paths.npz")];
    expect(Object.keys(unzipSync(fresh))).toEqual(expect.arrayContaining(Object.keys(unzipSync(stored))));
    expect([...readNpz({ name: "paths", bytes: fresh }).read("formatVersion", [1])]).toEqual([1]);
  });
});
