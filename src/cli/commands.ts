import { join } from "node:path";
import { diskCache } from "../node/disk-cache.js";
import { loadPaths, loadSite } from "../node/load.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { STUDY_OUTPUTS, TRACE_OUTPUTS, writeCoverage, writeExport, writeStarter, writeStudy } from "../node/write.js";
import { answerOf, mapNotes, NO_DIFFRACTION, pointNotes } from "../report/answer.js";
import { coverageTable, summaryTable } from "../report/tables.js";
import { useSections } from "../report/use-sections.js";
import { counted, percent } from "../report/words.js";
import { checkFeasible } from "../study/feasibility.js";
import { runStudy } from "../study/run.js";
import { countPoints, traceSite } from "../study/trace.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

export interface CommandOptions {
  readonly out: string;
  readonly threads: number;
  readonly seed?: number;
  readonly quiet?: boolean;
  readonly cache: boolean;
  readonly paths?: string;
  readonly centre?: readonly [number, number];
  readonly size?: number;
}

export async function run(
  scenarioPath: string,
  { out, threads, seed, quiet, cache, paths: pathsFile }: CommandOptions,
): Promise<void> {
  const site = await loadSite(scenarioPath);
  checkFeasible(site, pathsFile !== undefined);
  const paths = pathsFile === undefined ? undefined : await loadPaths(site, pathsFile);
  checkOutputFolder(out, STUDY_OUTPUTS);
  const { results } = await withProgress(!quiet, async (onProgress) => {
    const study = await runStudy(site, { threads, seed, onProgress, paths, cache: cache ? diskCache() : undefined });
    await writeStudy(study, out, { threads, onProgress });
    return study;
  });
  const { headline, realistic, evidence, caveats } = answerOf(results);
  const notes = [...mapNotes(results.map), ...pointNotes(results.points, results.scenario)];
  const blocks = [
    wrapped([headline, ...(realistic ? [realistic] : []), evidence[0]]),
    tableText(summaryTable(results)),
    ...useSections(results).map(({ table }) => tableText(table)),
    wrapped([...notes, ...caveats]),
  ];
  console.log([...blocks, `Report: ${join(out, "report.html")}`].join("\n\n"));
}

export async function trace(scenarioPath: string, { out, threads, quiet, cache }: CommandOptions): Promise<void> {
  const site = await loadSite(scenarioPath);
  checkOutputFolder(out, TRACE_OUTPUTS);
  const coverage = await withProgress(!quiet, async (onProgress) => {
    const traced = await traceSite(site, { threads, onProgress, cache: cache ? diskCache() : undefined });
    await writeCoverage(traced, out, { onProgress });
    return traced;
  });
  const { settings } = site.document;
  const notes = [...mapNotes(site.surroundings.summary), ...pointNotes(countPoints(coverage), settings)];
  const blocks = [
    tableText(coverageTable(coverage)),
    wrapped(settings.propagation.diffraction ? notes : [...notes, NO_DIFFRACTION]),
  ];
  console.log([...blocks, `Coverage map: ${join(out, "coverage.png")}`].join("\n\n"));
}

export async function exportScene(scenarioPath: string, { out }: Pick<CommandOptions, "out">): Promise<void> {
  writeExport(await loadSite(scenarioPath), out);
  console.log(`Scene: ${join(out, "scene.xml")}\nLinks: ${join(out, "links.json")}`);
}

export async function init(mapPath: string, { out, threads, quiet, centre, size }: CommandOptions): Promise<void> {
  const { summary, station, reachedShare, skins } = await withProgress(!quiet, (onProgress) =>
    writeStarter(mapPath, out, { threads, centre, sizeM: size, onProgress }),
  );
  const layout = `The station at [${station.positionM.join(", ")}] reaches ${percent(reachedShare)} of the block's streets, and sees the walls of ${counted(skins.length, "skin")}.`;
  console.log(`${wrapped([...mapNotes(summary), layout])}\n\nNext: skinchart run ${out} --out study`);
}
