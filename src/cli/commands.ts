import { join } from "node:path";
import { loadSite } from "../node/load.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { STUDY_OUTPUTS, TRACE_OUTPUTS, writeCoverage, writeExport, writeStudy } from "../node/write.js";
import { answerOf, NO_DIFFRACTION, sceneNotes } from "../report/answer.js";
import { coverageTable, summaryTable } from "../report/tables.js";
import { checkFeasible } from "../study/feasibility.js";
import { countPoints, runStudy } from "../study/run.js";
import { traceSite } from "../study/trace.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

export interface CommandOptions {
  readonly out: string;
  readonly threads: number;
  readonly seed?: number;
  readonly quiet?: boolean;
}

export async function run(scenarioPath: string, { out, threads, seed, quiet }: CommandOptions): Promise<void> {
  const site = await loadSite(scenarioPath);
  checkFeasible(site);
  checkOutputFolder(out, STUDY_OUTPUTS);
  const { results } = await withProgress(!quiet, async (onProgress) => {
    const study = await runStudy(site, { threads, seed, onProgress });
    await writeStudy(study, out, { threads, onProgress });
    return study;
  });
  const { headline, evidence, caveats } = answerOf(results);
  const notes = sceneNotes(results.map, results.points, results.scenario.users.courtyards);
  const blocks = [wrapped([headline, evidence[0]]), tableText(summaryTable(results)), wrapped([...notes, ...caveats])];
  console.log([...blocks, `Report: ${join(out, "report.html")}`].join("\n\n"));
}

export async function trace(scenarioPath: string, { out, threads, quiet }: CommandOptions): Promise<void> {
  const site = await loadSite(scenarioPath);
  checkOutputFolder(out, TRACE_OUTPUTS);
  const coverage = await withProgress(!quiet, async (onProgress) => {
    const traced = await traceSite(site, { threads, onProgress });
    await writeCoverage(traced, out, { onProgress });
    return traced;
  });
  const notes = sceneNotes(site.city.summary, countPoints(coverage), site.document.settings.users.courtyards);
  const blocks = [tableText(coverageTable(coverage)), wrapped([...notes, NO_DIFFRACTION])];
  console.log([...blocks, `Coverage map: ${join(out, "coverage.png")}`].join("\n\n"));
}

export async function exportScene(scenarioPath: string, { out }: Pick<CommandOptions, "out">): Promise<void> {
  writeExport(await loadSite(scenarioPath), out);
  console.log(`Scene: ${join(out, "scene.xml")}\nLinks: ${join(out, "links.json")}`);
}
