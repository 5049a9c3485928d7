// How well and how fast `auto` charts. Arguments choose among the parts scenes, sets and scale; the default is all.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mean, range } from "d3-array";
import { gatherSamples } from "../dist/channel/batches.js";
import { chartDataset, type ChartResults, type Dataset, locate, type Site, traceSite } from "../dist/index.js";
import { gapsM } from "../dist/locator/errors.js";
import { diskCache, loadDataset, loadSite, writeStarter } from "../dist/node/index.js";
import { indicesUpTo, pickRows, sumOfSquares } from "../dist/numeric/arrays.js";
import { permutation, streamKey } from "../dist/numeric/random.js";
import { metres, percent } from "../dist/report/words.js";
import type { Evaluation } from "../dist/study/evaluate.js";
import { summarise } from "../dist/study/summaries.js";
import { withStudyPool } from "../dist/study/tasks.js";
import { DATA, describeMachine, printTable, scratchFolder, skinchart } from "./harness.js";
import { writeCovariances, writeRecords } from "./made-up-data.js";

const SEEDS = range(1, 6);
const SPLITS = range(1, 21);
const UNSEEN_SHARE = 0.1;

const pair = (errors: readonly { p50: number; p90: number }[]): string =>
  `${metres(mean(errors, ({ p50 }) => p50)!)} / ${metres(mean(errors, ({ p90 }) => p90)!)}`;

/** The block that `init` chooses on a map. */
async function blockOf(map: string): Promise<Site> {
  const scenario = join(scratchFolder(), "block.yaml");
  await writeStarter(join(DATA, "osm", map), scenario);
  return loadSite(scenario);
}

async function scenes(): Promise<void> {
  // Their floor of 55 dB is left out: with real noise it would hide most of the signal.
  const authors = { ...(await loadSite("examples/district/authors.yaml")).document.settings.chart, floorDb: undefined };
  const maps = existsSync(DATA) ? ["berlin-mitte.osm", "helsinki-centre.osm.pbf"] : [];
  const rows: string[][] = [];
  for (const name of ["district", ...maps]) {
    const site = await (name === "district" ? loadSite("examples/district/realistic.yaml") : blockOf(name));
    const { paths } = await traceSite(site, { cache: diskCache() });
    const { measurement, chart } = site.document.settings;
    const summaries = await withStudyPool(undefined, async (pool) => {
      const channels = [
        [await pool.run("direct", { station: site.stations[0], paths: paths.stations[0], model: site.model })],
      ];
      const draw = {
        channels,
        truthM: site.users.positionsM,
        measurement,
        neighbourShare: 0.05,
        effort: "chart",
      } as const;
      const evaluate = (own: typeof chart): Promise<Evaluation[]> =>
        Promise.all(
          SEEDS.map((seed) => pool.run("evaluateDraw", { ...draw, chart: own, drawKey: streamKey(seed, "fresh", 0) })),
        );
      return Promise.all(
        [chart, authors].map(async (own) =>
          (await evaluate(own)).map((one) => summarise(one, { metric: "error", quantile: 0.9 })!),
        ),
      );
    });
    rows.push([
      name,
      ...summaries.map((own) => pair(own.map(({ errorM }) => errorM))),
      pair(summaries[0].map(({ knnErrorM }) => knnErrorM)),
    ]);
  }
  printTable(["Median / P90 (m)", "auto", "Authors' settings", "3-NN"], rows);
}

/** The listed samples, in memory. */
function subset(dataset: Dataset, samples: Int32Array, convert?: (value: number) => number): Dataset {
  const stored = dataset.read(0, dataset.samples);
  const whole = convert ? stored.map((rows) => ({ ...rows, values: rows.values.map(convert) })) : stored;
  const { columns, valuesM } = dataset.positions!;
  return {
    ...dataset,
    samples: samples.length,
    positions: { columns, valuesM: pickRows(valuesM, columns, samples) },
    read: (first, end) =>
      gatherSamples(
        dataset.signals,
        Array.from(samples.subarray(first, end), (sample) => [whole, sample]),
      ),
  };
}

