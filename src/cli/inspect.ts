import { contentsOf, type FileContents } from "../dataset/contents.js";
import { openDataset } from "../dataset/open.js";
import type { DataOptions } from "../dataset/options.js";
import { InputError } from "../formats/input-error.js";
import { findSource, sourceAt } from "../node/datasets.js";
import { tableText, wrapped } from "./terminal.js";

function contentsText({ file, summary, rows }: FileContents): string {
  const table = tableText({ header: ["Variable", "Type", "Shape", "Values"], rows, textColumns: 4 });
  const lines = rows.length > 0 ? table.split("\n").map((line) => `  ${line.trimEnd()}`) : [];
  // A file may name its variables with the terminal's control codes.
  return [`${file}: ${summary}`, ...lines].map((line) => line.replaceAll(/\p{Cc}/gu, "?")).join("\n");
}

/** Needing a flag is an answer, but a file of which nothing can be listed is a failure. */
export async function inspect(paths: readonly string[], options: DataOptions): Promise<void> {
  const sources = paths.map(sourceAt);
  const contents = await contentsOf(sources);
  let verdict: readonly string[];
  try {
    verdict = ["How chart reads it:", ...(await openDataset(sources, options, findSource)).reading];
  } catch (error) {
    if (!(error instanceof InputError) || contents.every(({ rows }) => rows.length === 0)) throw error;
    verdict = ["Why chart cannot read it yet:", error.message];
  }
  console.log(`${contents.map(contentsText).join("\n")}\n\n${wrapped(verdict)}`);
}
