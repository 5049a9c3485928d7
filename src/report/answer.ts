// The study's answer in words: what the skins gain, how surely, and under which assumptions.
import type { Gain } from "../design/objective.js";
import { quote } from "../formats/input-error.js";
import type { SceneSummary } from "../scene/surroundings.js";
import {
  type ConfigurationResult,
  gainOver,
  realisticComparison,
  type SearchResults,
  winnerOf,
} from "../study/results.js";
import type { Scenario } from "../study/schema.js";
import type { PointCounts } from "../study/trace.js";
import { capitalised, counted, fixed, metres, objectiveName, percent, scoreText } from "./words.js";

export interface Answer {
  readonly headline: string;
  /** Where the scenario switches off diffraction or noise: the same answer with both. */
  readonly realistic?: string;
  /** How sure the headline is, and what else reaches it. */
  readonly evidence: readonly string[];
  /** What would change it in the real world. */
  readonly caveats: readonly string[];
}

/** A gain below this share of the cost without skins is too small to plan on, however sure it is. */
const SLIGHT_GAIN = 0.05;

export function answerOf(results: SearchResults): Answer {
  const [none] = results.configurations;
  const winner = winnerOf(results);
  const { errorM, knnErrorM } = winner ?? none;
  const fingerprinting = `Fingerprinting by the 3 nearest anchors, on the same channels, gives a median of ${metres(knnErrorM.p50)} m and a P90 of ${metres(knnErrorM.p90)} m, against the chart's ${metres(errorM.p50)} m and ${metres(errorM.p90)} m.`;
  const real = realisticComparison(results);
  const spread = `These are means of ${results.assumptions.freshDraws} draws; from draw to draw the P90 moves by ±${metres(none.spread.p90M.standardDeviation)} m.`;
  // Skins that a design found in place earn it no credit.
  const existing = results.configurations.find(({ name }) => name === "existing");
  const gained = winner && existing ? { ...winner, gain: gainOver(existing, winner, results.objective) } : winner;
  const verdict = verdictOf(results, existing ?? none, gained, existing ? "new " : "");
  return {
    headline: real ? `In this idealised model, ${verdict}.` : `${capitalised(verdict)}.`,
    realistic: real && `${withRealism(results)}, ${verdictOf(results, real.none, real.winner)}.`,
    evidence: winner
      ? [certaintyOf(results, gained!.gain!, real?.winner?.gain), againstMirrors(results, winner), fingerprinting]
      : [`${spread} The scenario has no skin, so nothing was searched.`, fingerprinting],
    caveats: caveatsOf(results),
  };
}

/** What paths a user's own links hold is theirs to know. */
function withRealism({ assumptions }: SearchResults): string {
  return assumptions.diffraction === undefined ? "With real noise" : "With diffraction and real noise";
}

function verdictOf(
  { objective }: SearchResults,
  none: ConfigurationResult,
  winner: ConfigurationResult | undefined,
  kind: string = "",
): string {
  if (!winner)
    return `half the users are located within ${metres(none.errorM.p50)} m and 90 % within ${metres(none.errorM.p90)} m, with no skin`;
  const [before, after] = [none, winner].map((own) => scoreText(objective.metric, own.objective));
  const name = objectiveName(objective);
  const { verdict, mean } = winner.gain!;
  const shortfall = objective.metric === "error" ? none.objective : 1 - none.objective;
  if (verdict !== "better")
    return `${kind}skins do not help here: the ${name} is ${before} without them and ${after} with them`;
  if (mean < SLIGHT_GAIN * shortfall)
    return `${kind}skins barely help here: they move the ${name} from ${before} to ${after}`;
  const verb = objective.metric === "error" ? "cut" : "raise";
  return `${winner.profiles.length === 1 ? `the skin ${verb}s` : `the ${kind}skins ${verb}`} the ${name} from ${before} to ${after}`;
}

function gainText({ objective }: SearchResults, { mean, interval95: [low, high] }: Gain): string {
  const text = (value: number): string => scoreText(objective.metric, value);
  return `${text(mean)} (95 % interval ${text(low)} to ${text(high)})`;
}

