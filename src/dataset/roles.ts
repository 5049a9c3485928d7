// Which variables hold the channels, the positions and the times.
import { group } from "d3-array";
import { closest } from "fastest-levenshtein";
import { InputError, quote } from "../formats/input-error.js";
import { interleave } from "../formats/number-types.js";
import { wordsIn } from "../formats/table.js";
import { type Container, product, type Variable } from "../formats/variable.js";
import { canBePositions, canBeTimes } from "./labels.js";
import { listed, variableText } from "./words.js";

/** The words of a name's last part: run.userPos2 has user and pos. */
function wordsOf(name: string): string[] {
  const last = name.split(/[./]/).findLast((part) => /[a-z]{2}|^[a-z]$/i.test(part)) ?? name;
  return wordsIn(last).filter((word) => !/\d/.test(word));
}

const POSITION_WORD =
  /^((ue|user|rx|gt)?(pos|positions?|locs?|locations?)|coords?|coordinates|xyz?|labels?|groundtruth)$/;
const FIXED_END_WORD = /^(antennas?|ant|arrays?|bs|tx|ap|gnb|stations?|ris|skins?|elements?|scatterers?)$/;
const TIME_NAME = /^(t|ts|times?|(.* )?time ?stamps?)( (s|ms|us|ns))?$/;
const CHANNEL_WORD = /^(h|csi|cfr|cir|channels?|cov|covariances?|features?)$/;

const hasWord = ({ name }: Variable, word: RegExp): boolean => wordsOf(name).some((own) => word.test(own));
const isPlace = (variable: Variable): boolean => hasWord(variable, POSITION_WORD) && canBePositions(variable);

export function isTimes(variable: Variable): boolean {
  return canBeTimes(variable) && TIME_NAME.test(wordsOf(variable.name).join(" "));
}

function isLabel(variable: Variable): boolean {
  return isPlace(variable) || isTimes(variable);
}

function isAmong(taken: readonly Variable[], own: Variable): boolean {
  return taken.some(({ file, name }) => file === own.file && name === own.name);
}

export function holdsOnlyLabels({ variables }: Container, taken: readonly Variable[]): boolean {
  return variables.length > 0 && variables.every((variable) => isLabel(variable) || isAmong(taken, variable));
}

/** Those whose names say that they are the users' positions. */
export function namedPositions({ variables }: Container): Variable[] {
  return variables.filter((variable) => isPlace(variable) && !hasWord(variable, FIXED_END_WORD));
}

/** One variable, or the like cells of a MATLAB cell or struct array, such as H{:}. */
export interface Series<Item = Variable> {
  readonly name: string;
  readonly parts: readonly Item[];
}

export function seriesOf<Item extends { readonly name: string }>(items: readonly Item[]): Series<Item>[] {
  const byName = group(items, ({ name }) => name.replaceAll(/([{(])\d+([})])/g, "$1:$2"));
  return Array.from(byName, ([name, parts]) => ({ name: parts.length > 1 ? name : parts[0].name, parts }));
}

const REAL_PART = /(?<![a-z])(re|real)(?![a-z])|(?<=[a-z])(Re|Real)(?![a-z])/i;

/** With a complex variable in place of each pair such as H_real and H_imag. It has the name of the real part. */
export function withPairsJoined(container: Container): Container {
  const byName = new Map(container.variables.map((variable) => [variable.name.toLowerCase(), variable]));
  const joined = new Set<Variable>();
  const variables = container.variables.map((real) => {
    const partner = real.name.replace(REAL_PART, (word) => (word.length > 2 ? "imag" : "im"));
    const imaginary = partner === real.name ? undefined : byName.get(partner.toLowerCase());
    if (!imaginary || real.complex || imaginary.complex || real.columnMajor !== imaginary.columnMajor) return real;
    if (real.shape.join() !== imaginary.shape.join()) return real;
    joined.add(imaginary);
    const slab: Variable["slab"] = (...range) => interleave(real.slab(...range), imaginary.slab(...range));
    return { ...real, type: `${real.type}, with ${imaginary.name} as imaginary part,`, complex: true, slab };
  });
  return { ...container, variables: variables.filter((variable) => !joined.has(variable)) };
}

function seriesText({ name, parts }: Series): string {
  return variableText({ ...parts[0], name });
}

