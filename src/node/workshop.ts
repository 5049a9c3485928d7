import { type PrintedSkin, workshopOf } from "../report/workshop.js";
import type { Process } from "../skin/build.js";
import { Stages, type WorkOptions } from "../study/progress.js";
import type { Site } from "../study/site.js";
import { drawAll } from "./write.js";

/** The files under skins/, by their names in a study folder. */
export async function workshopFiles(
  site: Site,
  skins: readonly PrintedSkin[],
  process: Process,
  { threads, onProgress }: WorkOptions = {},
): Promise<Map<string, string | Uint8Array>> {
  const { figures, filesWith } = workshopOf(site, skins, process);
  return filesWith(await new Stages(onProgress).run("report", (counter) => drawAll(figures, threads, counter)));
}
