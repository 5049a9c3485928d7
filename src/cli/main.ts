#!/usr/bin/env node
// Only the arguments live here, so that --help does not wait for the library to load.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import type { DataOptions } from "../dataset/options.js";
import { parseDecimal } from "../formats/decimal.js";
import { METHODS, WEIGHTINGS } from "../locator/names.js";
import type * as Charting from "./charting.js";
import { defineMerge, defineSlurm, shardOption } from "./cluster-options.js";
import type * as Commands from "./commands.js";
import { addDataOptions } from "./data-options.js";
import { wholeNumber } from "./whole-number.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

function decimal(example: string, isValid: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (isValid(parseDecimal(text))) return parseDecimal(text);
    throw new InvalidArgumentError(`Give ${example}.`);
  };
}

function centre(text: string): [number, number] {
  const parts = text.split(",").map((part) => (part.trim() === "" ? NaN : Number(part)));
  if (parts.length === 2 && parts.every(Number.isFinite)) return [parts[0], parts[1]];
  throw new InvalidArgumentError("Give two numbers with decimal points, such as 52.5318,13.387.");
}

const program = new Command("skinchart")
  .description("How well can a base station locate its users from their channels, and do passive skins help?")
  .version(version)
  .showHelpAfterError("(add --help for the options)")
  .addHelpText(
    "after",
    `
From a map to a report:
  skinchart init city.osm --out city.yaml
  skinchart run city.yaml --out study
In the browser:
  skinchart studio
From your own channels to positions:
  skinchart chart channels.mat --positions positions.csv --out chart
  skinchart locate chart/locator.npz new.mat --out located.csv
Every key of a scenario is in docs/scenario.md, and examples/ holds whole scenarios.`,
  );

/** A command that computes, with the options that all of those share. */
function computing(
  name: string,
  summary: string,
  out: readonly [value: string, meaning: string],
  seed: string,
): Command {
  return program
    .command(name)
    .description(summary)
    .requiredOption(`-o, --out ${out[0]}`, out[1])
    .option(
      "--threads <n>",
      "how many threads to use; results do not depend on it",
      wholeNumber(1, 1024),
      availableParallelism(),
    )
    .option("--seed <n>", seed, wholeNumber(0, 2 ** 32 - 1))
    .option("-q, --quiet", "show no progress");
}

const FOLDER = ["<folder>", "where the results go"] as const;
const NO_DRAWS = "accepted, though this command draws nothing";

function command(name: keyof typeof Commands, summary: string, input: "<map>" | "<scenario>", help: string): Command {
  const isMap = input === "<map>";
  return computing(
    name === "exportScene" ? "export" : name,
    summary,
    isMap ? ["<scenario>", "the YAML file to write"] : FOLDER,
    name === "run" || name === "design" ? "replaces the scenario's seed" : NO_DRAWS,
  )
    .argument(input, isMap ? "OpenStreetMap, GeoJSON, Mitsuba XML, OBJ, PLY or glTF" : "the scenario's YAML file")
    .addHelpText("after", help)
    .action(async (path: string, options: Commands.CommandOptions) =>
      (await import("./commands.js"))[name](path, options),
    );
}

const NO_CACHE = ["--no-cache", "trace afresh, and keep nothing in ~/.cache/skinchart"] as const;

command(
  "init",
  "write a commented scenario for a map: a block, a station and two skins",
  "<map>",
  `
Example:
  skinchart init berlin.osm.pbf --centre 52.5318,13.387 --size 200 --out berlin.yaml`,
)
  .option(
    "--centre <lat,lon>",
    "the middle of the block, or x,y on a map in metres (default: a built-up one near the map's)",
    centre,
  )
  .option("--size <metres>", "the side of the block (default: 150)", wholeNumber(10, 5000))
  .addOption(new Option("--up <axis>", "of a mesh (default: y for glTF, else z)").choices(["y", "z"]));

command(
  "run",
  "search the skins' codebooks, chart the users, and write a report",
  "<scenario>",
  `
Writes:
  report.html    the answer and every figure, in one offline page
  figures/       the figures as SVG and PNG
  points.csv     each point's chart position and scores; on a map, also as GeoJSON
  locator.npz    for skinchart locate
  results.json   every configuration's scores, and the whole sweep
  sweep.csv      with vary in the scenario: the scores of each combination of values

If it is interrupted, the same command resumes.

Example:
  skinchart run examples/district/paper.yaml --out out/district`,
)
  .option("--paths <file>", "a paths.npz to use in place of tracing, such as the Sionna bridge writes")
  .option(...NO_CACHE)
  .addOption(shardOption());

command(
  "design",
  "choose where the skins go and what to print on them, and say whether they are worth it",
  "<scenario>",
  `
The scenario's design key sets the budget, as in design: { skins: 2, sizeM: 0.15 }.

Writes what run does, and:
  designed.yaml  the scenario with the chosen skins, for skinchart run
  skins/         each skin's phase map and mounting sheet; with a table of unit cells, DXF and Gerber

If it is interrupted, the same command resumes.

Example:
  skinchart design examples/district/design.yaml --out out/design`,
)
  .option(...NO_CACHE)
  .addOption(shardOption());

