// From where to where a building reaches, by OpenStreetMap's Simple 3D Buildings tags.
import type { Footprint, FootprintMap } from "../formats/footprints.js";
import { InputError, quote } from "../formats/input-error.js";
import { firstTag, HEIGHT_KEYS, LEVEL_KEYS, readLengthM, readLevels } from "./heights.js";

const CANOPY_THICKNESS_M = 0.3;
/** A filling station's or a platform's roof. The default for buildings would be far too high. */
const CANOPY_HEIGHT_M = 4;

export interface HeightSettings {
  readonly levelHeightM: number;
  readonly defaultHeightM: number;
}

export interface Span {
  readonly baseM: number;
  readonly heightM: number;
  readonly source: "height" | "levels" | "guess" | "building";
}

/** `building` is the span of a part's building. Undefined if the tags put the base at or above the top. */
export function spanOf(
  footprint: Footprint,
  map: FootprintMap,
  settings: HeightSettings,
  building?: Span,
): Span | undefined {
  const refuse = (problem: string): undefined => {
    // Anyone may have typed an OpenStreetMap tag, so an unreadable one is passed over.
    if (map.source === "openstreetmap") return undefined;
    throw new InputError(footprint.place(), problem);
  };
  const read = (keys: string[], parse: (value: unknown) => number | undefined, fix: string): number | undefined => {
    const tag = firstTag(footprint, keys);
    return (
      tag && (parse(tag.value) ?? refuse(`the ${tag.key} of ${quote(footprint.name)} is ${quote(tag.value)}. ${fix}`))
    );
  };
  const lengthM = (keys: string[], parse = readLengthM): number | undefined =>
    read(keys, parse, "Give a height above 0 and up to 1000 m, such as 12.5.");
  const levelsM = (keys: string[], parse = readLevels): number | undefined => {
    const levels = read(keys, parse, "Give a number of levels, such as 4.");
    return levels && levels * settings.levelHeightM;
  };

  const { tags } = footprint;
  const isCanopy = tags.building === "roof" || tags["building:part"] === "roof";
  const statedBaseM =
    lengthM(["min_height", "building:min_height"], orGround(readLengthM)) ??
    levelsM(["building:min_level"], orGround(readLevels)) ??
    0;
  const topOf = (): [number, Span["source"]] => {
    const heightM = lengthM(HEIGHT_KEYS);
    if (heightM !== undefined) return [heightM, "height"];
    const wallsM = levelsM(LEVEL_KEYS);
    if (wallsM !== undefined) {
      // Levels leave the roof out. A flat roof at half a ridge's height encloses the same volume.
      const roofM = readLengthM(tags["roof:height"]) ?? (readLevels(tags["roof:levels"]) ?? 0) * settings.levelHeightM;
      return [wallsM + (tags["roof:shape"] === "flat" ? roofM : roofM / 2), "levels"];
    }
    if (building && building.heightM > statedBaseM) return [building.heightM, "building"];
    if (isCanopy) return [statedBaseM > 0 ? statedBaseM + CANOPY_THICKNESS_M : CANOPY_HEIGHT_M, "guess"];
    return [
      statedBaseM > 0
        ? Math.max(settings.defaultHeightM, statedBaseM + settings.levelHeightM)
        : settings.defaultHeightM,
      "guess",
    ];
  };
  const [heightM, source] = topOf();
  const hasBase = statedBaseM > 0 && statedBaseM < heightM;
  if (isCanopy && !hasBase) return { baseM: Math.max(0, heightM - CANOPY_THICKNESS_M), heightM, source };
  if (statedBaseM < heightM) return { baseM: statedBaseM, heightM, source };
  const problem = `${quote(footprint.name)} starts at ${statedBaseM} m and ends at ${heightM} m.`;
  return refuse(`${problem} Measure its height and count its levels from the ground.`);
}

/** A base at or below the ground is on the ground. */
function orGround(parse: (value: unknown) => number | undefined): (value: unknown) => number | undefined {
  return (value) => {
    const isText = typeof value === "string" || typeof value === "number";
    return parse(value) ?? (isText && Number.parseFloat(String(value)) <= 0 ? 0 : undefined);
  };
}
