#!/usr/bin/env node
// Only the arguments live here, so that --help does not wait for the library to load.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import type { DataOptions } from "../dataset/options.js";
import type * as Commands from "./commands.js";
import { addDataOptions } from "./data-options.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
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
Every key of a scenario is in docs/scenario.md, and examples/ holds whole scenarios.`,
  );

function command(name: keyof typeof Commands, summary: string, input: "<map>" | "<scenario>", help: string): Command {
  const isMap = input === "<map>";
  return program
    .command(name === "exportScene" ? "export" : name)
    .description(summary)
    .argument(input, isMap ? "OpenStreetMap, GeoJSON, Mitsuba XML, OBJ, PLY or glTF" : "the scenario's YAML file")
    .requiredOption(
      `-o, --out ${isMap ? "<scenario>" : "<folder>"}`,
      isMap ? "the YAML file to write" : "where the results go",
    )
    .option(
      "--threads <n>",
      "how many threads to use; results do not depend on it",
      wholeNumber(1, 1024),
      availableParallelism(),
    )
    .option(
      "--seed <n>",
      name === "run" ? "replaces the scenario's seed" : "accepted, though this command draws nothing",
      wholeNumber(0, 2 ** 32 - 1),
    )
    .option("-q, --quiet", "show no progress")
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
  .option("--size <metres>", "the side of the block (default: 150)", wholeNumber(10, 5000));

command(
  "run",
  "search the skins' codebooks, chart the users, and write a report",
  "<scenario>",
  `
Writes:
  report.html    the answer and every figure, in one offline page
  figures/       the figures as SVG and PNG
  points.csv     each point's chart position and scores; on a map, also as GeoJSON
  results.json   every configuration's scores, and the whole sweep

Example:
  skinchart run examples/district/paper.yaml --out out/district`,
)
  .option("--paths <file>", "a paths.npz to use in place of tracing, such as the Sionna bridge writes")
  .option(...NO_CACHE);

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

addDataOptions(
  program
    .command("inspect")
    .description("list what files of channels hold, and say how they would be read")
    .argument("<data...>", "files or folders: NumPy, MATLAB, HDF5, CSV, TFRecords, DeepMIMO or path lists"),
).action(async (paths: string[], options: DataOptions) => (await import("./inspect.js")).inspect(paths, options));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${process.env.SKINCHART_DEBUG ? (error as Error).stack : (error as Error).message}`);
  process.exitCode = 1;
}
