// Every command on small, usual and tenfold inputs, in a made-up town that nothing was tuned on. Arguments choose commands.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { ChartResults, ScenarioInput } from "../dist/index.js";
import { metres } from "../dist/report/words.js";
import { describeMachine, printTable, scratchFolder, skinchart } from "./harness.js";
import { townOf, writeCovariances, writeLinks } from "./made-up-data.js";

const SIZES = [400, 4000, 40_000];
const folder = scratchFolder();

function written(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const mapOf = (buildings: number): string => written(`${buildings}.geojson`, townOf(buildings));

function scenarioOf(points: number, buildings: number = 9): string {
  const scenario: ScenarioInput = {
    scene: { file: mapOf(buildings), coordinates: "local" },
    stations: [{ position: [35, -5, 22], azimuthDeg: 90 }],
    users: { area: [-5, -10, 115, 115], count: points },
    skins: [{ position: [30.05, 55, 5] }, { position: [39.95, 95, 5] }],
    search: { codebook: { horizontal: 3 } },
    design: { skins: 2, sizeM: 0.3 },
  };
  return written("scenario.yaml", stringify(scenario));
}

function hallOf(samples: number): string[] {
  const name = join(folder, `hall-${samples}`);
  if (!existsSync(`${name}.npy`)) writeCovariances(name, samples, samples);
  return [`${name}.npy`, "--positions", `${name}-positions.npy`];
}

function locatorOf(samples: number): string {
  const out = join(folder, `chart-${samples}`);
  if (!existsSync(out)) skinchart("chart", ...hallOf(samples), "--out", out);
  return join(out, "locator.npz");
}

/** What a size counts, and the words for an input of that size. */
const COMMANDS: Record<string, [unit: string, words: (size: number, out: string) => string[]]> = {
  init: ["buildings", (size, out) => [mapOf(size), "--out", join(out, "s.yaml")]],
  export: ["buildings", (size, out) => [scenarioOf(400, size), "--out", out]],
  trace: ["points", (size, out) => [scenarioOf(size), "--no-cache", "--out", out]],
  run: ["points", (size, out) => [scenarioOf(size), "--no-cache", "--out", out]],
  design: ["points", (size, out) => [scenarioOf(size), "--no-cache", "--out", out]],
  search: ["users", (size, out) => [writeLinks(join(folder, "links.npz"), size), "--out", out]],
  inspect: ["samples", (size) => hallOf(size)],
  chart: ["samples", (size, out) => [...hallOf(size), "--anchors", "0.15", "--out", out]],
  locate: ["samples", (size, out) => [locatorOf(2000), hallOf(size)[0], "--out", join(out, "located.csv")]],
};

function measure(command: string, size: number): { seconds: number; text: string } {
  const out = scratchFolder();
  const { seconds, memoryMb } = skinchart(command, ...COMMANDS[command][1](size, out));
  const figures = [`${seconds.toFixed(1)} s`, `${memoryMb.toFixed(0)} MB`];
  if (existsSync(join(out, "results.json"))) {
    const { configurations } = JSON.parse(readFileSync(join(out, "results.json"), "utf8")) as ChartResults;
    const { errorM } = configurations.find(({ name }) => ["chart", "best", "designed"].includes(name))!;
    figures.push(`${metres(errorM!.p90)} m`);
  }
  return { seconds, text: figures.join(", ") };
}

console.log(`${describeMachine()}\n\n--help takes ${skinchart("--help").seconds.toFixed(2)} s.\n`);
const rows = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(COMMANDS)).map((command) => {
  const runs = SIZES.map((size) => measure(command, size));
  return [
    command,
    COMMANDS[command][0],
    ...runs.map(({ text }) => text),
    (runs[2].seconds / runs[1].seconds).toFixed(1),
  ];
});
printTable(["Time, memory, P90", "Size counts", ...SIZES.map(String), "Last step"], rows, 2);
