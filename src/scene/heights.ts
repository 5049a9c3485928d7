import type { Footprint } from "../formats/footprints.js";

const METRES_PER_FOOT = 0.3048;
const TALLEST_M = 1000;

export const HEIGHT_KEYS = ["height", "building:height", "height_m", "heightm"];
export const LEVEL_KEYS = ["building:levels", "levels", "building_levels", "num_floors"];

/** The first of the keys that has a value. Data sets write 0 or −1 for unknown. */
export function firstTag({ tags }: Footprint, keys: readonly string[]): { key: string; value: unknown } | undefined {
  const key = keys.find((name) => ![undefined, null, "", 0, -1, "0", "-1"].includes(tags[name] as string));
  return key === undefined ? undefined : { key, value: tags[key] };
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim().toLowerCase() : "";
}

/** Reads 12, "12.5 m", "12,5", "40 ft" and 40'6". Undefined for anything else, or for a height no building has. */
export function readLengthM(value: unknown): number | undefined {
  const match = /^(\d+(?:[.,]\d+)?)\s*(?:m|met(?:er|re)s?|(ft|feet|')\s*(?:(\d+)\s*(?:"|in))?)?$/.exec(textOf(value));
  if (!match) return undefined;
  const [, amount, feet, inches = "0"] = match;
  const lengthM = (Number(amount.replace(",", ".")) + Number(inches) / 12) * (feet ? METRES_PER_FOOT : 1);
  return lengthM > 0 && lengthM <= TALLEST_M ? lengthM : undefined;
}

/** Of a list or range such as "2,4" or "3-5", the most; "2,5" alone reads as five, like any other list. */
export function readLevels(value: unknown): number | undefined {
  const counts = textOf(value)
    .split(/[,;-]/)
    .map((part) => (part.trim() === "" ? NaN : Number(part)));
  const most = Math.max(...counts);
  return most > 0 && most <= 200 ? most : undefined;
}

export function isUnderground(footprint: Footprint): boolean {
  return footprint.tags.location === "underground" || Number(firstTag(footprint, LEVEL_KEYS)?.value) < 0;
}
