// What a form needs to know of a JSON schema.
import type { z } from "zod";
import { capitalised } from "../../report/words.js";

export type Shape = z.core.JSONSchema.JSONSchema;

const UNITS = {
  MPerS: "m/s",
  GHz: "GHz",
  MHz: "MHz",
  Dbm: "dBm",
  Db: "dB",
  Deg: "°",
  Wavelengths: "λ",
  M: "m",
  S: "s",
};
const UNITS_BY_KEY: Readonly<Record<string, string>> = { position: "m", area: "m" };

/** The words and the unit that a key is made of. */
export function nameOf(key: string): { label: string; unit?: string } {
  const [ending = "", unit = UNITS_BY_KEY[key]] = Object.entries(UNITS).find(([own]) => key.endsWith(own)) ?? [];
  const words = key.slice(0, key.length - ending.length).replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return { label: capitalised(words).replace("Tx", "Transmit").replace("Gps", "GPS"), unit };
}

export function propertiesOf(shape: Shape): Record<string, Shape> {
  return (shape.properties ?? {}) as Record<string, Shape>;
}

/** Undefined unless every value can be listed. */
export function choicesOf(shape: Shape): unknown[] | undefined {
  return shape.type === "boolean" ? [true, false] : shape.enum;
}

/** The names of a fixed row of numbers, if the shape allows one. */
export function partsOf(shape: Shape): string[] | undefined {
  const length = [shape, ...(shape.anyOf ?? [])].find(({ prefixItems }) => prefixItems)?.prefixItems?.length;
  return { 2: ["lowest", "highest"], 3: ["x", "y", "z"], 4: ["west", "south", "east", "north"] }[length ?? 0];
}
