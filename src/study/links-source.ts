// What the two kinds of links have in common: the files that their keys name, and what a search takes from them.
import { type DataSource, filesOf, type SourceFinder } from "../dataset/inputs.js";
import { countOf, positionsInMetres, readPositions } from "../dataset/labels.js";
import { sampleText } from "../dataset/channels.js";
import { findSeries, flaggedLabels, seriesNamed } from "../dataset/roles.js";
import { counted } from "../dataset/words.js";
import { baseName, type ByteSource } from "../formats/byte-source.js";
import { openContainer } from "../formats/container.js";
import { InputError } from "../formats/input-error.js";
import type { Container, Variable } from "../formats/variable.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { indicesUpTo, pickRows } from "../numeric/arrays.js";
import type { Grid } from "../skin/panel.js";
import type { Slope } from "../skin/profile.js";
import type { ChannelsOf } from "./channels.js";
import type { LinksDocument } from "./links-schema.js";
import { refuse } from "./scenario.js";
import type { SearchedSkin } from "./sweep.js";
import type { Workshop } from "./trace.js";

export interface LinkInputs {
  readonly document: LinksDocument;
  /** What `file` names. */
  readonly data?: DataSource;
  readonly find: SourceFinder;
}

export interface LinkUsers {
  /** [users, 3] */
  readonly positionsM: Float64Array;
  readonly count: number;
  /** Such as "R_xy in data.mat has 3,200 rows". */
  readonly text: string;
  readonly reading: string;
}

interface LinkSkin extends Grid, SearchedSkin {
  /** Whether anything passes between its face and the station. */
  readonly reached: boolean;
}

/** Links in either form, ready for a search. */
export interface LinkSource {
  readonly form: "matrices" | "path lists";
  /** How the files were read, and what was assumed. */
  readonly reading: readonly string[];
  readonly users: LinkUsers;
  readonly antennas: number;
  readonly userAntennas: number;
  readonly skins: readonly LinkSkin[];
  readonly covariance: "paths" | "coherent";
  /** Each user's power gain without a skin, to one of the station's antennas. */
  readonly directGains: Float64Array;
  /** Works out each skin's response for each of its `slopes`. `transmitSnr` is the sent power over the noise power. */
  prepare(slopes: readonly (readonly Slope[])[], transmitSnr: number, workshop: Workshop): Promise<ChannelsOf>;
}

export const IN_LINKS_FILE = "in a links file, as docs/links.md shows";

export function refuseIdleKeys(
  document: LinksDocument,
  keys: readonly (readonly [KeyPath, unknown])[],
  why: string,
): void {
  const idle = keys.find(([, value]) => value);
  if (idle) refuse(document, idle[0], `but ${why}. Leave it out.`);
}

/** A file in the folder that `file` names, or else beside the links file. */
export function fileNamed({ data, find }: LinkInputs, name: string): ByteSource | undefined {
  const inFolder = data && "files" in data ? filesOf(data).find((own) => baseName(own.name) === name) : undefined;
  const found = inFolder ?? find(name);
  return found && "read" in found ? found : undefined;
}

/** A variable of the container, or the array in a file of its own. */
export async function variableNamed(
  inputs: LinkInputs,
  container: Container | undefined,
  key: KeyPath,
  name: string,
): Promise<Variable> {
  const file = container && findSeries(container, name) ? undefined : fileNamed(inputs, name);
  const own = file && (await openContainer(file));
  if (own && key[0] === "positions") return flaggedLabels(own, "positions")[0];
  const arrays = own?.variables ?? (container && seriesNamed(container, name).parts);
  if (!arrays) refuse(inputs.document, key, "but there is no such file. To name a variable, set file too.");
  return arrays.length === 1
    ? arrays[0]
    : refuse(inputs.document, key, `which holds ${arrays.length} arrays. Name one.`);
}

export function usersAt(variable: Variable, document: LinksDocument): LinkUsers {
  const labels = readPositions(variable);
  const { positions, reading } = positionsInMetres(labels, document.settings.positionUnit);
  const [count, unknown] = [countOf(labels), positions.valuesM.findIndex(Number.isNaN)];
  if (unknown >= 0) {
    const problem = `${labels.origin} has no position for ${sampleText(Math.floor(unknown / positions.columns))}.`;
    const fix = "A search scores every user against its true position: give it, or remove that user from every link.";
    throw new InputError({ file: labels.file }, `${problem} ${fix}`);
  }
  if (document.settings.chart.dimensions > positions.columns)
    refuse(document, ["chart", "dimensions"], `but ${labels.origin} has no heights. Use 2.`);
  const positionsM = pickRows(positions.valuesM, positions.columns, indicesUpTo(count), 3);
  if (positionsM.every((value, i) => value === positionsM[i % 3]))
    throw new InputError({ file: labels.file }, `${labels.origin} puts every user at one place. Give their positions.`);
  return { positionsM, count, text: `${labels.origin} has ${counted(count, "row")}`, reading };
}

export function gridText({ columns, rows, spacingWavelengths }: Grid, elements: string): string {
  return `${columns} × ${rows} ${elements}, ${spacingWavelengths} wavelengths apart`;
}
