// The commands for a user's own channels.
import { join } from "node:path";
import type { DataOptions } from "../dataset/options.js";
import { loadDataset } from "../node/datasets.js";
import { loadLocator } from "../node/load.js";
import { checkOutputFolder } from "../node/output-folder.js";
import { CHART_OUTPUTS, locationsOutput, writeChart, writeLocations } from "../node/write.js";
import { chartAnswerOf, chartTable } from "../report/chart-answer.js";
import { locateNotes } from "../report/locate-answer.js";
import { chartDataset } from "../study/chart-dataset.js";
import type { ChartOptions } from "../study/chart-options.js";
import { locate as locateSamples, readingFor } from "../study/locate.js";
import type { CommandOptions } from "./commands.js";
import { dataOptionsOf } from "./data-options.js";
import { tableText, withProgress, wrapped } from "./terminal.js";

type Flags = Pick<CommandOptions, "out" | "threads" | "quiet"> & DataOptions & ChartOptions & { dropout?: number };

export async function chart(paths: readonly string[], flags: Flags): Promise<void> {
  const { out, threads, quiet, anchors, method, features, weighting, dimensions, perplexity, skipBad, seed } = flags;
  const dataset = await loadDataset(paths, dataOptionsOf(flags));
  console.log(`${wrapped(dataset.reading)}\n`);
  checkOutputFolder(out, CHART_OUTPUTS);
  const options = {
    anchors,
    method,
    features,
    weighting,
    dimensions,
    perplexity,
    skipBad,
    seed,
    dropoutM: flags.dropout,
  };
  const { results } = await withProgress(!quiet, async (onProgress) => {
    const study = await chartDataset(dataset, { ...options, threads, onProgress });
    await writeChart(study, out, { threads, onProgress });
    return study;
  });
  const { headline, evidence, caveats } = chartAnswerOf(results);
  const next = `Report:  ${join(out, "report.html")}\nLocator: ${join(out, "locator.npz")}`;
  console.log(
    [wrapped([headline, ...evidence]), tableText(chartTable(results)), wrapped(caveats), next]
      .filter(Boolean)
      .join("\n\n"),
  );
}

export async function locate(locatorPath: string, paths: readonly string[], flags: Flags): Promise<void> {
  const { out, threads, quiet, skipBad } = flags;
  const locator = await loadLocator(locatorPath);
  const dataset = await loadDataset(paths, { ...dataOptionsOf(flags), ...readingFor(locator) });
  console.log(`${wrapped(dataset.reading)}\n`);
  checkOutputFolder(...locationsOutput(out));
  const locations = await withProgress(!quiet, (onProgress) =>
    locateSamples(locator, dataset, { threads, skipBad, onProgress }),
  );
  writeLocations(locations, out);
  console.log(`${wrapped(locateNotes(locator, locations, dataset.positions))}\n\nPositions: ${out}`);
}
