// The study's answer in words: what the skins gain, how surely, and under which assumptions.
import { costSign, type Gain, pairedGain } from "../design/objective.js";
import type { MapSummary } from "../scene/city.js";
import { type ConfigurationResult, type PointCounts, type Results, winnerOf } from "../study/results.js";
import { counted, fixed, metres, objectiveName, percent, scoreText } from "./words.js";

export interface Answer {
  readonly headline: string;
  /** How sure the headline is, and what else reaches it. */
  readonly evidence: readonly string[];
  /** What would change it in the real world. */
  readonly caveats: readonly string[];
}

/** A gain below this share of the cost without skins is too small to plan on, however sure it is. */
const SLIGHT_GAIN = 0.05;

export function answerOf(results: Results): Answer {
  const [none] = results.configurations;
  const winner = winnerOf(results);
  const { errorM, knnErrorM } = winner ?? none;
  const fingerprinting = `Fingerprinting by the 3 nearest anchors, on the same channels, gives a median of ${metres(knnErrorM.p50)} m and a P90 of ${metres(knnErrorM.p90)} m, against the chart's ${metres(errorM.p50)} m and ${metres(errorM.p90)} m.`;
  if (!winner) {
    const spread = `These are means of ${results.assumptions.freshDraws} draws; from draw to draw the P90 moves by ±${metres(none.spread.p90M.standardDeviation)} m.`;
    return {
      headline: `With no skin, half the users are located within ${metres(errorM.p50)} m, and 90 % within ${metres(errorM.p90)} m.`,
      evidence: [`${spread} The scenario has no skin, so nothing was searched.`, fingerprinting],
      caveats: caveatsOf(results),
    };
  }
  return {
    headline: headlineOf(results, none, winner),
    evidence: [certaintyOf(results, winner.gain!), againstMirrors(results, winner), fingerprinting],
    caveats: caveatsOf(results),
  };
}

function headlineOf({ objective }: Results, none: ConfigurationResult, winner: ConfigurationResult): string {
  const [before, after] = [none, winner].map((own) => scoreText(objective.metric, own.objective));
  const name = objectiveName(objective);
  const { verdict, mean } = winner.gain!;
  const shortfall = objective.metric === "error" ? none.objective : 1 - none.objective;
  if (verdict !== "better")
    return `Skins do not help here: the ${name} is ${before} without them and ${after} with them.`;
  if (mean < SLIGHT_GAIN * shortfall)
    return `Skins barely help here: they move the ${name} from ${before} to ${after}.`;
  const subject = winner.profiles.length === 1 ? "The skin" : `The ${winner.profiles.length} skins`;
  const verb = `${objective.metric === "error" ? "cut" : "raise"}${winner.profiles.length === 1 ? "s" : ""}`;
  return `${subject} ${verb} the ${name} from ${before} to ${after}.`;
}

function gainText({ objective }: Results, { mean, interval95: [low, high] }: Gain): string {
  const text = (value: number): string => scoreText(objective.metric, value);
  return `${text(mean)} (95 % interval ${text(low)} to ${text(high)})`;
}

function certaintyOf(results: Results, gain: Gain): string {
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
  return `The gain is ${gainText(results, gain)} on ${draws}${origin}.${reading}`;
}

function againstMirrors(results: Results, winner: ConfigurationResult): string {
  const { metric } = results.objective;
  const mirrors = results.configurations.find(({ name }) => name === "specular")!;
  const [before, after] = [mirrors, winner].map(({ draws }) => draws.map((draw) => costSign(metric) * draw.objective));
  const gain = pairedGain(before, after);
  const reading = {
    better: `the phase pattern adds ${gainText(results, gain)}`,
    worse: "they do better than the phase pattern",
    unclear: "the phase pattern adds nothing certain",
  }[gain.verdict];
  return `Plain mirrors at the same places give ${scoreText(metric, mirrors.objective)}, so ${reading}.`;
}

function caveatsOf({ assumptions, unreachedSkins }: Results): string[] {
  const { snapshots, fades, powerErrorDb } = assumptions;
  const fading = fades === null ? "" : `, ${counted(fades, "fade")}`;
  return [
    ...unreachedSkins.map(
      (skin) => `No station reaches the face of skin ${skin}, so it does nothing. Move or turn it.`,
    ),
    snapshots === "ideal"
      ? "The covariances are ideal: exact, so the chart feeds on signals far below the noise, which no receiver can do."
      : `Each covariance is estimated from ${counted(snapshots, "noisy sample")}${fading} and ${fixed(powerErrorDb, 1)} dB of unknown handset power.`,
    NO_DIFFRACTION,
  ];
}

export const NO_DIFFRACTION =
  "There is no diffraction in this model. Real shadows are lit by it, often more strongly than by a small skin, so real gains may be much smaller.";

/** What was made of the map and the points. */
export function sceneNotes(map: MapSummary, points: PointCounts, courtyardsUsed: boolean): string[] {
  const dropped = Object.entries(map.dropped).map(([reason, count]) => `${count} (${reason})`);
  const heights =
    map.heightsGuessed + map.heightsFromLevels > 0
      ? `; ${map.heightsFromLevels} heights come from levels and ${map.heightsGuessed} are guessed`
      : "";
  const courtyards = `${counted(points.inCourtyards, "grid point")} in closed courtyards ${courtyardsUsed ? "count as users" : "are left out"}.`;
  return [
    `The map has ${counted(map.buildings, "building")}${heights}.${dropped.length > 0 ? ` Left out: ${dropped.join(", ")}.` : ""}`,
    `Of ${counted(points.total, "point")}, ${percent(points.lineOfSight / points.total)} see a station, ${percent(points.reflectedOnly / points.total)} are reached only indirectly and ${percent(points.noPath / points.total)} have no path.`,
    ...(points.inCourtyards > 0 ? [courtyards] : []),
    ...(points.indoors > 0 ? [`Inside a building: ${counted(points.indoors, "point")} from the file.`] : []),
  ];
}
