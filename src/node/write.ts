import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { writeCsv } from "../formats/csv.js";
import { InputError } from "../formats/input-error.js";
import { writeLocator } from "../locator/locator-file.js";
import type { Locator } from "../locator/locator.js";
import { withPool } from "../parallel/pool.js";
import { chartFigures } from "../report/chart-figures.js";
import { chartPage } from "../report/chart-page.js";
import { coverageFiles, pointFiles, pointTable, walkFiles } from "../report/data-files.js";
import { type DrawnFigure, type Figure, STUDY_FIGURES } from "../report/figure.js";
import { studyFigures } from "../report/figures.js";
import { linkFigures, linksPage } from "../report/links-page.js";
import { coverageFigure } from "../report/map-figures.js";
import { reportPage } from "../report/page.js";
import { locationsCsv, samplesCsv } from "../report/sample-files.js";
import type { ChartStudy } from "../study/chart-results.js";
import { exportedFiles } from "../study/export.js";
import type { Locations } from "../study/locate.js";
import { writePaths } from "../study/paths-file.js";
import { type Counter, Stages, type WorkOptions } from "../study/progress.js";
import type { Results, Study } from "../study/results.js";
import type { LinkResults, LinkStudy } from "../study/search-links.js";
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

export function drawAll(
  figures: readonly Figure[],
  threads: number | undefined,
  counter: Counter,
): Promise<DrawnFigure[]> {
  const source = {
    script: `${import.meta.dirname}/draw-worker.js`,
    loadTasks: async () => (await import("./draw.js")).drawTasks,
  };
  return withPool(source, threads, (pool) =>
    Promise.all(figures.map((figure) => counter.track(pool.run("draw", figure)))),
  );
}

export function figureFiles(figures: readonly DrawnFigure[], prefix: string): [string, string | Uint8Array][] {
  return figures.flatMap(({ name, svg, png }): [string, string | Uint8Array][] => [
    [`${prefix}${name}.svg`, svg],
    [`${prefix}${name}.png`, png],
  ]);
}

/** What goes into a study folder. */
interface Folder<Results> {
  readonly results: Results;
  readonly locator: Locator;
  readonly figures: readonly Figure[];
  readonly tables: Iterable<readonly [string, string | Uint8Array]>;
  readonly page: (results: Results, figures: readonly DrawnFigure[]) => string;
}

export async function writeFolder<Results extends { readonly timingsS: object }>(
  folder: string,
  kind: OutputKind,
  content: Folder<Results>,
  { threads, onProgress }: WorkOptions,
): Promise<void> {
  const stages = new Stages(onProgress);
  const figures = await stages.run("report", (counter) => drawAll(content.figures, threads, counter));
  const results = { ...content.results, timingsS: { ...content.results.timingsS, ...stages.timingsS } };
  const files = new Map([
    ...figureFiles(figures, "figures/"),
    ...content.tables,
    ["locator.npz", writeLocator(content.locator)],
    ["report.html", content.page(results, figures)],
    ["results.json", `${JSON.stringify(results, undefined, 2)}\n`],
  ]);
  writeOutputs(folder, kind, files);
}

/** Writes a study folder: report.html, figures/, points.csv, locator.npz and results.json. */
export function writeStudy(study: Study, folder: string, options: WorkOptions = {}): Promise<void> {
  const page: Folder<Results>["page"] = (results, figures) => reportPage({ ...study, results }, figures);
  return writeFolder(
    folder,
    STUDY_OUTPUTS,
    { ...study, figures: studyFigures(study), tables: [...pointFiles(study), ...walkFiles(study)], page },
    options,
  );
}

/** The same, for a chart of a user's own channels. */
export function writeChart(study: ChartStudy, folder: string, options: WorkOptions = {}): Promise<void> {
  const tables: [string, string][] = [["points.csv", samplesCsv(study)]];
  return writeFolder(
    folder,
    CHART_OUTPUTS,
    { ...study, figures: chartFigures(study), tables, page: chartPage },
    options,
  );
}

/** The same, for a search on a user's own links. */
export function writeSearch(study: LinkStudy, folder: string, options: WorkOptions = {}): Promise<void> {
  const { header, rows } = pointTable(study);
  const tables: [string, string][] = [["points.csv", writeCsv(header, rows)]];
  const page: Folder<LinkResults>["page"] = (results, figures) => linksPage({ ...study, results }, figures);
  return writeFolder(folder, SEARCH_OUTPUTS, { ...study, figures: linkFigures(study), tables, page }, options);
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
