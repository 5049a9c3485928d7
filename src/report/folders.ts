// What goes into each kind of study folder, by name.
import { stringify } from "yaml";
import { writeCsv } from "../formats/csv.js";
import { writeLocator } from "../locator/locator-file.js";
import type { Locator } from "../locator/locator.js";
import { type TaskSource, withPool } from "../parallel/pool.js";
import { printed } from "../skin/build.js";
import { phasesOf, type Profile } from "../skin/profile.js";
import type { ChartStudy } from "../study/chart-results.js";
import type { DesignStudy } from "../study/design-results.js";
import { withFilesMoved } from "../study/file-keys.js";
import { Stages, type WorkOptions } from "../study/progress.js";
import type { Study } from "../study/results.js";
import type { LinkStudy } from "../study/search-links.js";
import type { Site } from "../study/site.js";
import { chartFigures } from "./chart-figures.js";
import { chartPage } from "./chart-page.js";
import { pointFiles, pointTable, walkFiles } from "./data-files.js";
import { ladderFigure, reachFigure } from "./design-figures.js";
import { designSections } from "./design-sections.js";
import type { DrawTasks } from "./draw.js";
import type { DrawnFigure, Figure } from "./figure.js";
import { studyFigures } from "./figures.js";
import { linkFigures, linksPage } from "./links-page.js";
import { reportPage } from "./page.js";
import { samplesCsv } from "./sample-files.js";
import { workshopOf } from "./workshop.js";

export type Files = Map<string, string | Uint8Array>;

export type Draw = (figures: readonly Figure[]) => Promise<DrawnFigure[]>;

/** Draws on workers whose script serves `drawTasksWith`. */
export function drawerOn(source: TaskSource<DrawTasks>, { threads, onProgress }: WorkOptions): Draw {
  return (figures) =>
    new Stages(onProgress).run("report", (counter) =>
      withPool(source, threads, (pool) =>
        Promise.all(figures.map((figure) => counter.track(pool.run("draw", figure)))),
      ),
    );
}

export function figureFiles(figures: readonly DrawnFigure[], prefix: string): [string, string | Uint8Array][] {
  return figures.flatMap(({ name, svg, png }): [string, string | Uint8Array][] => [
    [`${prefix}${name}.svg`, svg],
    [`${prefix}${name}.png`, png],
  ]);
}

async function folderOf<Results extends { readonly timingsS: object }>(
  study: { readonly results: Results; readonly locator: Locator },
  drawing: Promise<DrawnFigure[]>,
  tables: () => Iterable<readonly [string, string | Uint8Array]>,
  page: (results: Results, figures: readonly DrawnFigure[]) => string,
): Promise<Files> {
  const startMs = performance.now();
  const figures = await drawing;
  const report = (performance.now() - startMs) / 1000;
  const results = { ...study.results, timingsS: { ...study.results.timingsS, report } };
  return new Map([
    ...figureFiles(figures, "figures/"),
    ...tables(),
    ["locator.npz", writeLocator(study.locator)],
    ["report.html", page(results, figures)],
    ["results.json", `${JSON.stringify(results, undefined, 2)}\n`],
  ]);
}

export function studyFolder(study: Study, draw: Draw): Promise<Files> {
  return folderOf(
    study,
    draw(studyFigures(study)),
    () => [...pointFiles(study), ...walkFiles(study)],
    (results, figures) => reportPage({ ...study, results }, figures),
  );
}

export function chartFolder(study: ChartStudy, draw: Draw): Promise<Files> {
  return folderOf(study, draw(chartFigures(study)), () => [["points.csv", samplesCsv(study)]], chartPage);
}

export function searchFolder(study: LinkStudy, draw: Draw): Promise<Files> {
  const { header, rows } = pointTable(study);
  return folderOf(
    study,
    draw(linkFigures(study)),
    () => [["points.csv", writeCsv(header, rows)]],
    (results, figures) => linksPage({ ...study, results }, figures),
  );
}

/** The files under skins/, with a profile for each of the site's skins. */
export async function workshopFolder(site: Site, profiles: readonly Profile[], draw: Draw): Promise<Files> {
  const skins = site.skins.map((panel, i) => ({ panel, print: printed(phasesOf(panel, profiles[i]), site.process) }));
  const { figures, filesWith } = workshopOf(site, skins, site.process);
  return filesWith(await draw(figures));
}

/** `moved` gives the path from the folder to a file that the scenario named. */
export async function designFolder(study: DesignStudy, draw: Draw, moved: (path: string) => string): Promise<Files> {
  const { site } = study.coverage;
  const workshop = await workshopFolder(
    site,
    site.skins.map(({ codebook }) => codebook[0]),
    draw,
  );
  const { formatVersion, skins, ...others } = site.document.settings;
  const scenario = { formatVersion, skins, ...withFilesMoved(others, moved) };
  const yaml = `# The design, with every default filled in. skinchart run gives its figures again.\n${stringify(scenario)}`;
  return folderOf(
    study,
    draw([...studyFigures(study), ladderFigure(study.results), reachFigure(study)]),
    () => [...pointFiles(study), ...walkFiles(study), ...workshop, ["designed.yaml", yaml]],
    (results, figures) => reportPage({ ...study, results }, figures, designSections(results, figures)),
  );
}
