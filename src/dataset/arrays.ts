// Channels, covariances or features that are stored as arrays.
import { baseName } from "../formats/byte-source.js";
import { InputError, quote } from "../formats/input-error.js";
import { type Container, shapeText, type Variable } from "../formats/variable.js";
import { lengthOf, nameAxes } from "./axes.js";
import { bandOf, bandText } from "./band.js";
import { sideBySide } from "./channels.js";
import type { Found, Inputs } from "./inputs.js";
import { type Joined, joinParts, shareOf } from "./join.js";
import { canBePositions, countOf, type Labels } from "./labels.js";
import type { OpenOptions } from "./options.js";
import { namedInData, obviousPositions, obviousTimes, positionsFrom, timesFrom } from "./own-labels.js";
import * as roles from "./roles.js";
import { cirChannels, delaysAmong, sionnaForms } from "./sionna.js";
import { counted, listed, originText, signalsText } from "./words.js";

const KU_LEUVEN_SAMPLE = /^channel_measurement_\d+\.npy$/;
const KU_LEUVEN_POSITIONS = /^(user_positions|labels)\.npy$/;

/** `companions` are files that may hold labels, but no channels. */
export function readArrays(
  stored: readonly Container[],
  companions: readonly Container[],
  { options: given, flagged }: Pick<Inputs, "options" | "flagged">,
): Found {
  const containers = stored.map(roles.withPairsJoined);
  const all = [...containers, ...companions];
  const isLeuven = containers.some(({ file }) => KU_LEUVEN_SAMPLE.test(baseName(file)));
  const axes = given.axes ?? (isLeuven ? ["antennas", "subcarriers"] : undefined);
  const options = { ...given, axes, kind: given.kind ?? given.hints?.kind };

  const [places, stamps] = (["positions", "times"] as const).map(
    (kind) => flagged[kind] ?? namedInData(all, options[kind]),
  );
  const delays = delaysAmong(all.flatMap(({ variables }) => variables));
  const taken = [...places, ...stamps, ...delays];
  const named = positionsFrom(places, options);
  const series = chooseSeries(containers, options, taken, named && countOf(named));
  const [{ parts }] = series;
  const ownPlaces = named ? [] : obviousPositions(all, parts, options);
  const positions = named ?? positionsFrom(ownPlaces, options);
  const labels = positions ?? (stamps.length === 1 ? timesFrom(stamps, 0) : undefined);

  const hasSionnaAxes = parts.every((part) => sionnaForms(part).some((form) => !axes || form.join() === axes.join()));
  const isCir = hasSionnaAxes && series.length === 1 && delays.length === parts.length;
  const band = isCir ? bandOf(parts[0].file, options) : undefined;
  const joined = isCir
    ? [joinParts(parts, options, labels, (part, names) => cirChannels(parts[part], delays[part], names, band))]
    : series.map((own, i) =>
        joinParts(own.parts, { ...options, expected: shareOf(options.expected, i, series.length) }, labels),
      );
  const channels = sideBySide(joined);
  const titles = options.hints?.titles ?? parts[0].titles;
  if (options.hints?.titles || joined[0].join === "samples") for (const part of parts) checkTitles(part, titles);
  const ownStamps = options.times ? stamps : obviousTimes(all, channels.samples);
  const used = [...series.flatMap((own) => own.parts), ...places, ...ownPlaces, ...ownStamps, ...(isCir ? delays : [])];
  return {
    channels,
    reading: [
      ...series.flatMap((own, i) => describe(own, joined[i], options, labels)),
      ...(isCir ? [`These are the paths of Sionna's cir(), with the delays ${originText(delays[0])}.`] : []),
      ...(hasSionnaAxes && !isCir ? ["Six axes are taken to be those of Sionna's cfr()."] : []),
      ...(band ? [bandText(band)] : []),
      ...unusedText([containers[0], ...companions], used),
      ...(positions || options.expected ? [] : positionsHint(containers[0], used, channels.samples)),
    ],
    resolved: {
      variable: series.map(({ name }) => name),
      axes: joined[0].axes,
      kind: options.kind,
      join: joined[0].join,
      titles: joined[0].join === "arrays" ? undefined : titles,
      ...band,
    },
    listsUnreached: hasSionnaAxes,
    positions,
    positionUnit: isLeuven && KU_LEUVEN_POSITIONS.test(baseName(positions?.file ?? "")) ? "mm" : undefined,
    times: timesFrom(ownStamps, channels.samples),
  };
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

function checkTitles({ file, titles = [] }: Variable, wanted: readonly string[] = []): void {
  const moved = titles.findIndex((title, i) => title !== wanted[i] && wanted.includes(title));
  if (moved < 0) return;
  const problem = `${quote(titles[moved])} is column ${moved + 1} of its values, but was column ${wanted.indexOf(titles[moved]) + 1} before.`;
  throw new InputError({ file }, `${problem} Put them in the order ${listed(wanted)}.`);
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
  const named = nameAxes(first, axes);
  if (lengthOf(named, "snapshots") > 1 && lengthOf(named, "subcarriers", "taps") > 1 && signals[0].kind === "vectors")
    sentences.push("With several snapshots, each subcarrier or tap counts as one more vector, and delays go unused.");
  return sentences;
}

function positionsHint({ variables }: Container, used: readonly Variable[], samples: number): string[] {
  const likely = variables.find((own) => canBePositions(own) && own.shape.includes(samples) && !used.includes(own));
  return likely ? [`If ${likely.name} holds the positions, give --positions :${likely.name}.`] : [];
}

function unusedText(containers: readonly Container[], used: readonly Variable[]): string[] {
  const usedNames = new Set(used.map(({ name }) => name));
  const unused = containers
    .flatMap(({ variables, others }) => [...variables, ...others])
    .filter(({ name }) => !usedNames.has(name));
  const names = new Set(roles.seriesOf(unused).map(({ name }) => name));
  return names.size > 0 ? [`Not read: ${listed([...names])}.`] : [];
}
