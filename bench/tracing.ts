// The tracer beside Sionna RT: path by path, in time, and in how its time and memory grow.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { least, max, range } from "d3-array";
import { readNpz } from "../dist/formats/npz.js";
import { type Site, traceSite } from "../dist/index.js";
import { loadSite, writeExport } from "../dist/node/index.js";
import { power } from "../dist/numeric/complex.js";
import { quantiles } from "../dist/numeric/statistics.js";
import { fromDb } from "../dist/numeric/units.js";
import { tableOf } from "../dist/study/paths-file.js";
import { pointsOf } from "../dist/study/site-users.js";
import { withSettings } from "../dist/study/site.js";
import { describeMachine, printTable, python, scratchFolder, skinchart } from "./harness.js";
import { bruteForce, differences, distinct, isDiffracted, matcher, type Path, pathsOf } from "./path-matching.js";

interface Case {
  readonly name: string;
  readonly file: string;
  readonly station: readonly number[];
  readonly area?: readonly number[];
}

/** Rays, and receivers in one call. */
type Setting = readonly [rays: number, batch: number];

const POINTS = 4000;
/** With diffraction, Sionna traces every 20th point. Its time is that of its quickest call, times the calls for all. */
const STRIDE = 20;
const RANGE_DB = 40;
const EXTRAS_CHECKED = 100;
// prettier-ignore
const LADDERS: Record<"specular" | "diffraction", readonly Setting[]> = {
  specular: [[1e4, 4000], [1e4, 100], [1e5, 100]],
  diffraction: [[1e5, 100], [1e6, 40], [4e6, 10]],
};

const scenes = python("bench/peer_tracing.py", "scenes");
const CASES: readonly Case[] = [
  {
    name: "district",
    file: resolve("examples/district/buildings.geojson"),
    station: [40, 9.1, 8.5],
    area: [0, 0, 80, 110],
  },
  {
    name: "street canyon",
    file: join(scenes, "simple_street_canyon/simple_street_canyon.xml"),
    station: [-33, 11, 32],
  },
  { name: "munich", file: join(scenes, "munich/munich.xml"), station: [8.5, 21, 27], area: [20, -30, 160, 130] },
];

function writeScenario({ file, station, area }: Case, diffraction: boolean, count: number): string {
  const path = join(scratchFolder(), "scenario.yaml");
  const stations = [{ position: station, pattern: "isotropic" }];
  writeFileSync(
    path,
    JSON.stringify({ scene: { file }, stations, users: { area, count }, propagation: { diffraction } }),
  );
  return path;
}

/** From the loaded scene to the paths, with the workers' start. Short runs count as the median of five. */
async function traceSeconds(site: Site): Promise<number> {
  const timesS: number[] = [];
  while (timesS.length < 5 && timesS.every((timeS) => timeS < 10)) {
    const startMs = performance.now();
    await traceSite(site);
    timesS.push((performance.now() - startMs) / 1000);
  }
  return quantiles(timesS, [0.5])[0];
}

interface PeerRun {
  readonly setting: Setting;
  readonly seconds: number;
  readonly paths: Path[][];
}

function runSionna({ file }: Case, site: Site, ladder: readonly Setting[], stride: number): PeerRun[] {
  const folder = join(scratchFolder(), "export");
  writeExport(site, folder);
  const runs = ladder.map(([rays, batch], seed) => ({ rays, batch, seed, stride }));
  const seconds = JSON.parse(
    python(
      "bench/peer_tracing.py",
      file.endsWith(".xml") ? file : join(folder, "scene.xml"),
      folder,
      JSON.stringify(runs),
    ),
  ) as number[];
  return ladder.map((setting, run) => {
    const table = tableOf(
      readNpz({ name: "run", bytes: readFileSync(join(folder, `run-${run}.npz`)) }),
      "paths",
      POINTS / stride,
    );
    return { setting, seconds: seconds[run], paths: range(POINTS / stride).map((point) => pathsOf(table, point)) };
  });
}

/** Our paths at every stride-th point, however weak: the two tools disagree on how weak some are. */
async function ourPaths(site: Site, stride: number, wedgeModel: "luebbers" | "sionna-2.2"): Promise<Path[][]> {
  const positionsM = site.users.positionsM.filter((_, i) => Math.floor(i / 3) % stride === 0);
  const sampled = withSettings(
    { ...site, users: { ...site.users, positionsM } },
    { propagation: { ...site.document.settings.propagation, wedgeModel, rangeDb: 300 } },
  );
  const [table] = (await traceSite(sampled)).paths.stations;
  return range(POINTS / stride).map((point) => pathsOf(table, point));
}

