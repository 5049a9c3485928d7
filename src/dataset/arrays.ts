// Channels, covariances or features that are stored as arrays.
import { baseName } from "../formats/byte-source.js";
import { InputError } from "../formats/input-error.js";
import { type Container, product, shapeText, type Variable } from "../formats/variable.js";
import { bandOf, bandText } from "./band.js";
import { type Channels, sideBySide } from "./channels.js";
import type { Found, Inputs } from "./inputs.js";
import { type Joined, joinParts, shareOf } from "./join.js";
import { countOf, joinLabels, type Labels, readPositions, readTimes, sameLabels } from "./labels.js";
import type { OpenOptions } from "./options.js";
import * as roles from "./roles.js";
import { cirChannels, delaysAmong, isSionna } from "./sionna.js";
import { counted, listed, originText, signalsText } from "./words.js";

const READ_LABELS = { positions: readPositions, times: readTimes } as const;
const KU_LEUVEN_FILE = /^channel_measurement_\d+\.npy$/;

/** `companions` are files that may hold labels, but no channels. */
export function readArrays(
  stored: readonly Container[],
  companions: readonly Container[],
  { options: given, flagged }: Pick<Inputs, "options" | "flagged">,
): Found {
  const containers = stored.map(roles.withPairsJoined);
  const all = [...containers, ...companions];
  const isLeuven = KU_LEUVEN_FILE.test(baseName(containers[0].file));
  const options = isLeuven ? { axes: ["antennas", "subcarriers"], ...given } : given;
  const named = (kind: roles.LabelKind): Variable[] =>
    flagged[kind] ? [flagged[kind]] : namedInData(all, options[kind]);
  const delays = delaysAmong(all.flatMap(({ variables }) => variables));
  const taken = [...named("positions"), ...named("times"), ...delays];
  const count = flagged.positions && countOf(readPositions(flagged.positions));
  const series = chooseSeries(containers, options, taken, count);

  const labelsOf = (kind: roles.LabelKind): Labels | undefined => {
    const variables = options[kind] ? named(kind) : obviousInData(all, kind, series);
    const parts = variables.map(READ_LABELS[kind]);
    if (parts.length === 0) return undefined;
    const isShared = options.join !== "samples" && parts.every((part) => sameLabels(part, parts[0]));
    return isShared || options.join === "arrays" ? parts[0] : joinLabels(parts);
  };
  const [positions, times] = [labelsOf("positions"), labelsOf("times")];
  const [{ parts }] = series;
  const isCir = series.length === 1 && delays.length === parts.length && !options.axes && parts.every(isSionna);
  const band = isCir ? bandOf(parts[0].file, options) : undefined;
  const joined = series.map((own, i) => {
    const expected = shareOf(options.expected, i, series.length);
    if (!isCir) return joinParts(own.parts, { ...options, expected }, positions ?? times);
    const channelsOf = (part: number, axes: readonly string[]): Channels =>
      cirChannels(parts[part], delays[part], axes, band);
    return joinParts(parts, { ...options, expected }, positions ?? times, channelsOf);
  });
  const [{ axes, join }] = joined;
  return {
    channels: sideBySide(joined),
    reading: [
      ...series.flatMap((own, i) => describe(own, joined[i], options, positions ?? times)),
      ...(isCir ? [`These are the paths of Sionna's cir(), with the delays ${originText(delays[0])}.`] : []),
      ...(band ? [bandText(band)] : []),
      ...unusedText(containers[0], [...series.flatMap((own) => own.parts), ...taken]),
    ],
    resolved: { variable: series.map(({ name }) => name), axes, kind: options.kind, join, ...band },
    listsUnreached: isSionna(parts[0]),
    positions: positions && isLeuven ? { ...positions, unit: "mm" } : positions,
    times,
  };
}

/** The variables that ":name" stands for. */
function namedInData(containers: readonly Container[], flag: string | undefined): Variable[] {
  if (flag === undefined) return [];
  const found = containers.flatMap((container) => roles.findSeries(container, flag.slice(1))?.parts ?? []);
  return found.length > 0 ? found : [...roles.seriesNamed(containers[0], flag.slice(1)).parts];
}

