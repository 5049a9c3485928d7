// The command for a user's own links.
import { join } from "node:path";
import { loadLinks } from "../node/datasets.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { SEARCH_OUTPUTS, writeSearch } from "../node/write.js";
import { answerOf } from "../report/answer.js";
import { rampTable } from "../report/links-page.js";
import { summaryTable } from "../report/tables.js";
import { searchLinks } from "../study/search-links.js";
import type { CommandOptions } from "./commands.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

export async function search(path: string, { out, threads, seed, quiet }: CommandOptions): Promise<void> {
  const links = await loadLinks(path);
  console.log(`${wrapped(links.reading)}\n`);
  checkOutputFolder(out, SEARCH_OUTPUTS);
  const { results } = await withProgress(!quiet, async (onProgress) => {
    const study = await searchLinks(links, { threads, seed, onProgress });
    await writeSearch(study, out, { threads, onProgress });
    return study;
  });
  const { headline, realistic, evidence, caveats } = answerOf(results);
  const blocks = [
    wrapped([headline, ...(realistic ? [realistic] : []), evidence[0]]),
    tableText(summaryTable(results)),
    tableText(rampTable(results)),
    wrapped(caveats),
  ];
  console.log([...blocks, `Report: ${join(out, "report.html")}`].join("\n\n"));
}
