// The learners beside openTSNE and scikit-learn, on the same features. docs/learners.md gives the method.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Option, program } from "commander";
import { mean, median, range } from "d3-array";
import { drawAnchors } from "../dist/chart/anchors.js";
import { positionFeatures } from "../dist/chart/features.js";
import { fitToAnchors } from "../dist/chart/fit-to-anchors.js";
import { type LearnerName, LEARNERS } from "../dist/chart/learners.js";
import { neighbourhoodScores, positionErrorsM, truthReference } from "../dist/chart/scores.js";
import { scoredOnly } from "../dist/design/objective.js";
import { streamKey } from "../dist/numeric/random.js";
import { quantiles } from "../dist/numeric/statistics.js";
import { districtFeatures } from "./district-features.js";
import { describeMachine, printTable, python, scratchFolder } from "./harness.js";

interface Run {
  readonly seconds: number;
  readonly positionsM: Float64Array;
}

const PEERS: Partial<Record<LearnerName, string>> = {
  "st-sne": "openTSNE",
  "t-sne": "openTSNE",
  isomap: "scikit-learn",
};
const ANCHOR_SHARE = 0.15;
const NEIGHBOUR_SHARE = 0.05;
/** The peers take minutes on a larger set, so they get one run there. */
const MOST_REPEATED_POINTS = 5000;
const RUNS = 3;

const options = program
  .option("--points <counts...>", "the sizes of the sets", ["3000", "30000"])
  .addOption(new Option("--learners <names...>").choices(Object.keys(LEARNERS)).default(Object.keys(PEERS)))
  .option("--no-peers", "run skinchart alone")
  .parse()
  .opts<{ points: string[]; learners: LearnerName[]; peers: boolean }>();

console.log(`${describeMachine()}\n`);
for (const points of options.points) await compare(Number(points));

async function compare(points: number): Promise<void> {
  const { features, truthM } = await districtFeatures(points);
  const anchors = range(RUNS).map((run) => drawAnchors(truthM, ANCHOR_SHARE, 2, streamKey(run, "anchors")));
  const reference = truthReference(truthM, 2, streamKey(0, "ranks"));

  const ownRun = (name: LearnerName, run: number): Run => {
    const startMs = performance.now();
    // A new object, or the learner would reuse the neighbours of an earlier run.
    const positionsM = LEARNERS[name]({ features: { ...features }, dimensions: 2 }, {}, run)(anchors[run]);
    return { seconds: (performance.now() - startMs) / 1000, positionsM };
  };
  const folder = scratchFolder();
  const peerRun = (peer: string, run: number): Run => {
    const [input, output] = ["features.f32", "chart.f64"].map((name) => join(folder, name));
    writeFileSync(input, features.values);
    const seconds = Number(python("bench/peer_learners.py", peer, input, `${features.length}`, `${run}`, output));
    const chart = new Float64Array(new Uint8Array(readFileSync(output)).buffer);
    return { seconds, positionsM: fitToAnchors(chart)(anchors[run]) };
  };
  const secondsOf = (runs: readonly Run[]): number => median(runs, ({ seconds }) => seconds)!;
  const cellsOf = (runs: readonly Run[]): string[] => {
    const scores = runs.map(({ positionsM }, run) => {
      const { unlabelled } = anchors[run];
      const ranked = neighbourhoodScores(reference, positionFeatures(positionsM, 2), unlabelled, NEIGHBOUR_SHARE);
      const errorsM = quantiles(scoredOnly(positionErrorsM(positionsM, truthM, unlabelled)), [0.5, 0.9]);
      return [...errorsM, mean(ranked.trustworthiness)!, mean(ranked.continuity)!];
    });
    return [
      ...[1, 1, 3, 3].map((digits, i) => mean(scores, (own) => own[i])!.toFixed(digits)),
      secondsOf(runs).toFixed(2),
    ];
  };

  const peerRuns = new Map<string, Run[]>();
  const rows = options.learners.flatMap((name) => {
    const own = range(RUNS).map((run) => ownRun(name, run));
    const peer = options.peers && PEERS[name];
    if (!peer) return [[name, "skinchart", ...cellsOf(own), ""]];
    const theirs =
      peerRuns.get(peer) ?? range(points > MOST_REPEATED_POINTS ? 1 : RUNS).map((run) => peerRun(peer, run));
    peerRuns.set(peer, theirs);
    return [
      [name, "skinchart", ...cellsOf(own), (secondsOf(theirs) / secondsOf(own)).toFixed(1)],
      ["", peer, ...cellsOf(theirs), ""],
    ];
  });
  printTable([`${points} points`, "Tool", "Median (m)", "P90 (m)", "TW", "CT", "Seconds", "Ratio"], rows, 2);
}
