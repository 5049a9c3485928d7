import { SingleBar } from "cli-progress";
import { Help } from "commander";
import type { Table } from "../report/tables.js";
import { STAGE_LABELS } from "../report/words.js";
import type { Progress, Stage } from "../study/progress.js";

/** Shows a bar for each stage on standard error. In a log file, that is a line every ten seconds. */
export async function withProgress<Result>(
  shown: boolean,
  work: (onProgress?: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  if (!shown) return work();
  let current: { stage: Stage; bar: SingleBar } | undefined;
  try {
    return await work(({ stage, done, total }) => {
      if (current?.stage !== stage) {
        current?.bar.stop();
        current = { stage, bar: progressBar(STAGE_LABELS[stage]) };
        current.bar.start(total, done);
      }
      current.bar.setTotal(total);
      current.bar.update(done);
    });
  } finally {
    current?.bar.stop();
    console.error();
  }
}

function progressBar(label: string): SingleBar {
  return new SingleBar({
    format: `${label.padEnd(20)} {bar} {value}/{total}  {duration}s`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
}

export function wrapped(sentences: readonly string[]): string {
  return sentences
    .map((sentence) => new Help().boxWrap(sentence, Math.min(100, process.stdout.columns || 100)))
    .join("\n");
}

export function tableText({ header, rows, textColumns }: Table): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return [header, ...rows].map((row) => row.map(pad).join("  ")).join("\n");
}
