// locator.npz. docs/outputs.md describes it.
import { z } from "zod";
import { SIGNAL_KINDS } from "../channel/recording.js";
import { MOST_BEAMS } from "../chart/beams.js";
import type { Features } from "../chart/features.js";
import { VIEW_NAMES, viewLength } from "../chart/views.js";
import { type BinaryFile, InputError } from "../formats/input-error.js";
import { type NamedArray, readNpz, writeNpz } from "../formats/npz.js";
import type { Locator } from "./locator.js";

const LOCATOR_VERSION = 1;

const size = z.int().positive();
const numbers = z.array(z.number());
const powerLevels = z.object({
  noiseEdge: z.number().nonnegative(),
  faintest: z.number().positive(),
  floor: z.number().nonnegative(),
  unit: z.number().positive(),
  span: z.tuple([z.number(), z.number()]),
  fixedDirections: z.array(numbers),
  beams: z.array(numbers).max(MOST_BEAMS),
});
const columnLevels = z.object({ means: numbers, spreads: numbers, least: z.number().positive().optional() });

const manifestSchema = z.object({
  signals: z.array(z.object({ kind: z.enum(SIGNAL_KINDS), width: size, rows: size.optional() })).min(1),
  levels: z.array(z.union([powerLevels, columnLevels])),
  views: z
    .array(z.object({ name: z.enum(VIEW_NAMES), signal: z.int().nonnegative().optional(), factor: z.number() }))
    .min(1),
  dimensions: z.literal([2, 3]),
  radius: z.object({ factor: z.number(), least: numbers.length(2), powers: numbers.length(2) }).optional(),
  reading: z.record(z.string(), z.json()).optional(),
});

export function writeLocator({ map, factors, projection, atlas, radius, reading }: Locator): Uint8Array {
  const { signals, levels } = map;
  const { dimensions } = atlas;
  const views = map.views.map(({ name, signal }, i) => ({ name, signal, factor: factors[i] }));
  const manifest = new TextEncoder().encode(JSON.stringify({ signals, levels, views, dimensions, radius, reading }));
  const tables = {
    ...Object.fromEntries(map.views.map(({ axes }, i) => [`axes${i}`, axes])),
    projection,
    features: atlas.features,
  };
  const asArray = ({ points, length, values }: Features): NamedArray => ({ data: values, shape: [points, length] });
  return writeNpz({
    formatVersion: { data: Uint32Array.of(LOCATOR_VERSION), shape: [1] },
    manifest: { data: manifest, shape: [manifest.length] },
    ...Object.fromEntries(Object.entries(tables).flatMap(([name, table]) => (table ? [[name, asArray(table)]] : []))),
    positionsM: { data: atlas.positionsM, shape: [atlas.features.points, dimensions] },
    anchors: { data: atlas.anchors, shape: [atlas.anchors.length] },
  });
}

export function readLocator(file: BinaryFile): Locator {
  const refuse = (problem: string): never => {
    throw new InputError({ file: file.name }, problem);
  };
  const damaged = (what: string): never => refuse(`this locator's ${what} is damaged. Chart its data again.`);
  const npz = readNpz(file);
  if (!npz.has("manifest") || !npz.has("formatVersion"))
    refuse("this is no locator. Give the locator.npz that skinchart chart or run wrote first, and the data after it.");
  const [version] = npz.read("formatVersion", [1]);
  if (version !== LOCATOR_VERSION)
    refuse(`its format version is ${version}, but this skinchart reads ${LOCATOR_VERSION}. Upgrade skinchart.`);

  const text = new TextDecoder().decode(Uint8Array.from(npz.read("manifest", [-1])));
  let manifest: z.output<typeof manifestSchema>;
  try {
    manifest = manifestSchema.parse(JSON.parse(text));
  } catch {
    return damaged("manifest");
  }
  const { signals, levels, dimensions, radius, reading } = manifest;
  const fitting = signals.every(({ kind, width }, i) => {
    const own = levels[i];
    if (!own) return false;
    return "means" in own
      ? kind === "features" && own.means.length === width && own.spreads.length === width
      : kind !== "features" && [...own.fixedDirections, ...own.beams].every(({ length }) => length === 2 * width);
  });
  if (!fitting || levels.length !== signals.length || manifest.views.some(({ signal = 0 }) => signal >= signals.length))
    damaged("manifest");

  // Each table's rows must match the columns of the one before it.
  const table = (name: string, points: number, length: number = -1): Features => {
    const values = Float32Array.from(npz.read(name, [points, length]));
    const own = points < 0 ? { points: values.length / length, length } : { points, length: values.length / points };
    return own.points > 0 && own.length > 0 && own.length % 8 === 0 ? { ...own, values } : damaged(name);
  };
  let joinedLength = 0;
  const views = manifest.views.map(({ name, signal }, i) => {
    const length = viewLength(name, signals, levels, signal) || damaged("manifest");
    const axes = npz.has(`axes${i}`) ? table(`axes${i}`, length) : undefined;
    joinedLength += axes?.length ?? length;
    return { name, signal, axes };
  });
  const projection = npz.has("projection") ? table("projection", joinedLength) : undefined;
  const features = table("features", -1, projection?.length ?? joinedLength);
  const anchors = Int32Array.from(npz.read("anchors", [-1]));
  if (anchors.some((point) => point < 0 || point >= features.points) || (radius && anchors.length === 0))
    damaged("anchors");
  return {
    map: { signals, levels, views },
    factors: manifest.views.map(({ factor }) => factor),
    projection,
    atlas: { features, dimensions, positionsM: npz.read("positionsM", [features.points, dimensions]), anchors },
    radius,
    reading,
  };
}
