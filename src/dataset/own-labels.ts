// The positions and times that lie in the data's own files.
import { InputError } from "../formats/input-error.js";
import { type Container, product, type Variable } from "../formats/variable.js";
import { countOf, joinLabels, type Labels, readPositions, readTimes, sameLabels } from "./labels.js";
import type { OpenOptions } from "./options.js";
import { findSeries, isTimes, namedPositions, onlyOne, seriesNamed, seriesOf } from "./roles.js";

/** The variables that a flag of the form ":name" stands for. */
export function namedInData(containers: readonly Container[], flag: string | undefined): readonly Variable[] {
  if (flag === undefined) return [];
  const found = containers.flatMap((container) => findSeries(container, flag.slice(1))?.parts ?? []);
  return found.length > 0 ? found : seriesNamed(containers[0], flag.slice(1)).parts;
}

/** Positions that their names give away, for these parts of the channels. */
export function obviousPositions(
  containers: readonly Container[],
  parts: readonly Variable[],
  { join }: OpenOptions,
): Variable[] {
  const channels = new Set(parts);
  const isLong = ({ shape }: Variable): boolean => product(shape) > 3;
  const fits = ({ shape }: Variable): boolean =>
    shape.some((length) => length > 3 && (length === parts.length || parts[0].shape.includes(length)));
  const found = containers.flatMap((container) => {
    const named = namedPositions(container).filter((variable) => !channels.has(variable));
    const cells = seriesOf(named).find((series) => series.parts.length > 1 && series.parts.length === parts.length);
    if (cells) return cells.parts;
    // One position alone is a station's, unless each file may be one sample.
    const pools = [named.filter(fits), named.filter(isLong), containers.length > 1 && parts.length > 1 ? named : []];
    return onlyOne(container, "positions", pools.find((pool) => pool.length > 0) ?? []) ?? [];
  });
  const files = new Set(parts.map(({ file }) => file));
  const labelled = new Set(found.map(({ file }) => file).filter((file) => files.has(file)));
  if (!join && labelled.size > 0 && labelled.size < files.size) {
    const problem = `it has no positions, unlike ${found[0].file}. Give --join arrays if it holds the same samples.`;
    const file = [...files].find((own) => !labelled.has(own))!;
    throw new InputError({ file }, `${problem} If it holds more samples, add their positions, as NaN if unknown.`);
  }
  return found;
}

/** Files that all list the same positions hold the same samples. */
export function positionsFrom(variables: readonly Variable[], { join }: OpenOptions): Labels | undefined {
  const parts = variables.map(readPositions);
  if (parts.length === 0) return undefined;
  const odd = parts.find((part) => !sameLabels(part, parts[0]));
  if (join === "samples" || (odd && !join)) return joinLabels(parts);
  if (!odd) return parts[0];
  const problem = `${odd.origin} differs from ${parts[0].origin}, but --join arrays needs the same samples.`;
  throw new InputError({ file: odd.file }, `${problem} Give --join samples, or choose one with --positions.`);
}

/** The first part alone if that has a time for each sample, and else all parts. */
export function timesFrom(variables: readonly Variable[], samples: number): Labels | undefined {
  const parts = variables.map(readTimes);
  return parts.length === 0 ? undefined : countOf(parts[0]) === samples ? parts[0] : joinLabels(parts);
}

/** A list called t may as well be the delays of the taps, so it counts only if it has a value for each sample. */
export function obviousTimes(containers: readonly Container[], samples: number): readonly Variable[] {
  const named = containers.flatMap(({ variables }) => variables.filter(isTimes));
  const lengthOf = (parts: readonly Variable[]): number => parts.reduce((sum, { shape }) => sum + product(shape), 0);
  const fitting = seriesOf(named).filter(({ parts }) => [parts, [parts[0]]].some((own) => lengthOf(own) === samples));
  onlyOne(
    containers[0],
    "times",
    fitting.map(({ parts }) => parts[0]),
  );
  return fitting[0]?.parts ?? [];
}
