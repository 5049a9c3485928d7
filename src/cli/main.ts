#!/usr/bin/env node
// Only the arguments live here, so that --help does not wait for the library to load.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import type { CommandOptions } from "./commands.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

const program = new Command("skinchart")
  .description("How well can a base station locate its users from their channels, and do passive skins help?")
  .version(version)
  .showHelpAfterError("(add --help for the options)")
  .addHelpText(
    "after",
    `
A scenario is a YAML file that names a map and a station; the rest has defaults:
  scene: { file: buildings.geojson }
  stations: [{ position: [40, 9.1, 8.5] }]
  skins: [{ position: [18.55, 64, 5.5] }]
Every key is in docs/scenario.md, and examples/ holds whole scenarios.`,
  );

function scenarioCommand(name: "run" | "trace", summary: string, writes: string): void {
  program
    .command(name)
    .description(summary)
    .argument("<scenario>", "the scenario's YAML file")
    .requiredOption("-o, --out <folder>", "where the results go")
    .option(
      "--threads <n>",
      "how many threads to use; results do not depend on it",
      wholeNumber(1, 1024),
      availableParallelism(),
    )
    .option(
      "--seed <n>",
      name === "run" ? "replaces the scenario's seed" : "accepted, though tracing draws nothing",
      wholeNumber(0, 2 ** 32 - 1),
    )
    .option("-q, --quiet", "show no progress")
    .addHelpText(
      "after",
      `\nWrites:\n${writes}\n\nExample:\n  skinchart ${name} examples/district/paper.yaml --out out/district`,
    )
    .action(async (scenario: string, options: CommandOptions) =>
      (await import("./commands.js"))[name](scenario, options),
    );
}

scenarioCommand(
  "run",
  "search the skins' codebooks, chart the users, and write a report",
  `  report.html    the answer and every figure, in one offline page
  figures/       the figures as SVG and PNG
  points.csv     each point's chart position and scores
  results.json   every configuration's scores, and the whole sweep`,
);
scenarioCommand(
  "trace",
  "trace the paths only, and map the coverage",
  `  coverage.csv   each point's number of paths and path gain
  coverage.png   the coverage map, also as SVG
  paths.npz      every path, for NumPy`,
);
program
  .command("export")
  .description("write the scene as Mitsuba XML, and its links, for Sionna RT")
  .argument("<scenario>", "the scenario's YAML file")
  .requiredOption("-o, --out <folder>", "where scene.xml, meshes/ and links.json go")
  .action(async (scenario: string, options: CommandOptions) =>
    (await import("./commands.js")).exportScene(scenario, options),
  );

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${process.env.SKINCHART_DEBUG ? (error as Error).stack : (error as Error).message}`);
  process.exitCode = 1;
}
