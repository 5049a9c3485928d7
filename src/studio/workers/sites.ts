// What both kinds of worker start from.
import studyWorker from "../../study/worker.js?worker&url";
import { Memo } from "../../study/memo.js";
import { parseScenario } from "../../study/scenario.js";
import { rebuildSite, type Site } from "../../study/site.js";
import { useWorkerScript } from "../../study/tasks.js";
import { type Project, readerOf } from "../project/project.js";

useWorkerScript(studyWorker);

/** More threads would each cost memory, and gain little. */
export const THREADS = Math.min(8, navigator.hardwareConcurrency);

const memo = new Memo();

export async function siteOf({ name, text, files, filesId }: Project): Promise<Site> {
  const readFile = await memo.get("reader", [], filesId, () => readerOf(files));
  return memo.get("site", [readFile], [name, text], () => rebuildSite(parseScenario({ name, text }), readFile, memo));
}
