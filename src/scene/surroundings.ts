import { addScaled, type Vec3 } from "../numeric/vec3.js";
import type { Area, Point2, Ring } from "./building.js";
import type { MapSummary } from "./city.js";
import type { Scene } from "./scene.js";

export type Ground = "street" | "courtyard" | "built";

/** What became of a scene's file. A mesh has no buildings to count. */
export interface SceneSummary extends MapSummary {
  readonly triangles?: number;
  /** Names in a plain mesh file that are no radio material. */
  readonly unknownMaterials?: readonly string[];
}

/** What to draw in plan view. */
export interface Outlines {
  readonly roofs: readonly { readonly rings: readonly Ring[]; readonly heightM: number }[];
  readonly walls: readonly Ring[];
}

/** What a point is shut in by, and how high that reaches there. */
export interface Enclosure {
  readonly name?: string;
  readonly topM: number;
  /** Whether `topM` stands in for a height that the map lacks. */
  readonly isGuessed?: boolean;
}

/** A scene with what is known of its ground and buildings, whether it came from a map or from meshes. */
export interface Surroundings {
  readonly kind: "map" | "mesh";
  readonly scene: Scene;
  readonly summary: SceneSummary;
  /** What the buildings or meshes cover. */
  readonly extent: Area;
  /** The height of the lowest surface at a place; undefined where there is none. */
  readonly groundHeightM: (point: Point2) => number | undefined;
  /** Tells streets from closed courtyards and from buildings, within an area. */
  readonly groundWithin: (area: Area) => (point: Point2) => Ground;
  readonly enclosureOf: (point: Vec3) => Enclosure | undefined;
  readonly outlinesWithin: (area: Area) => Outlines;
}

/** Generated users keep this far from walls. Gaps narrower than twice this do not open a courtyard. */
export const WALL_CLEARANCE_M = 0.25;

/** The height that was guessed for the building behind a panel, if its map gave none. */
export function guessedHeightBehindM({ enclosureOf }: Surroundings, positionM: Vec3, normal: Vec3): number | undefined {
  const building = enclosureOf(addScaled(positionM, -0.25, normal));
  return building?.isGuessed ? building.topM : undefined;
}
