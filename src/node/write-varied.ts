import { range } from "d3-array";
import { figureFiles } from "../report/folders.js";
import { variedCsv, variedFigure, variedPage } from "../report/varied.js";
import { LIMITS } from "../study/limits.js";
import type { VariedResults } from "../study/variant-results.js";
import { type OutputKind, writeOutputs } from "./output-folder.js";
import { drawer } from "./write.js";

function combinationFile(index: number): string {
  return `combinations/${index + 1}.json`;
}

function jsonText(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

export function variedOutputs(command: string): OutputKind {
  const names = ["report.html", "results.json", "sweep.csv", "figures/sweep.svg", "figures/sweep.png"];
  return { command: `${command} with vary`, names: [...names, ...range(LIMITS.variants).map(combinationFile)] };
}

/** `each` holds every combination's own results. */
export async function writeVaried(results: VariedResults, each: readonly object[], folder: string): Promise<void> {
  const figures = await drawer({ threads: 1 })([variedFigure(results)]);
  const files = new Map([
    ...each.map((own, index): [string, string] => [combinationFile(index), jsonText(own)]),
    ...figureFiles(figures, "figures/"),
    ["sweep.csv", variedCsv(results)],
    ["report.html", variedPage(results, figures)],
    ["results.json", jsonText(results)],
  ]);
  writeOutputs(folder, variedOutputs(results.command), files);
}