/** As a shell takes it without quotes: users.H for users(:).H. */
function plainName(name: string): string {
  return name.replaceAll(/[{(]:[})]/g, "");
}

export function contentsText({ variables, others }: Container): string {
  const texts = [...seriesOf(variables).map(seriesText), ...others.map(({ name, type }) => `${name} (${type})`)];
  return texts.length > 0 ? `It holds ${listed(texts)}.` : "It is empty.";
}

export function findSeries({ variables }: Container, name: string): Series | undefined {
  const wanted = name.replace(/^\//, "");
  const variable = variables.find((own) => own.name === wanted);
  if (variable) return { name: wanted, parts: [variable] };
  return seriesOf(variables).find((series) => series.name === wanted || plainName(series.name) === wanted);
}

export function seriesNamed(container: Container, name: string): Series {
  const series = findSeries(container, name);
  if (series) return series;
  const names = seriesOf(container.variables).map((own) => own.name);
  const recased = names.find((own) => own.toLowerCase() === name.toLowerCase());
  const guess = names.length > 1 ? ` Did you mean ${recased ?? closest(name, names)}?` : "";
  const problem = `no array of numbers is called ${quote(name)}.${guess} ${contentsText(container)}`;
  throw new InputError({ file: container.file }, problem);
}

/**
 * The one variable that can be the channels, or none if the file holds only labels. Complex arrays go before real
 * ones, and tables before lists.
 */
export function obviousChannels(container: Container, taken: readonly Variable[], count?: number): Series | undefined {
  let candidates = seriesOf(container.variables).filter(
    ({ parts: [first] }) => product(first.shape) > 0 && !isAmong(taken, first) && !isLabel(first),
  );
  const preferences: ((series: Series) => boolean)[] = [
    ({ parts }) => parts.length > 1 || product(parts[0].shape) > 1,
    ({ parts }) => parts[0].complex,
    ({ parts }) => parts.length > 1 || parts[0].shape.filter((length) => length > 1).length > 1,
    ({ parts }) => count !== undefined && (parts.length === count || parts[0].shape.includes(count)),
    // Among complex arrays a name proves nothing: H may stand beside H_noisy, or Y.
    ({ parts }) => !parts[0].complex && hasWord(parts[0], CHANNEL_WORD),
  ];
  for (const prefers of preferences) if (candidates.some(prefers)) candidates = candidates.filter(prefers);
  if (candidates.length <= 1) return candidates[0];
  const problem = `${listed(candidates.map(seriesText), "disjunction")} could be the channels.`;
  const fix = `Choose with --variable ${plainName(candidates[0].name)}, or list several as arrays of the same samples.`;
  throw new InputError({ file: container.file }, `${problem} ${fix}`);
}

const LABEL_RULES = {
  positions: { named: namedPositions, possible: canBePositions, read: "two or three columns" },
  times: { named: ({ variables }: Container) => variables.filter(isTimes), possible: canBeTimes, read: "one column" },
} as const;

export type LabelKind = keyof typeof LABEL_RULES;

/** The positions or times in a file that a flag named for them. */
export function flaggedLabels(container: Container, kind: LabelKind): readonly Variable[] {
  const { named, possible, read } = LABEL_RULES[kind];
  const isLong = ({ parts }: Series): boolean => parts.length > 1 || product(parts[0].shape) > 3;
  const [byName, byShape] = [named(container), container.variables.filter(possible)].map((pool) => seriesOf(pool));
  const found = [byName.filter(isLong), byShape.filter(isLong), byName, byShape].find((pool) => pool.length > 0);
  if (!found) {
    const problem = `nothing in it can be ${kind}, which have ${read}. ${contentsText(container)}`;
    throw new InputError({ file: container.file }, problem);
  }
  onlyOne(
    container,
    kind,
    found.map(({ name, parts }) => ({ ...parts[0], name: plainName(name) })),
  );
  return found[0].parts;
}

export function onlyOne({ file }: Container, kind: LabelKind, candidates: readonly Variable[]): Variable | undefined {
  if (candidates.length <= 1) return candidates[0];
  const problem = `${listed(candidates.map(variableText), "disjunction")} could be the ${kind}.`;
  throw new InputError({ file }, `${problem} Choose with --${kind} ${candidates[0].file}:${candidates[0].name}.`);
}
