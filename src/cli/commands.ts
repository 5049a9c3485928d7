import { join } from "node:path";
import { diskCache } from "../node/disk-cache.js";
import { loadSite } from "../node/load.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { TRACE_OUTPUTS, writeCoverage, writeExport, writeStarter } from "../node/write.js";
import { mapNotes, NO_DIFFRACTION, pointNotes } from "../report/answer.js";
import { coverageTable } from "../report/tables.js";
import { counted, percent } from "../report/words.js";
import { countPoints, traceSite } from "../study/trace.js";
import { runJob } from "./job-runner.js";
import type { JobOptions } from "./job-work.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

export interface CommandOptions extends JobOptions {
  readonly centre?: readonly [number, number];
  readonly size?: number;
  readonly up?: "y" | "z";
}

export function run(scenarioPath: string, options: CommandOptions): Promise<void> {
  return runJob("run", scenarioPath, options);
}

export function design(scenarioPath: string, options: CommandOptions): Promise<void> {
  return runJob("design", scenarioPath, options);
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

export async function init(mapPath: string, { out, threads, quiet, centre, size, up }: CommandOptions): Promise<void> {
  const { summary, station, reachedShare, skins } = await withProgress(!quiet, (onProgress) =>
    writeStarter(mapPath, out, { threads, centre, sizeM: size, up, onProgress }),
  );
  const layout = `The station at [${station.positionM.join(", ")}] reaches ${percent(reachedShare)} of the block's streets, and sees the walls of ${counted(skins.length, "skin")}.`;
  console.log(`${wrapped([...mapNotes(summary), layout])}\n\nNext: skinchart run ${out} --out study`);
}
