import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { InputError } from "../formats/input-error.js";
import { writeLocator } from "../locator/locator-file.js";
import { withPool } from "../parallel/pool.js";
import { coverageFiles, pointFiles } from "../report/data-files.js";
import { type DrawnFigure, type Figure, STUDY_FIGURES } from "../report/figure.js";
import { studyFigures } from "../report/figures.js";
import { coverageFigure } from "../report/map-figures.js";
import { reportPage } from "../report/page.js";
import { exportedFiles } from "../study/export.js";
import { writePaths } from "../study/paths-file.js";
import { type Counter, Stages, type WorkOptions } from "../study/progress.js";
import type { Study } from "../study/results.js";
import type { Site } from "../study/site.js";
import { starterYaml } from "../study/starter-yaml.js";
import { chooseStarter, type Starter, type StarterOptions } from "../study/starter.js";
import type { Coverage } from "../study/trace.js";
import { filesIn, openFile } from "./load.js";
import { type OutputKind, writeOutputs } from "./output-folder.js";

export const STUDY_OUTPUTS: OutputKind = {
  command: "run",
  names: [
    "report.html",
    "results.json",
    "points.csv",
    "points.geojson",
    "locator.npz",
    ...STUDY_FIGURES.flatMap((name) => [`figures/${name}.svg`, `figures/${name}.png`]),
  ],
};

export const TRACE_OUTPUTS: OutputKind = {
  command: "trace",
  names: ["coverage.csv", "coverage.geojson", "paths.npz", "coverage.svg", "coverage.png"],
};

function drawAll(figures: readonly Figure[], threads: number | undefined, counter: Counter): Promise<DrawnFigure[]> {
  const source = {
    script: `${import.meta.dirname}/draw-worker.js`,
    loadTasks: async () => (await import("./draw.js")).drawTasks,
  };
  return withPool(source, threads, (pool) =>
    Promise.all(figures.map((figure) => counter.track(pool.run("draw", figure)))),
  );
}

function figureFiles(figures: readonly DrawnFigure[], prefix: string): [string, string | Uint8Array][] {
  return figures.flatMap(({ name, svg, png }): [string, string | Uint8Array][] => [
    [`${prefix}${name}.svg`, svg],
    [`${prefix}${name}.png`, png],
  ]);
}

/** Writes a study folder: report.html, figures/, points.csv and results.json. */
export async function writeStudy(
  study: Study,
  folder: string,
  { threads, onProgress }: WorkOptions = {},
): Promise<void> {
  const stages = new Stages(onProgress);
  const figures = await stages.run("report", (counter) => drawAll(studyFigures(study), threads, counter));
  const results = { ...study.results, timingsS: { ...study.results.timingsS, ...stages.timingsS } };
  const files = new Map([
    ...figureFiles(figures, "figures/"),
    ...pointFiles(study),
    ["locator.npz", writeLocator(study.locator)],
    ["report.html", reportPage({ ...study, results }, figures)],
    ["results.json", `${JSON.stringify(results, undefined, 2)}\n`],
  ]);
  writeOutputs(folder, STUDY_OUTPUTS, files);
}

/** Writes coverage.csv, paths.npz and the coverage map. */
export async function writeCoverage(
  coverage: Coverage,
  folder: string,
  { onProgress }: WorkOptions = {},
): Promise<void> {
  const figures = await new Stages(onProgress).run("report", (counter) =>
    drawAll([coverageFigure(coverage)], 1, counter),
  );
  const files = new Map([
    ...figureFiles(figures, ""),
    ["paths.npz", writePaths(coverage.site, coverage.paths)],
    ...coverageFiles(coverage),
  ]);
  writeOutputs(folder, TRACE_OUTPUTS, files);
}

/** Writes scene.xml, meshes/ and links.json, which bridge/trace_sionna.py takes. */
export function writeExport(site: Site, folder: string): void {
  const files = exportedFiles(site);
  writeOutputs(folder, { command: "export", names: [...files.keys()] }, files);
}

/** Writes a commented scenario for a map. It never replaces a file. */
export async function writeStarter(
  mapPath: string,
  scenarioPath: string,
  options: StarterOptions = {},
): Promise<Starter> {
  if (existsSync(scenarioPath))
    throw new InputError({ file: scenarioPath }, "this file exists already. Remove it, or choose another name.");
  const starter = await chooseStarter(await openFile(mapPath, "the map"), filesIn(dirname(mapPath)), options);
  mkdirSync(dirname(scenarioPath), { recursive: true });
  const fromScenario = (path: string): string =>
    relative(realpathSync(dirname(scenarioPath)), realpathSync(path)).replaceAll(sep, "/");
  const schemaPath = join(import.meta.dirname, "../../scenario.schema.json");
  writeFileSync(scenarioPath, starterYaml(starter, fromScenario(mapPath), fromScenario(schemaPath)), { flag: "wx" });
  return starter;
}
