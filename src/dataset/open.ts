// From a user's files to a dataset.
import { InputError } from "../formats/input-error.js";
import { containerOf, type NamedArray, product, shapeText, type Variable, variableOf } from "../formats/variable.js";
import { readArrays } from "./arrays.js";
import type { OpenedDataset } from "./channels.js";
import { containerAt, openSources } from "./containers.js";
import { readDeepMimo, readRenamedDeepMimo } from "./deepmimo.js";
import { readSounderRecords } from "./dichasus.js";
import { type DataSource, filesOf, type Found, type Inputs, type Reader, type SourceFinder } from "./inputs.js";
import { ROW_FOR_EACH } from "./join.js";
import {
  countOf,
  joinLabels,
  positionsInMetres,
  readPositions,
  readTimes,
  rowsText,
  timesInSeconds,
} from "./labels.js";
import type { OpenOptions } from "./options.js";
import { readPathTable, readWisecom } from "./path-files.js";
import { flaggedLabels, type LabelKind, seriesNamed } from "./roles.js";
import { counted, listed } from "./words.js";

/** The formats that have a layout of their own. All else is arrays. */
const READERS: readonly Reader[] = [readSounderRecords, readDeepMimo, readWisecom, readPathTable];

/** Files that the options name, and those that belong beside the data, come from `find`: by default, from `sources`. */
export async function openDataset(
  sources: readonly DataSource[],
  options: OpenOptions = {},
  find?: SourceFinder,
): Promise<OpenedDataset> {
  if (sources.length === 0) throw new InputError({ file: "data" }, "no file is given.");
  const files = sources.flatMap(filesOf);
  const sought = new Set<string>();
  const findNoted: SourceFinder = (name) => {
    sought.add(name);
    return find ? find(name) : [...sources, ...files].find((source) => source.name === name);
  };
  const flagged = {
    positions: await flaggedVariables("positions", options, findNoted),
    times: await flaggedVariables("times", options, findNoted),
  };
  const inputs: Inputs = { sources, files, options, find: findNoted, flagged };
  try {
    return await readInputs(inputs, sought);
  } catch (error) {
    const [table] = flagged.positions ?? [];
    if (!(error instanceof InputError && table?.emptyTail)) throw error;
    // Where the empty rows are too many for the samples, they were a spreadsheet's padding.
    const positions = [{ ...table, shape: table.shape.with(0, table.shape[0] - table.emptyTail) }];
    return readInputs({ ...inputs, flagged: { ...flagged, positions } }, sought).catch(() => Promise.reject(error));
  }
}

/** `sought` grows by the names of the files that a reader asks for. */
async function readInputs(inputs: Inputs, sought: ReadonlySet<string>): Promise<OpenedDataset> {
  const { sources, options } = inputs;
  for (const read of READERS) {
    const found = await read(inputs);
    if (!found) continue;
    const isRead = ({ name }: DataSource): boolean => sought.has(name) || found.files!.includes(name);
    const unread = sources.filter((source) => !filesOf(source).some(isRead)).map(({ name }) => name);
    const reading = [...found.reading, ...(unread.length > 0 ? [`Not read: ${listed(unread)}.`] : [])];
    return labelled(sources[0].name, { ...found, reading }, inputs);
  }
  const { containers, companions } = await openSources(sources);
  const renamed = containers.length === 1 ? await readRenamedDeepMimo(containers[0], options) : undefined;
  return labelled(sources[0].name, renamed ?? readArrays(containers, companions, inputs), inputs);
}

/** Reads arrays in memory as if they were an .npz file: `datasetOf({ H, positions })`. */
export function datasetOf(arrays: Readonly<Record<string, NamedArray>>, options: OpenOptions = {}): OpenedDataset {
  const file = "memory";
  const variables = Object.entries(arrays).map(([name, array]) => {
    const needed = product(array.shape) * (array.complex ? 2 : 1);
    if (ArrayBuffer.isView(array.data) && array.data.length === needed) return variableOf(file, name, array);
    const shape = `${array.complex ? "complex" : "real"} ${shapeText(array.shape)}`;
    throw new InputError({ file }, `${name} is ${shape}, so its data must be a typed array of ${needed} numbers.`);
  });
  const [positions, times] = [options.positions, options.times].map((name) => name?.replace(/^:?/, ":"));
  const inputs = { options: { ...options, positions, times }, flagged: {} };
  return labelled(file, readArrays([containerOf(file, "arrays", variables)], [], inputs), inputs);
}

/** The variable, or the cells, that FILE or FILE:variable stands for. */
async function flaggedVariables(
  kind: LabelKind,
  options: OpenOptions,
  find: SourceFinder,
): Promise<readonly Variable[] | undefined> {
  const flag = options[kind];
  if (flag === undefined || flag.startsWith(":")) return undefined;
  const whole = find(flag);
  if (whole) return flaggedLabels(await containerAt(whole), kind);
  const colon = flag.lastIndexOf(":");
  const source = colon > 0 ? find(flag.slice(0, colon)) : undefined;
  if (!source) throw new InputError({ file: flag }, `there is no such file of ${kind}. Check the path.`);
  return seriesNamed(await containerAt(source), flag.slice(colon + 1)).parts;
}

function labelled(
  name: string,
  found: Found,
  { options, flagged }: Pick<Inputs, "options" | "flagged">,
): OpenedDataset {
  const { samples, signals, read, placeOf } = found.channels;
  checkAllApply(name, found, options);
  if (samples === 0 || signals.length === 0 || signals.some(({ width, rows }) => width === 0 || rows === 0))
    throw new InputError({ file: name }, "its channels are empty. Give at least one sample with at least one value.");
  const places = flagged.positions ? joinLabels(flagged.positions.map(readPositions)) : found.positions;
  const stamps = flagged.times ? joinLabels(flagged.times.map(readTimes)) : found.times;
  for (const kind of ["positions", "times"] as const) {
    const labels = kind === "positions" ? places : stamps;
    if (!labels && options[kind] !== undefined)
      throw new InputError({ file: name }, `this format has no variable ${options[kind]}. Give --${kind} a file.`);
    if (!labels || countOf(labels) === samples) continue;
    const { file, where } = placeOf(0, samples - 1);
    const problem = `${rowsText(labels)}, but there are ${counted(samples, "sample")}; the last is ${where} in ${file}.`;
    throw new InputError({ file: labels.file }, `${problem} ${ROW_FOR_EACH}`);
  }
  const metres = places && positionsInMetres(places, options.positionUnit ?? found.positionUnit);
  const seconds = stamps && timesInSeconds(stamps, options.timeUnit);
  return {
    samples,
    signals,
    read,
    placeOf,
    reading: [...found.reading, ...[metres, seconds].flatMap((own) => own?.reading ?? [])],
    listsUnreached: found.listsUnreached,
    positions: metres?.positions,
    timesS: seconds?.timesS,
    resolved: JSON.parse(JSON.stringify(found.resolved)) as Found["resolved"],
  };
}

const FOR_EVERY_FORMAT = ["positions", "positionUnit", "times", "timeUnit", "expected", "hints"];

/** A reader lists in `resolved` every option that it takes, even if that has no value. */
function checkAllApply(file: string, { resolved }: Found, options: OpenOptions): void {
  const [idle] = Object.entries(options).filter(
    ([key, value]) => value !== undefined && !(key in resolved) && !FOR_EVERY_FORMAT.includes(key),
  );
  if (!idle) return;
  const problem = `--${idle[0]} does not apply to this kind of file. Leave it out; docs/data.md says what each format takes.`;
  throw new InputError({ file }, problem);
}
