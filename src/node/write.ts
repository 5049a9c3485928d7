import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { InputError } from "../formats/input-error.js";
import { coverageFiles } from "../report/data-files.js";
import { STUDY_FIGURES } from "../report/figure.js";
import { chartFolder, type Draw, drawerOn, figureFiles, searchFolder, studyFolder } from "../report/folders.js";
import { coverageFigure } from "../report/map-figures.js";
import { locationsCsv } from "../report/sample-files.js";
import type { ChartStudy } from "../study/chart-results.js";
import { exportedFiles } from "../study/export.js";
import type { Locations } from "../study/locate.js";
import { writePaths } from "../study/paths-file.js";
import type { WorkOptions } from "../study/progress.js";
import type { Study } from "../study/results.js";
import type { LinkStudy } from "../study/search-links.js";
import type { Site } from "../study/site.js";
import { starterYaml } from "../study/starter-yaml.js";
import { chooseStarter, type Starter, type StarterOptions } from "../study/starter.js";
import type { Coverage } from "../study/trace.js";
import { filesIn, openFile } from "./load.js";
import { type OutputKind, writeOutputs } from "./output-folder.js";
import { writeWhole, writingTo } from "./whole-file.js";

export const STUDY_OUTPUTS: OutputKind = {
  command: "run",
  names: [
    "report.html",
    "results.json",
    "points.csv",
    "points.geojson",
    "locator.npz",
    "walks.csv",
    ...STUDY_FIGURES.flatMap((name) => [`figures/${name}.svg`, `figures/${name}.png`]),
  ],
};

export const CHART_OUTPUTS: OutputKind = { ...STUDY_OUTPUTS, command: "chart" };

export const SEARCH_OUTPUTS: OutputKind = { ...STUDY_OUTPUTS, command: "search" };

export const TRACE_OUTPUTS: OutputKind = {
  command: "trace",
  names: ["coverage.csv", "coverage.geojson", "paths.npz", "coverage.svg", "coverage.png"],
};

export function drawer({ threads, onProgress }: WorkOptions): Draw {
  const source = {
    script: `${import.meta.dirname}/draw-worker.js`,
    loadTasks: async () => (await import("./draw.js")).drawTasks,
  };
  return drawerOn(source, { threads, onProgress });
}

/** Writes a study folder: report.html, figures/, points.csv, locator.npz and results.json. */
export async function writeStudy(study: Study, folder: string, options: WorkOptions = {}): Promise<void> {
  writeOutputs(folder, STUDY_OUTPUTS, await studyFolder(study, drawer(options)));
}

/** The same, for a chart of a user's own channels. */
export async function writeChart(study: ChartStudy, folder: string, options: WorkOptions = {}): Promise<void> {
  writeOutputs(folder, CHART_OUTPUTS, await chartFolder(study, drawer(options)));
}

/** The same, for a search on a user's own links. */
export async function writeSearch(study: LinkStudy, folder: string, options: WorkOptions = {}): Promise<void> {
  writeOutputs(folder, SEARCH_OUTPUTS, await searchFolder(study, drawer(options)));
}

/** The folder and the one name that `writeLocations` takes for a path. */
export function locationsOutput(path: string): [folder: string, kind: OutputKind] {
  return [dirname(path), { command: `locate --out ${basename(path)}`, names: [basename(path)] }];
}

/** Writes a CSV file with a row for each sample. It replaces only a file that it wrote itself. */
export function writeLocations(locations: Locations, path: string): void {
  writeOutputs(...locationsOutput(path), new Map([[basename(path), locationsCsv(locations)]]));
}

/** Writes coverage.csv, paths.npz and the coverage map. */
export async function writeCoverage(
  coverage: Coverage,
  folder: string,
  { onProgress }: WorkOptions = {},
): Promise<void> {
  const figures = await drawer({ threads: 1, onProgress })([coverageFigure(coverage)]);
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
  writeOutputs(folder, { command: "export", names: [...files.keys()], numbered: /^meshes\/\d+\.ply$/ }, files);
}

function checkAbsent(path: string): void {
  if (writingTo(dirname(path), () => lstatSync(path, { throwIfNoEntry: false })))
    throw new InputError({ file: path }, "this file exists already. Remove it, or choose another name.");
}

/** Writes a commented scenario for a map. It never replaces a file. */
export async function writeStarter(
  mapPath: string,
  scenarioPath: string,
  options: StarterOptions = {},
): Promise<Starter> {
  checkAbsent(scenarioPath);
  const starter = await chooseStarter(await openFile(mapPath, "the map"), filesIn(dirname(mapPath)), options);
  const folder = dirname(scenarioPath);
  writingTo(folder, () => mkdirSync(folder, { recursive: true }));
  const fromScenario = (path: string): string =>
    relative(realpathSync(folder), realpathSync(path)).replaceAll(sep, "/");
  const schemaPath = join(import.meta.dirname, "../../scenario.schema.json");
  const yaml = starterYaml(starter, fromScenario(mapPath), fromScenario(schemaPath));
  checkAbsent(scenarioPath);
  writingTo(folder, () => writeWhole(scenarioPath, yaml, { flush: true }));
  return starter;
}
