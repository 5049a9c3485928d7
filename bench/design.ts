// What `design` finds, and how long it takes. Arguments choose among the parts district, munich and maps; the default is all.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sum } from "d3-array";
import { parse, stringify } from "yaml";
import { answerOf, type DesignResults, type ScenarioInput } from "../dist/index.js";
import { metres } from "../dist/report/words.js";
import { DATA, describeMachine, DISTRICT, printTable, python, scratchFolder, skinchart } from "./harness.js";

const CITY_BUDGET = { skins: 4, sizeM: 0.6 };
const SHOWN = ["none", "designed", "codebook", "reconfigurable", "extra-station"];
const rows: string[][] = [];
const verdicts: string[] = [];

function scenarioAt(path: string): ScenarioInput {
  const scenario = parse(readFileSync(path, "utf8")) as ScenarioInput;
  return { ...scenario, scene: { ...scenario.scene, file: resolve(dirname(path), scenario.scene.file) } };
}

function design(name: string, scenario: ScenarioInput): void {
  const folder = scratchFolder();
  writeFileSync(join(folder, "s.yaml"), stringify(scenario));
  const { seconds, memoryMb } = skinchart("design", join(folder, "s.yaml"), "--out", folder, "--no-cache");
  const results = JSON.parse(readFileSync(join(folder, "results.json"), "utf8")) as DesignResults;
  const errors = SHOWN.map((shown) => {
    const own = results.configurations.find((configuration) => configuration.name === shown);
    return own ? `${metres(own.errorM.p90)} ± ${own.spread.p90M.standardDeviation.toFixed(1)}` : "";
  });
  const searchS = sum(["sites", "search"], (stage) => results.timingsS[stage]);
  rows.push([name, ...errors, ...[searchS, seconds, memoryMb].map((value) => value.toFixed(0))]);
  verdicts.push(`${name}: ${answerOf(results).headline} ${answerOf(results).evidence[0]}`);
}

function district(): void {
  const { seconds } = skinchart("run", DISTRICT, "--out", scratchFolder(), "--no-cache");
  verdicts.push(`The paper's study takes ${seconds.toFixed(0)} s.`);
  const scenario = scenarioAt("examples/district/design.yaml");
  design("District, no diffraction", scenario);
  design("… 2 bits, 1 dB, 1°", { ...scenario, build: { bits: 2, lossDb: 1, angleErrorDeg: 1 } });
  design("District", { ...scenario, propagation: {} });
}

function munich(): void {
  const file = python("-c", "import sionna.rt; print(sionna.rt.scene.munich)");
  design("Munich", {
    scene: { file },
    stations: [{ position: [8.5, 21, 27] }],
    users: { area: [20, -30, 160, 130] },
    design: CITY_BUDGET,
  });
}

function maps(): void {
  if (!existsSync(DATA)) return console.log(`The maps are skipped: there is no folder ${DATA}. Set SKINCHART_DATA.\n`);
  for (const map of ["berlin-mitte.osm", "helsinki-centre.osm.pbf"]) {
    const path = join(scratchFolder(), "block.yaml");
    skinchart("init", join(DATA, "osm", map), "--out", path);
    design(map, { ...scenarioAt(path), design: CITY_BUDGET });
  }
}

console.log(`${describeMachine()}\n`);
const chosen = process.argv.slice(2);
for (const [name, part] of Object.entries({ district, munich, maps }))
  if (chosen.length === 0 || chosen.includes(name)) part();
printTable(
  ["P90 (m)", "No skin", "Designed", "Codebook", "Reconfigurable", "One more station", "Search (s)", "All (s)", "MB"],
  rows,
);
console.log(verdicts.join("\n"));
