// The whole district study, beside the same study in Sionna RT + NumPy + openTSNE.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Results } from "../dist/index.js";
import { describeMachine, DISTRICT, printTable, python, scratchFolder, skinchart } from "./harness.js";

interface PeerRun {
  readonly traceS: number;
  readonly channelsS: number;
  /** Wall time for each chart, with every core busy. */
  readonly chartS: number;
  readonly scores: Record<string, Record<"p50" | "p90" | "knnP90" | "trustworthiness" | "continuity", number>>;
}

const RUNS = 3;

const folder = scratchFolder();
console.log(`${describeMachine()}\n`);
const runs = Array.from({ length: RUNS }, () => skinchart("run", DISTRICT, "--out", folder, "--no-cache")).sort(
  (a, b) => a.seconds - b.seconds,
);
const results = JSON.parse(readFileSync(join(folder, "results.json"), "utf8")) as Results;
skinchart("export", DISTRICT, "--out", folder);
const peer = JSON.parse(python("bench/peer_study.py", folder, join(folder, "results.json"))) as PeerRun;

const { trace, channels, search, validate, realistic, report } = results.timingsS;
// The peer is charged for the 121 combinations alone, skinchart for everything that it does.
const combinations = results.sweep!.length;
const charts =
  combinations + results.search!.singles.length + 1 + results.configurations.length * results.assumptions.freshDraws;
const peerS = peer.traceS + peer.channelsS + combinations * peer.chartS;
const { seconds, memoryMb } = runs[(RUNS - 1) / 2];
const time = (valueS: number): string => valueS.toFixed(1);
printTable(
  ["Seconds", "Trace", "Channels", "Charts", "Number", "Report", "Total"],
  [
    [
      "skinchart",
      time(trace),
      time(channels),
      time(search + validate + realistic),
      String(charts),
      time(report),
      time(seconds),
    ],
    [
      "peer",
      time(peer.traceS),
      time(peer.channelsS),
      time(combinations * peer.chartS),
      String(combinations),
      "none",
      time(peerS),
    ],
  ],
);
printTable(
  ["Configuration", "Tool", "Median (m)", "P90 (m)", "3-NN P90 (m)", "TW", "CT"],
  Object.entries(peer.scores).flatMap(([name, theirs]) => {
    const { errorM, knnErrorM, ...own } = results.configurations.find((configuration) => configuration.name === name)!;
    return Object.entries({ skinchart: { ...own, ...errorM, knnP90: knnErrorM.p90 }, peer: theirs }).map(
      ([tool, scores]) => [
        name,
        tool,
        ...[scores.p50, scores.p90, scores.knnP90].map((valueM) => valueM.toFixed(1)),
        ...[scores.trustworthiness, scores.continuity].map((score) => score.toFixed(3)),
      ],
    );
  }),
  2,
);
const spread = `${time(runs[0].seconds)} to ${time(runs[RUNS - 1].seconds)} s over ${RUNS} runs`;
console.log(`skinchart is ${(peerS / seconds).toFixed(1)} times as fast (${spread}), in ${memoryMb.toFixed(0)} MB.`);
const sameChartsS = peerS + (charts - combinations) * peer.chartS;
console.log(
  `If the peer made all ${charts} charts too, it would take ${time(sameChartsS)} s, ${(sameChartsS / seconds).toFixed(1)} times as long.`,
);