/** One row of the table of agreement, for the specular or the diffracted paths. */
function agreement(
  site: Site,
  stride: number,
  ours: Path[][],
  runs: readonly PeerRun[],
  diffracted: boolean,
): string[] {
  const judge = bruteForce(site.surroundings.scene, 1e-3);
  const points = pointsOf(site.users).filter((_, point) => point % stride === 0);
  const theirs = points.map((_, point) => distinct(runs.flatMap(({ paths }) => paths[point])));
  const wanted = theirs.flatMap((paths, point) => {
    const [find, floor] = [matcher(ours[point]), fromDb(-RANGE_DB) * (max(paths, ({ gain }) => power(gain)) ?? 0)];
    return paths
      .filter((path) => isDiffracted(path) === diffracted && power(path.gain) >= floor)
      .map((path) => ({ path, own: find(path) }));
  });
  const gaps = wanted.flatMap(({ path, own }) => (own ? [differences(own, path)] : []));
  const onFlat = wanted.filter(({ path, own }) => !own && diffracted && judge.diffractsOnFlat(path)).length;
  const extras = ours.flatMap((paths, point) => {
    const find = matcher(theirs[point]);
    return paths.filter((path) => isDiffracted(path) === diffracted && !find(path)).map((path) => ({ path, point }));
  });
  const checked = extras.filter((_, i) => i % Math.ceil(extras.length / EXTRAS_CHECKED) === 0);
  const valid = checked.filter(({ path, point }) => judge.isValid(site.stations[0].positionM, path, points[point]));
  const spread = (key: keyof (typeof gaps)[number]): string =>
    quantiles(
      gaps.map((gap) => gap[key]),
      [0.5, 0.99, 1],
    )
      .map((value) => value.toFixed(value < 10 ? 2 : 0))
      .join(" / ");
  const found = `${((100 * gaps.length) / wanted.length).toFixed(2)} % of ${wanted.length}`;
  return [
    found,
    `${onFlat} of ${wanted.length - gaps.length}`,
    `${((100 * gaps.filter(({ levelDb, phaseDeg, angleDeg }) => levelDb <= 0.1 && Math.max(phaseDeg, angleDeg) <= 2).length) / gaps.length).toFixed(2)} %`,
    spread("levelDb"),
    spread("phaseDeg"),
    spread("angleDeg"),
    String(extras.length),
    `${valid.length} of ${checked.length}`,
  ];
}

function speed(ourS: number, ours: Path[][], runs: readonly PeerRun[]): string[][] {
  const countOf = (paths: Path[][]): number => paths.flat().length;
  const most = max(runs, ({ paths }) => countOf(paths))!;
  const chosen = least(
    runs.filter(({ paths }) => countOf(paths) >= 0.99 * most),
    ({ seconds }) => seconds,
  );
  const share = (paths: Path[][]): string => `${((100 * countOf(paths)) / most).toFixed(1)} %`;
  return [
    ["skinchart", share(ours), ourS.toFixed(2), ""],
    ...runs.map((run) => [
      `Sionna, ${run.setting[0].toExponential()} rays, ${run.setting[1]} a call${run === chosen ? " *" : ""}`,
      share(run.paths),
      run.seconds.toFixed(2),
      (run.seconds / ourS).toFixed(1),
    ]),
  ];
}

console.log(`${describeMachine()}\n`);
const agreements: string[][] = [];
const speeds: string[][] = [];
for (const scene of CASES) {
  for (const diffraction of [false, true]) {
    const site = await loadSite(writeScenario(scene, diffraction, POINTS));
    const stride = diffraction ? STRIDE : 1;
    const runs = runSionna(scene, site, LADDERS[diffraction ? "diffraction" : "specular"], stride);
    const ours = await ourPaths(site, stride, "luebbers");
    agreements.push([
      scene.name,
      diffraction ? "diffracted" : "specular",
      ...agreement(site, stride, ours, runs, diffraction),
    ]);
    if (diffraction)
      agreements.push([
        scene.name,
        "… as sionna-2.2",
        ...agreement(site, stride, await ourPaths(site, stride, "sionna-2.2"), runs, true),
      ]);
    speeds.push(
      ...speed(await traceSeconds(site), ours, runs).map((row) => [scene.name, diffraction ? "yes" : "no", ...row]),
    );
  }
}
console.log(`Sionna's paths within ${RANGE_DB} dB of a point's strongest. Differences are median / P99 / largest.`);
printTable(
  [
    "Scene",
    "Paths",
    "Found",
    "Missed on flat",
    "Within 0.1 dB, 2°",
    "Level (dB)",
    "Phase (°)",
    "Angle (°)",
    "Extra",
    "Valid",
  ],
  agreements,
  2,
);
console.log(`${POINTS} points. * marks Sionna's quickest setting that finds 99 % of its best count.`);
printTable(["Scene", "Diffraction", "Tool", "Paths", "Seconds", "Ratio"], speeds, 3);

const [district, , munich] = CASES;
const squareKilometre = { ...munich, name: "munich, 1 km²", area: [-500, -500, 500, 500] };
// prettier-ignore
const sizes = [[district, true, 4000], [district, true, 40_000], [munich, false, 4000], [munich, false, 40_000], [squareKilometre, true, 4000]] as const;
console.log("The whole command, skinchart trace.");
printTable(
  ["Scene", "Diffraction", "Points", "Seconds", "Memory (MB)"],
  sizes.map(([scene, diffraction, count]) => {
    const { seconds, memoryMb } = skinchart(
      "trace",
      writeScenario(scene, diffraction, count),
      "--out",
      scratchFolder(),
      "--no-cache",
    );
    return [scene.name, diffraction ? "yes" : "no", String(count), seconds.toFixed(1), memoryMb.toFixed(0)];
  }),
  2,
);