program
  .command("studio")
  .description("plan a block, or chart channels, in your browser")
  .argument("[scenario]", "a scenario's YAML file (default: your last work, or the district)")
  .option("--port <n>", "on this machine's loopback; 0 takes any that is free", wholeNumber(0, 65_535), 8730)
  .action(async (path: string | undefined, options: { port: number }) =>
    (await import("./studio.js")).studio(path, options),
  );

defineMerge(
  computing("merge", "join the shards of a job, and write its report", FOLDER, "by default, the shards' own").option(
    ...NO_CACHE,
  ),
);

defineSlurm(program.command("slurm").option(...NO_CACHE));

command(
  "trace",
  "trace the paths only, and map the coverage",
  "<scenario>",
  `
Writes:
  coverage.csv   each point's number of paths and path gain; on a map, also as GeoJSON
  coverage.png   the coverage map, also as SVG
  paths.npz      every path, for NumPy or for run --paths`,
).option(...NO_CACHE);

command(
  "exportScene",
  "write the scene as Mitsuba XML, and its links, for Sionna RT",
  "<scenario>",
  `
Writes:
  scene.xml      the scene, with its meshes in meshes/
  links.json     the ends of every link, for bridge/trace_sionna.py`,
);

computing("search", "search the codebooks on your own links through skins", FOLDER, "replaces the links file's seed")
  .argument("<links>", "matrices in a MATLAB, NumPy or HDF5 file, a folder of path lists, or a YAML file about them")
  .addHelpText(
    "after",
    `
Writes the same files as run. docs/links.md describes the data and the YAML file.

Example:
  skinchart search links.mat --out study`,
  )
  .action(async (path: string, options: Commands.CommandOptions) =>
    (await import("./search.js")).search(path, options),
  );

const DATA = ["<data...>", "files or folders: NumPy, MATLAB, HDF5, CSV, TFRecords, DeepMIMO or path lists"] as const;
const SKIP_BAD = ["--skip-bad", "leave out samples that hold NaN or only zeros, in place of stopping at one"] as const;

addDataOptions(
  computing(
    "chart",
    "chart your own channels, score the chart, and keep a locator",
    FOLDER,
    "fixes every random draw (default: 1)",
  )
    .argument(...DATA)
    .option(
      "--anchors <share>",
      "give the chart only this share of the known positions, and score it on the rest (default: all)",
      decimal("a share below 1, such as 0.15", (share) => share >= 0 && share < 1),
    )
    .addOption(
      new Option("--method <name>", "the learner (default: auto, a blend chosen on the anchors)").choices(METHODS),
    )
    .option(
      "--features <names>",
      "what it sees, such as noise-aware,angle-delay (default: for auto all that help, else the plain ones)",
      (text) => text.split(","),
    )
    .addOption(
      new Option(
        "--weighting <name>",
        "how directions in feature space count (default: auto tries each, else none)",
      ).choices(WEIGHTINGS),
    )
    .option("--dimensions <n>", "2, or 3 to locate heights too (default: 2)", wholeNumber(2, 3))
    .option(
      "--perplexity <n>",
      "of st-sne, t-sne and graph",
      decimal("a number above 1", (value) => value > 1),
    )
    .option(
      "--dropout <metres>",
      "with time stamps: the error that counts as a dropout (default: 10)",
      decimal("metres, such as 2.5", (value) => value > 0),
    )
    .option(...SKIP_BAD),
)
  .addHelpText(
    "after",
    `
Writes:
  report.html    the scores, the charts and how the method was chosen, in one offline page
  figures/       the figures as SVG and PNG
  points.csv     each sample's position on the chart, its error and its 90 % radius
  locator.npz    for skinchart locate
  results.json   the scores

Example:
  skinchart chart channels.npy --positions positions.npy --anchors 0.15 --out chart`,
  )
  .action(async (...input: Parameters<typeof Charting.chart>) => (await import("./charting.js")).chart(...input));

addDataOptions(
  computing(
    "locate",
    "place new samples with a locator, without refitting",
    ["<file>", "the CSV file to write"],
    NO_DRAWS,
  )
    .argument("<locator>", "a locator.npz, from chart or run")
    .argument(...DATA)
    .option(...SKIP_BAD),
)
  .addHelpText(
    "after",
    `
Writes x, y and radius90M, a row for each sample. With time stamps it adds the smoothed track.

Example:
  skinchart locate chart/locator.npz new.npy --out located.csv`,
  )
  .action(async (...input: Parameters<typeof Charting.locate>) => (await import("./charting.js")).locate(...input));

addDataOptions(
  program
    .command("inspect")
    .description("list what files of channels hold, and say how they would be read")
    .argument(...DATA),
).action(async (paths: string[], options: DataOptions) => (await import("./inspect.js")).inspect(paths, options));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${(await import("./failure.js")).describeFailure(error as Error)}`);
  process.exitCode = 1;
}