/** Labels that their names give away. One position alone is a station's, unless there is one sample to a file. */
function obviousInData(
  containers: readonly Container[],
  kind: roles.LabelKind,
  series: readonly roles.Series[],
): Variable[] {
  const parts = new Set(series.flatMap((own) => own.parts));
  const [first] = parts;
  const isLong = ({ shape }: Variable): boolean => product(shape) > (kind === "times" ? 1 : 3);
  const fits = ({ shape }: Variable): boolean =>
    shape.some((length) => length > 3 && (length === parts.size || first.shape.includes(length)));
  return containers.flatMap((container) => {
    const free = { ...container, variables: container.variables.filter((variable) => !parts.has(variable)) };
    const [cells] = roles.labelCells(free, kind, series[0].parts.length);
    if (cells) return cells.parts;
    // A list called t or time may just as well be the delays of the taps.
    const isSure = kind === "positions" || parts.size > 1;
    const variable =
      roles.obviousLabels(free, kind, (own) => isLong(own) && fits(own) && (isSure || isSampleTimes(own, first))) ??
      (isSure ? roles.obviousLabels(free, kind, isLong) : undefined) ??
      (parts.size > 1 && containers.length >= parts.size ? roles.obviousLabels(free, kind) : undefined);
    return variable ? [variable] : [];
  });
}

function isSampleTimes(times: Variable, { shape }: Variable): boolean {
  return product(times.shape) === Math.max(...shape) || product(times.shape) === shape[0];
}

function chooseSeries(
  containers: readonly Container[],
  { variable, hints }: OpenOptions,
  taken: readonly Variable[],
  count?: number,
): roles.Series[] {
  const holders = (name: string): roles.Series[] => containers.flatMap((own) => roles.findSeries(own, name) ?? []);
  const isRemembered = hints?.variable?.every((name) => holders(name).length === containers.length);
  const names = variable ?? (isRemembered ? hints?.variable : undefined);
  const merged = (found: readonly roles.Series[]): roles.Series => ({
    name: found[0].name,
    parts: found.flatMap(({ parts }) => parts),
  });
  if (names) {
    return names.map((name) => {
      // Only a file of nothing but labels may lack the variable.
      const holding = containers.filter((own) => roles.findSeries(own, name) ?? !roles.holdsOnlyLabels(own, taken));
      return merged((holding.length > 0 ? holding : containers).map((own) => roles.seriesNamed(own, name)));
    });
  }
  const found = containers.flatMap((container) => {
    if (containers.length > 1 && roles.holdsOnlyLabels(container, taken)) return [];
    return roles.obviousChannels(container, taken, count) ?? refuseEmpty(container);
  });
  return [found.length > 0 ? merged(found) : refuseEmpty(containers[0])];
}

function refuseEmpty(container: Container): never {
  const fix = container.variables.length > 0 ? "Name them with --variable." : "Save them as an array of numbers.";
  const problem = `nothing in it looks like channels or features. ${roles.contentsText(container)} ${fix}`;
  throw new InputError({ file: container.file }, problem);
}

function describe({ name, parts }: roles.Series, joined: Joined, options: OpenOptions, labels?: Labels): string[] {
  const [first] = parts;
  const { axes, join, samples, signals } = joined;
  const more = join ? ` and ${counted(parts.length - 1, "more part")}, joined as more ${join},` : "";
  const origin = `${originText(join ? first : { ...first, name })}, ${first.type} ${shapeText(first.shape)},${more}`;
  const sentences = [
    `Channels: ${origin} read as ${shapeText(axes)}: ${counted(samples, "sample")}, with ${signalsText(signals)}.`,
  ];
  if (!options.axes && labels && axes.indexOf("samples") > 0)
    sentences.push(`The samples are on axis ${axes.indexOf("samples") + 1}, which is as long as ${labels.origin}.`);
  if (!options.axes && signals[0].kind === "features" && first.shape.length > 2 && first.shape.includes(2))
    sentences.push("If an axis of length 2 holds real and imaginary parts, call it complex in --axes.");
  return sentences;
}

function unusedText(container: Container, used: readonly Variable[]): string[] {
  const usedNames = new Set(used.map(({ name }) => name));
  const unused = roles
    .seriesOf(container.variables)
    .filter(({ parts }) => !parts.some((part) => usedNames.has(part.name)) && !roles.isLabel(parts[0]));
  const names = [...unused, ...container.others].map(({ name }) => name);
  return names.length > 0 ? [`Not read as channels: ${listed(names)}.`] : [];
}