function certaintyOf(results: SearchResults, gain: Gain, realGain: Gain | undefined): string {
  const { freshDraws, snapshots } = results.assumptions;
  const draws = `${freshDraws} fresh draws of the anchors${snapshots === "ideal" ? "" : " and the noise"}`;
  const origin = results.sweep
    ? `, which took no part in choosing among ${counted(results.sweep.length, "combination")}`
    : "";
  const reading = {
    better: "",
    worse: " The skins make it worse.",
    unclear: " That interval includes no gain at all.",
  }[gain.verdict];
  const real = realGain ? ` ${withRealism(results)} it is ${gainText(results, realGain)}.` : "";
  return `The gain is ${gainText(results, gain)} on ${draws}${origin}.${reading}${real}`;
}

function againstMirrors(results: SearchResults, winner: ConfigurationResult): string {
  const { metric } = results.objective;
  const mirrors = results.configurations.find(({ name }) => name === "specular")!;
  const gain = gainOver(mirrors, winner, results.objective);
  const reading = {
    better: `the phase pattern adds ${gainText(results, gain)}`,
    worse: "they do better than the phase pattern",
    unclear: "the phase pattern adds nothing certain",
  }[gain.verdict];
  return `Plain mirrors at the same places give ${scoreText(metric, mirrors.objective)}, so ${reading}.`;
}

function caveatsOf({ assumptions, unreachedSkins, freeSkins = [] }: SearchResults): string[] {
  const { snapshots, fades, powerErrorDb } = assumptions;
  const fading = fades === null ? "" : `, ${counted(fades, "fade")}`;
  return [
    ...unreachedSkins.map(
      (skin) => `No station reaches the face of skin ${skin}, so it does nothing. Move or turn it.`,
    ),
    ...freeSkins.map((skin) => `Skin ${skin} hangs on no wall, so it would need a mast.`),
    snapshots === "ideal"
      ? "The covariances are ideal: exact, so the chart feeds on signals far below the noise, which no receiver can do."
      : `Each covariance is estimated from ${counted(snapshots, "noisy sample")}${fading} and ${fixed(powerErrorDb, 1)} dB of unknown handset power.`,
    ...(assumptions.diffraction === false ? [NO_DIFFRACTION] : []),
  ];
}

export const NO_DIFFRACTION =
  "There is no diffraction in this model. It lights real shadows, often far more strongly than a small skin does.";

/** What was made of the scene's file. */
export function mapNotes(map: SceneSummary): string[] {
  const dropped = Object.entries(map.dropped).map(([reason, count]) => `${count} (${reason})`);
  const parts = map.parts > 0 ? ` and ${counted(map.parts, "building part")}` : "";
  const heights =
    map.heightsGuessed + map.heightsFromLevels > 0
      ? `; ${map.heightsFromLevels} heights come from levels and ${map.heightsGuessed} are guessed`
      : "";
  const unknown = map.unknownMaterials ?? [];
  return [
    map.triangles === undefined
      ? `The map has ${counted(map.buildings, "building")}${parts}${heights}.`
      : `The scene has ${counted(map.triangles, "triangle")}.`,
    ...(dropped.length > 0 ? [`Left out: ${dropped.join(", ")}.`] : []),
    ...(unknown.length > 0
      ? [
          `These are no radio materials, so scene.material stands in: ${unknown.slice(0, 8).map(quote).join(", ")}${unknown.length > 8 ? ", …" : "."}`,
        ]
      : []),
  ];
}

export function pointNotes(
  { total, lineOfSight, reflectedOnly, noPath, inCourtyards, indoors }: PointCounts,
  { users }: Scenario,
): string[] {
  return [
    `Of ${counted(total, "point")}, ${percent(lineOfSight / total)} see a station, ${percent(reflectedOnly / total)} are reached only indirectly and ${percent(noPath / total)} have no path.`,
    ...(inCourtyards > 0
      ? [
          `In closed courtyards, and ${users.courtyards ? "among the users" : "left out"}: ${counted(inCourtyards, "grid point")}.`,
        ]
      : []),
    ...(indoors > 0 ? [`Inside a building: ${counted(indoors, "point")} from the file.`] : []),
  ];
}
