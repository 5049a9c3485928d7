import { withPool } from "../parallel/pool.js";
import { coverageCsv, pointsCsv } from "../report/data-files.js";
import { type DrawnFigure, type Figure, STUDY_FIGURES } from "../report/figure.js";
import { studyFigures } from "../report/figures.js";
import { coverageFigure } from "../report/map-figures.js";
import { reportPage } from "../report/page.js";
import { exportedFiles } from "../study/export.js";
import { pathsNpz } from "../study/paths-file.js";
import { Stages, type Track, type WorkOptions } from "../study/progress.js";
import type { Study } from "../study/results.js";
import type { Site } from "../study/site.js";
import type { Coverage } from "../study/trace.js";
import { type OutputKind, writeOutputs } from "./output-folder.js";

export const STUDY_OUTPUTS: OutputKind = {
  command: "run",
  names: [
    "report.html",
    "results.json",
    "points.csv",
    ...STUDY_FIGURES.flatMap((name) => [`figures/${name}.svg`, `figures/${name}.png`]),
  ],
};

export const TRACE_OUTPUTS: OutputKind = {
  command: "trace",
  names: ["coverage.csv", "paths.npz", "coverage.svg", "coverage.png"],
};

function drawAll(figures: readonly Figure[], threads: number | undefined, track: Track): Promise<DrawnFigure[]> {
  const source = {
    script: `${import.meta.dirname}/draw-worker.js`,
    loadTasks: async () => (await import("./draw.js")).drawTasks,
  };
  return withPool(source, figures.length > 1 ? threads : 1, (pool) =>
    Promise.all(figures.map((figure) => track(pool.run("draw", figure)))),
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
  const figures = await stages.run("report", (track) => drawAll(studyFigures(study), threads, track));
  const results = { ...study.results, timingsS: { ...study.results.timingsS, ...stages.timingsS } };
  const files = new Map([
    ...figureFiles(figures, "figures/"),
    ["points.csv", pointsCsv(study)],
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
  const figures = await new Stages(onProgress).run("report", (track) => drawAll([coverageFigure(coverage)], 1, track));
  const files = new Map([
    ...figureFiles(figures, ""),
    ["paths.npz", pathsNpz(coverage)],
    ["coverage.csv", coverageCsv(coverage)],
  ]);
  writeOutputs(folder, TRACE_OUTPUTS, files);
}

/** Writes scene.xml, meshes/ and links.json, which bridge/trace_sionna.py takes. */
export function writeExport(site: Site, folder: string): void {
  const files = exportedFiles(site);
  writeOutputs(folder, { command: "export", names: [...files.keys()] }, files);
}