async function sets(): Promise<void> {
  if (!existsSync(DATA))
    return console.log(`The public sets are skipped: there is no folder ${DATA}. Set SKINCHART_DATA.\n`);
  const at = (path: string): string => join(DATA, "csi", path);
  const spreads = await loadDataset([at("dichasus-cf0x-delayspreads/test_set_delayspreads.npy")], {
    positions: at("dichasus-cf0x-delayspreads/test_set_positions.npy"),
  });
  const street = await loadDataset([at("wisecom-street-73ghz/ds2")]);
  const every = (step: number, dataset: Dataset, convert?: (value: number) => number): Dataset =>
    subset(dataset, Int32Array.from(range(0, dataset.samples, step)), convert);
  const cases = {
    "DICHASUS delay spreads": spreads,
    "… logarithms, every 7th": every(7, spreads, Math.log),
    "DeepMIMO New York": await loadDataset([at("deepmimo-v3-newyork-3p5")]),
    "… station 1": await loadDataset([at("deepmimo-v3-newyork-3p5")], { stations: [1] }),
    "Factory, direct link": await loadDataset([at("wisecom-ris-factory-60ghz")]),
    "Street, track 2": street,
    "… one array": every(4, street),
    "Street, track 9": await loadDataset([at("wisecom-street-73ghz/ds9")]),
  };
  const rows: string[][] = [];
  for (const [name, dataset] of Object.entries(cases)) {
    const reached = indicesUpTo(dataset.samples).filter((sample) =>
      dataset.read(sample, sample + 1).some(({ values }) => sumOfSquares(values) > 0),
    );
    const runs = [];
    for (const seed of SPLITS) {
      const order = permutation(reached.length, seed).map((place) => reached[place]);
      const cut = Math.round(UNSEEN_SHARE * order.length);
      const unseen = subset(dataset, order.slice(0, cut));
      const { results, locator } = await chartDataset(subset(dataset, order.slice(cut).sort()), {
        anchors: 0.15,
        seed,
      });
      const { positionsM, radii90M } = await locate(locator, unseen);
      const errorsM = gapsM(
        positionsM,
        pickRows(unseen.positions!.valuesM, unseen.positions!.columns, indicesUpTo(cut), 2),
        2,
      );
      const [chart, knn] = results.configurations.map(({ errorM }) => errorM!);
      runs.push({ chart, knn, covered: mean(errorsM, (errorM, i) => Number(errorM <= radii90M[i]))! });
    }
    const [chart, knn] = [runs.map((run) => run.chart), runs.map((run) => run.knn)];
    const gain = 1 - mean(chart, ({ p90 }) => p90)! / mean(knn, ({ p90 }) => p90)!;
    rows.push([
      name,
      String(reached.length),
      pair(chart),
      pair(knn),
      percent(gain),
      percent(mean(runs, ({ covered }) => covered)!),
    ]);
  }
  printTable(["Median / P90 (m)", "Samples", "auto", "3-NN", "P90 lower by", "Radius covers"], rows);
}

function scale(): void {
  const folder = scratchFolder();
  const rows: string[][] = [];
  const record = (name: string, file: string, samples: number, ...words: string[]): void => {
    const out = join(folder, words[0] === "chart" ? `chart-${samples}` : "located.csv");
    const { seconds, memoryMb } = skinchart(...words, "--out", out);
    const results =
      words[0] === "chart" ? (JSON.parse(readFileSync(join(out, "results.json"), "utf8")) as ChartResults) : undefined;
    const figures = [statSync(file).size / 1e6, samples / seconds, memoryMb].map(Math.round);
    rows.push([
      name,
      String(samples),
      String(figures[0]),
      seconds.toFixed(1),
      String(figures[1]),
      String(figures[2]),
      results ? pair([results.configurations[0].errorM!]) : "",
    ]);
  };
  for (const samples of [10_000, 100_000]) {
    const name = join(folder, `hall-${samples}`);
    writeCovariances(name, samples, samples);
    record(
      "chart, covariances",
      `${name}.npy`,
      samples,
      "chart",
      `${name}.npy`,
      "--positions",
      `${name}-positions.npy`,
      "--anchors",
      "0.15",
    );
  }
  const fresh = join(folder, "fresh");
  writeCovariances(fresh, 50_000, 7);
  for (const samples of [10_000, 100_000])
    record(
      `locate, on a chart of ${samples}`,
      `${fresh}.npy`,
      50_000,
      "locate",
      join(folder, `chart-${samples}/locator.npz`),
      `${fresh}.npy`,
    );
  const records = join(folder, "hall.tfrecords");
  writeRecords(records, 16_000);
  record("chart, TFRecord", records, 16_000, "chart", records, "--anchors", "0.15");
  printTable(
    ["Command", "Samples", "File (MB)", "Seconds", "Samples a second", "Memory (MB)", "Median / P90 (m)"],
    rows,
  );
}

console.log(`${describeMachine()}\n`);
const chosen = process.argv.slice(2);
for (const [name, part] of Object.entries({ scenes, sets, scale }))
  if (chosen.length === 0 || chosen.includes(name)) await part();
