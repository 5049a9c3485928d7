// What only a full study needs of a scenario, checked before any work.
import { sum } from "d3-array";
import { antennaCount } from "../channel/station.js";
import { neighbourhoodOf } from "../chart/affinities.js";
import { anchorCount } from "../chart/anchors.js";
import { matrixLength } from "../channel/spectra.js";
import { FINGERPRINT_ANCHORS } from "../chart/fingerprint.js";
import { combinationCount, type SearchMethod } from "../design/search.js";
import type { Document, KeyPath } from "../formats/yaml-document.js";
import { LIMITS } from "./limits.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { samplesPerWalk } from "./site-world.js";
import type { Site } from "./site.js";
import type { Subject } from "./validate.js";

const FEWEST_POINTS = 20;
const MOST_EXHAUSTIVE_BY_DEFAULT = 1000;

export function searchMethodOf({ document, skins }: Subject["site"]): SearchMethod {
  const combinations = combinationCount(skins.map(({ codebook }) => codebook.length));
  return document.settings.search.method ?? (combinations <= MOST_EXHAUSTIVE_BY_DEFAULT ? "exhaustive" : "greedy");
}

function checkNothingToTrace(document: ScenarioDocument): void {
  const { walks, world } = document.settings;
  const key = (walks && ["walks"]) ?? (world?.route && ["world", "route"]) ?? (world?.scene && ["world", "scene"]);
  if (key)
    refuse(document, key, "which needs paths that the imported ones do not hold. Remove it, or run without --paths.");
}

export function checkFeasible(site: Site, importedPaths: boolean = false): void {
  if (site.document.settings.vary)
    refuse(
      site.document,
      ["vary"],
      "but a study is of one scenario. Remove it, or run the sweep with skinchart run, or each of variantsOf(scenario).",
    );
  if (importedPaths) checkNothingToTrace(site.document);
  const { document, stations } = site;
  const { users, walks } = document.settings;
  const antennas = stations.map(antennaCount);
  checkSearchable(site, antennas, ["users", users.file === undefined ? "count" : "file"]);
  const mostPoints = mostPointsFor(antennas);
  if (walks && walks.count * samplesPerWalk(walks) > mostPoints)
    refuse(
      document,
      ["walks", "count"],
      `but these arrays allow ${mostPoints} samples on all walks. Take fewer or shorter ones.`,
    );
}

function mostPointsFor(antennas: readonly number[]): number {
  return Math.floor(LIMITS.covarianceEntries / sum(antennas, matrixLength));
}

function checkMostPoints(document: Document<unknown>, key: KeyPath, points: number, antennas: readonly number[]): void {
  const most = mostPointsFor(antennas);
  if (points > most)
    refuse(document, key, `but these arrays allow ${most} points in a study. Use fewer points or antennas.`);
}

/** Before the points are placed, which takes seconds for a million. */
export function checkPointCount(document: ScenarioDocument): void {
  const { users, stations } = document.settings;
  const antennas = stations.map(antennaCount);
  // An array that is too large has a message of its own.
  if (users.file === undefined && Math.max(...antennas) <= LIMITS.antennasPerStation)
    checkMostPoints(document, ["users", "count"], users.count, antennas);
}

/** `antennas` are those of each station, and `pointsKey` is the key that sets the number of points. */
export function checkSearchable(site: Subject["site"], antennas: readonly number[], pointsKey: KeyPath): void {
  const { document, skins, users } = site;
  const { chart, measurement } = document.settings;
  const points = users.positionsM.length / 3;
  if (points < FEWEST_POINTS)
    refuse(document, pointsKey, `but a chart needs at least ${FEWEST_POINTS} points, not ${points}. Add more.`);
  checkMostPoints(document, pointsKey, points, antennas);

  const anchors = anchorCount(points, chart.anchors);
  if (anchors < FINGERPRINT_ANCHORS || anchors === points) {
    const why = `which labels ${anchors} of ${points} points. Label at least ${FINGERPRINT_ANCHORS}, and leave some to score.`;
    refuse(document, ["chart", "anchors"], why);
  }
  const { perplexity, neighbours } = neighbourhoodOf(
    { ...chart, method: chart.method === "t-sne" ? "t-sne" : "st-sne" },
    points,
  );
  if (perplexity >= neighbours) {
    const why = `but a perplexity of ${perplexity} needs more than the ${neighbours} neighbours that each point has.`;
    refuse(document, ["chart", "perplexity"], `${why} Lower it, or use more points or neighbours.`);
  }
  if (points * neighbours > LIMITS.affinities) {
    const key = chart.neighbours === undefined ? "perplexity" : "neighbours";
    refuse(
      document,
      ["chart", key],
      `but ${points} points allow ${Math.floor(LIMITS.affinities / points)} neighbours each. Lower it.`,
    );
  }
  if (measurement.snapshots !== "ideal" && measurement.snapshots < Math.max(...antennas)) {
    const why = `but the covariance of ${Math.max(...antennas)} antennas has a logarithm only from that many samples on. Raise it.`;
    refuse(document, ["measurement", "snapshots"], why);
  }
  const combinations = combinationCount(skins.map(({ codebook }) => codebook.length));
  if (searchMethodOf(site) === "exhaustive" && combinations > LIMITS.exhaustiveCombinations) {
    const why = `but there are ${combinations} combinations; the limit is ${LIMITS.exhaustiveCombinations}. Use greedy, or fewer slopes.`;
    refuse(document, ["search", "method"], why);
  }
}
