// The links file, which describes a user's own links. docs/links.md lists its keys.
import { z } from "zod";
import { LINK_AXES } from "../dataset/link-axes.js";
import { ELEMENT_ORDERS } from "../dataset/link-values.js";
import { METRES_PER } from "../dataset/options.js";
import type { Document } from "../formats/yaml-document.js";
import { LIMITS } from "./limits.js";
import { between } from "./schema-numbers.js";
import { scenarioSchema } from "./schema.js";

const { formatVersion, radio, chart, scores, search, seed, ...scenario } = scenarioSchema.shape;
const panel = scenario.skins.unwrap().element.shape;
const measurement = scenario.measurement.unwrap();

/** A key of a scenario whose default here depends on the data. */
function open<Value extends z.ZodType>(key: z.ZodDefault<Value>): z.ZodOptional<Value> {
  return key.unwrap().optional().describe(key.description!);
}

function source(what: string): z.ZodOptional<z.ZodString> {
  return z.string().min(1).optional().describe(`The variable or the file that holds ${what}.`);
}

function axesOf<Names extends readonly string[]>(
  names: Names,
): z.ZodOptional<z.ZodArray<z.ZodEnum<z.core.util.ToEnum<Names[number]>>>> {
  return z
    .array(z.enum(names))
    .refine((own) => new Set(own).size === own.length, "it repeats a name")
    .optional();
}

const skin = z.strictObject({
  fromUsers: source("the leg between the users and this skin"),
  toStation: source("the leg between this skin and the station"),
  columns: open(panel.columns),
  rows: open(panel.rows),
  spacingWavelengths: open(panel.spacingWavelengths),
  order: z.enum(ELEMENT_ORDERS).optional().describe("How matrices number the meta-atoms. By default, by-column."),
  azimuthDeg: panel.azimuthDeg.describe("For path lists, where the panel faces: 0 is along x, and 90 along y."),
  codebook: panel.codebook,
});

export const linksSchema = z.strictObject({
  formatVersion,
  file: z.string().min(1).optional().describe("The file or folder that holds the links, relative to this file."),
  direct: source("the link between the users and the station"),
  positions: source("the users' positions"),
  positionUnit: z.enum(Object.keys(METRES_PER)).optional(),
  skins: z.array(skin).min(1).max(LIMITS.skins).optional().describe("List the skins, each with its two legs."),
  axes: z
    .strictObject({
      direct: axesOf(LINK_AXES.direct),
      fromUsers: axesOf(LINK_AXES.fromUsers),
      toStation: axesOf(LINK_AXES.toStation),
    })
    .optional(),
  station: scenario.stations.element.omit({ position: true, polarisation: true }).optional(),
  listed: z.enum(["downlink", "uplink"]).optional().describe("Which way the paths of the lists run."),
  snrDb: between(-100, 80).optional().describe("The median user's direct signal over the noise at one antenna, in dB."),
  radio,
  measurement: measurement.extend({ covariance: open(measurement.shape.covariance) }).prefault({}),
  chart,
  scores,
  search,
  seed,
});

/** What a path list's station and skins are unless the file says otherwise: the same as a scenario's. */
export const USUAL_STATION = linksSchema.shape.station.unwrap().parse({});
export const USUAL_PANEL = z.object(panel).pick({ columns: true, rows: true, spacingWavelengths: true }).parse({});

/** A links file as users write it. */
export type LinksInput = z.input<typeof linksSchema>;

export type LinksSettings = z.output<typeof linksSchema>;

export type LinksDocument = Document<LinksSettings>;
