// The scenarios that `vary` stands for: one for each combination of its values.
import { cross, range } from "d3-array";
import { InputError, quote } from "../formats/input-error.js";
import { checkDocument, describePath, type KeyPath, plain } from "../formats/yaml-document.js";
import { LIMITS } from "./limits.js";
import type { ScenarioDocument } from "./scenario.js";
import { scenarioSchema } from "./schema.js";

export interface Variant {
  /** By key, as `vary` writes it. */
  readonly values: Readonly<Record<string, unknown>>;
  /** It has no `vary`. A varied value's place is where `vary` lists it. */
  readonly document: ScenarioDocument;
}

/** One value of one key, the places in the scenario that it fills, and where `vary` lists it. */
interface Change {
  readonly key: string;
  readonly paths: readonly KeyPath[];
  readonly value: unknown;
  readonly listedAt: KeyPath;
}

type Branch = Record<PropertyKey, unknown>;

const KEY = /^[a-z][\w -]*(\.[a-z][\w -]*|\[(\d+|\*)\])*$/i;

/** The keys that an entry of `vary` moves together. */
export function keysIn(entry: string): string[] {
  return entry.split(",").map((key) => key.trim());
}

export function valueText(value: unknown): string {
  return value === null ? "default" : typeof value === "string" ? value : JSON.stringify(value);
}

export function describeValues(values: Variant["values"]): string {
  return Object.entries(values)
    .map(([key, value]) => `${key} = ${valueText(value)}`)
    .join(", ");
}

/** Says which combination a fault belongs to. */
export function blame(values: Variant["values"], error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(error.place, `${error.problem} (In the combination ${describeValues(values)}.)`);
}

/** The last entry of `vary` changes fastest. Each variant has passed the schema's checks. */
export function variantsOf(document: ScenarioDocument): Variant[] {
  const { vary, ...base } = document.settings;
  if (!vary) return [{ values: {}, document }];
  const count = Object.values(vary).reduce((product, { length }) => product * length, 1);
  if (Object.keys(vary).length === 0)
    refuseAt(document, ["vary"], "is empty. List a key with its values, or remove it.");
  if (count > LIMITS.variants)
    refuseAt(document, ["vary"], `has ${count} combinations; the limit is ${LIMITS.variants}. List fewer values.`);
  const axes = Object.entries(vary).map(([entry, values]) => stepsOf(document, entry, values));
  checkApart(
    document,
    axes.flatMap(([first]) => first),
  );
  return axes
    .reduce((partial, steps) => cross(partial, steps, (before, step) => [...before, ...step]), [[]])
    .map((changes) => {
      const values = Object.fromEntries(changes.map(({ key, value }) => [key, value]));
      const settings = structuredClone(base);
      for (const { paths, value } of changes) for (const path of paths) setAt(settings, path, value);
      const placeOf: ScenarioDocument["placeOf"] = (path) =>
        document.placeOf(changes.find(({ paths }) => paths.some((own) => overlap(own, path)))?.listedAt ?? path);
      try {
        return { values, document: checkDocument({ settings, placeOf }, scenarioSchema) };
      } catch (error) {
        throw blame(values, error);
      }
    });
}

function refuseAt(document: ScenarioDocument, path: KeyPath, problem: string): never {
  const entry = path.length > 1 ? `: ${quote(path[1])}` : "";
  throw new InputError(document.placeOf(path), `vary${entry} ${problem}`);
}

/** For each value of an entry, a change for each of its keys. */
function stepsOf(document: ScenarioDocument, entry: string, values: readonly unknown[]): Change[][] {
  const keys = keysIn(entry);
  const paths = keys.map((key) => pathsOf(document, entry, key));
  const seen = new Set<string>();
  return values.map((value, step) => {
    const listedAt = ["vary", entry, step];
    const own: unknown[] = keys.length > 1 && Array.isArray(value) ? value : keys.map(() => value);
    if (own.length !== keys.length)
      refuseAt(
        document,
        listedAt,
        `lists ${quote(value)} for ${keys.length} keys. Give one value for each, or for all.`,
      );
    if (seen.has(JSON.stringify(own))) refuseAt(document, listedAt, `lists ${quote(value)} twice. Remove one.`);
    seen.add(JSON.stringify(own));
    return keys.map((key, i) => ({ key, paths: paths[i], value: own[i], listedAt }));
  });
}

/** A name that the scenario lacks is left for the schema to judge. */
function pathsOf(document: ScenarioDocument, entry: string, key: string): KeyPath[] {
  const refuse = (problem: string): never => refuseAt(document, ["vary", entry], problem);
  if (!KEY.test(key)) refuse("is not a key. Write one as in chart.anchors, stations[0].tiltDeg or skins[*].columns.");
  const walk = (node: unknown, path: KeyPath, [step, ...rest]: readonly string[]): KeyPath[] => {
    if (step === undefined) return [path];
    const here = describePath(path);
    if (Array.isArray(node)) {
      if (node.length === 0) refuse(`looks into ${here}, which is empty. List some items there.`);
      const items = step === "*" ? range(node.length) : [Number(step)];
      if (!(items[0] < node.length))
        refuse(`names no item of ${here}. Write ${here}[*] for all, or an index from 0 to ${node.length - 1}.`);
      return items.flatMap((item) => walk(node[item], [...path, item], rest));
    }
    if (/^[\d*]/.test(step)) refuse(`takes ${here} for a list, but the scenario has none there. Vary it as a whole.`);
    if (node !== undefined && typeof node !== "object")
      refuse(`looks into ${here}, which is ${quote(node)} and has no keys. Vary it as a whole.`);
    const [name = step, child] = Object.entries(node ?? {}).find(([own]) => plain(own) === plain(step)) ?? [];
    if (path.length === 0 && name === "vary") refuse("would vary vary itself. Remove it.");
    return walk(child, [...path, name], rest);
  };
  return walk(document.settings, [], key.match(/[^.[\]]+/g)!);
}

/** Whether one path is the other, or lies within it. */
function overlap(a: KeyPath, b: KeyPath): boolean {
  return a.every((key, depth) => depth >= b.length || plain(String(key)) === plain(String(b[depth])));
}

function checkApart(document: ScenarioDocument, changes: readonly Change[]): void {
  for (const [i, { paths, listedAt }] of changes.entries()) {
    const rival = changes.slice(0, i).find((other) => cross(paths, other.paths, overlap).includes(true));
    if (rival) refuseAt(document, listedAt.slice(0, 2), `sets what ${quote(rival.key)} sets too. Keep one of them.`);
  }
}

function setAt(settings: Branch, path: KeyPath, value: unknown): void {
  const parent = path.slice(0, -1).reduce<Branch>((node, key) => {
    if (!Object.hasOwn(node, key)) node[key] = {};
    return node[key] as Branch;
  }, settings);
  parent[path.at(-1)!] = value;
}
