// What `walks` and `world` need of a site, checked before any work.
import { anchorCount } from "../chart/anchors.js";
import { rounded } from "../formats/csv.js";
import type { BinaryFile } from "../formats/input-error.js";
import type { Vec3 } from "../numeric/vec3.js";
import { areasOverlap } from "../scene/building.js";
import type { Surroundings } from "../scene/surroundings.js";
import { type Roadmap, roadmapOf } from "../scene/walks.js";
import { LIMITS } from "./limits.js";
import { refuse } from "./scenario.js";
import type { Scenario } from "./schema.js";
import { loadSurroundings } from "./site-scene.js";
import { pointsOf } from "./site-users.js";
import type { FileReader, Site } from "./site.js";

/** The scene after the survey. */
export interface LaterScene {
  readonly surroundings: Surroundings;
  /** The points that only this scene shuts in. Nobody stands there any more. */
  readonly builtOver: ReadonlySet<number>;
}

export const LATER_SCENE_KEY = ["world", "scene", "file"];
const FEWEST_WALK_SAMPLES = 10;

export async function loadLaterScene(site: Site, file: BinaryFile, readFile: FileReader): Promise<LaterScene> {
  const { document, surroundings: before, stations, skins, users } = site;
  const { settings } = document;
  // A map in degrees would otherwise start its metres at its own centre, which moves with every new building.
  const scene = { ...settings.scene, ...settings.world!.scene, origin: before.summary.origin };
  const surroundings = await loadSurroundings({ ...document, settings: { ...settings, scene } }, file, readFile);
  if ((surroundings.summary.origin && !scene.origin) || !areasOverlap(surroundings.extent, before.extent))
    refuse(document, LATER_SCENE_KEY, "which does not lie where scene.file does. Give both in the same coordinates.");

  const isShutIn = (point: Vec3): boolean => Boolean(surroundings.enclosureOf(point) && !before.enclosureOf(point));
  for (const [kind, devices] of Object.entries({ station: stations, skin: skins })) {
    const index = devices.findIndex(({ positionM }) => isShutIn(positionM));
    if (index >= 0)
      refuse(document, LATER_SCENE_KEY, `in which ${kind} ${index + 1} is inside a building. Move one of the two.`);
  }
  const points = pointsOf(users);
  const builtOver = new Set([...points.keys()].filter((point) => isShutIn(points[point])));
  if (builtOver.size > 0 && points.length - builtOver.size <= anchorCount(points.length, settings.chart.anchors)) {
    const why = `which builds over ${builtOver.size} of the ${points.length} points, so too few are left to score.`;
    refuse(document, LATER_SCENE_KEY, `${why} Spread the users over a larger area.`);
  }
  return { surroundings, builtOver };
}

export function samplesPerWalk({ durationS, intervalS }: NonNullable<Scenario["walks"]>): number {
  return Math.round(durationS / intervalS);
}

/** By default, a route is long enough to sweep the area at the anchors' density. */
export function routeSpacingM({ document, users }: Site): number {
  const { world, chart } = document.settings;
  const anchors = Math.max(1, anchorCount(users.positionsM.length / 3, chart.anchors));
  const [widthM, heightM] = [users.area[2] - users.area[0], users.area[3] - users.area[1]];
  return world!.route!.spacingM ?? Math.max(Math.sqrt((widthM * heightM) / anchors), (widthM + heightM) / anchors);
}

/** Undefined if nobody walks. */
export function planRoadmap(site: Site): Roadmap | undefined {
  const { document, surroundings, users } = site;
  const { walks, world, chart } = document.settings;
  const tooFar = (lengthM: number): string =>
    `which makes ${rounded(lengthM / 1000, 1)} km of walking; the limit is ${LIMITS.walkedM / 1000} km.`;
  if (walks) {
    const samples = samplesPerWalk(walks);
    if (samples < FEWEST_WALK_SAMPLES) {
      const why = `so a walk of ${walks.durationS} s has ${samples} samples; it needs ${FEWEST_WALK_SAMPLES}.`;
      refuse(document, ["walks", "intervalS"], `${why} Lower it, or walk for longer.`);
    }
    if (walks.count * samples > LIMITS.walkSamples) {
      const why = `so the walks have ${walks.count * samples} samples; the limit is ${LIMITS.walkSamples}.`;
      refuse(document, ["walks", "intervalS"], `${why} Raise it, or take fewer or shorter walks.`);
    }
    const lengthM = walks.count * walks.durationS * walks.speedMPerS;
    if (lengthM > LIMITS.walkedM)
      refuse(document, ["walks", "durationS"], `${tooFar(lengthM)} Take fewer or shorter walks.`);
  }
  if (world?.route) {
    const lengthM = anchorCount(users.positionsM.length / 3, chart.anchors) * routeSpacingM(site);
    if (lengthM > LIMITS.walkedM)
      refuse(document, ["world", "route", "spacingM"], `${tooFar(lengthM)} Set a smaller one.`);
  }
  if (!walks && !world?.route) return undefined;

  const roadmap = roadmapOf(surroundings, pointsOf(users));
  if (roadmap.starts.length > 0) return roadmap;
  const why = "but no clear line joins two of the users' points on open ground. Add points in the streets.";
  return refuse(document, walks ? ["walks"] : ["world", "route"], why);
}
