// A table with a row for each path, and columns that are named.
import { group, sort } from "d3-array";
import { atan2 } from "../numeric/elementary.js";
import { degrees, SECONDS_PER, toDb } from "../numeric/units.js";
import { InputError } from "./input-error.js";
import { type PathList, pathListOf, type PathRow, WATT_DBM } from "./path-list.js";
import { checkNumbers, type Column, columnNamed, positionColumns, type Table } from "./table.js";
import { variableOfColumns } from "./table-variables.js";
import type { Variable } from "./variable.js";

const SAMPLE = /^(sample|user|ue|point|rx)( id| index)?$/;
const STATION = /^(station|bs|ap|tx)( id| index)?$/;
const AZIMUTH = /^((departure|aod) )?(azimuth|az)$/;

export interface PathRows {
  /** Each with its number in the table, or 1 if the table has no such column. */
  readonly stations: readonly { readonly number: number; readonly paths: PathList }[];
  /** What the table calls each sample. Numbers rise; names keep the order in which they first appear. */
  readonly sampleNames: readonly string[];
  readonly positions?: Variable;
}

/** Undefined for any other table, such as features among which is an azimuth. */
export function readPathRows(table: Table): PathRows | undefined {
  const named = (name: RegExp): Column | undefined => columnNamed(table, name);
  const [ids, azimuths, gains] = [SAMPLE, AZIMUTH, /^(power|gain)|^(re|real)$/].map((name) =>
    table.columns.find((own) => name.test(own.name)),
  );
  const repeats = ids && ids.real.some((id, row) => id === ids.real[row - 1]);
  if (!ids || !azimuths || !(gains || repeats)) return undefined;
  const [sample, station] = [named(SAMPLE)!, named(STATION)];
  const rows = [...table.lines.keys()].filter((row) => !table.blankRows.has(row));
  const refuse = (row: number, problem: string): never => {
    throw new InputError({ file: table.file, line: table.lines[row] }, problem);
  };
  if (rows.length === 0) throw new InputError({ file: table.file }, "no path follows the header. Add a row for each.");
  if (station) checkNumbers(table, station);
  for (const column of station ? [sample, station] : [sample]) {
    const unnamed = rows.find((row) => Number.isNaN(column.real[row]) && !column.texts.has(row));
    if (unnamed !== undefined) refuse(unnamed, `${column.title} is empty. Every row needs it.`);
  }
  const grouped = group(rows, (row) => sample.texts.get(row) ?? sample.real[row]);
  const samples = sample.texts.size > 0 ? [...grouped] : sort(grouped, ([id]) => id);
  const pathAt = pathReader(table, refuse);
  const numbers = sort(new Set(rows.map((row) => station?.real[row] ?? 1)));
  const stations = numbers.map((number) => {
    const links = samples.map(([, own]) => own.filter((row) => (station?.real[row] ?? 1) === number).flatMap(pathAt));
    return {
      number,
      paths: pathListOf(
        links.map((link) => link.length),
        (link) => links[link],
      ),
    };
  });
  const place = positionColumns(table);
  // Any of a sample's rows may carry its position.
  const placed = samples.map(([, own]) => own.find((row) => !Number.isNaN(place?.columns[0].real[row])) ?? own[0]);
  const positions = place && { ...variableOfColumns(table, "positions", place.columns, placed), unit: place.unit };
  return { stations, sampleNames: samples.map(([id]) => String(id)), positions };
}

/** A row without a gain stands for a sample that no path reaches. */
function pathReader(table: Table, refuse: (row: number, problem: string) => never): (row: number) => PathRow[] {
  const named = (name: RegExp): Column | undefined => {
    const column = columnNamed(table, name);
    if (column) checkNumbers(table, column);
    return column;
  };
  const [power, real, imaginary] = [/^(power|gain)$/, /^(gain re|re|real)$/, /^(gain im|im|imag)$/].map(named);
  const [phase, delay, azimuth] = [/^phase$/, /^(delay|tau|toa)$/, AZIMUTH].map(named);
  const [elevation, zenith] = [/^((departure|aod) )?(elevation|el)$/, /^((departure|aod) )?zenith$/].map(named);
  const isAmplitude = power?.imaginary !== undefined;
  if (power ? !isAmplitude && !power.unit?.startsWith("db") : !(real && imaginary))
    refuse(
      0,
      "the paths' strength is unclear. Call its column powerDb or powerDbm, or give re and im. For features, give --kind features.",
    );
  const inDegrees = (column: Column | undefined, row: number, absent: number): number =>
    column ? (column.unit === "rad" ? degrees(column.real[row]) : column.real[row]) : absent;
  const secondsPerUnit =
    SECONDS_PER[(delay?.unit ?? "s") as keyof typeof SECONDS_PER] ??
    refuse(0, `${delay?.title} must be in s, ms, us or ns.`);

  return (row) => {
    if (Number.isNaN((power ?? real)!.real[row])) return [];
    const [re, im] = power ? [power.real[row], power.imaginary?.[row] ?? 0] : [real!.real[row], imaginary!.real[row]];
    const [gainDb, phaseDeg] =
      power && !isAmplitude
        ? [re - (power.unit === "dbm" ? WATT_DBM : 0), inDegrees(phase, row, 0)]
        : [toDb(re ** 2 + im ** 2), degrees(atan2(im, re))];
    const direction = [inDegrees(azimuth, row, 0), inDegrees(elevation, row, 90 - inDegrees(zenith, row, 90))] as const;
    if ([phaseDeg, ...direction].some((value) => !Number.isFinite(value)) || !(gainDb < Infinity))
      refuse(row, "this path lacks its gain, its phase or an angle. Fill in every cell, or leave the gain empty too.");
    return [[phaseDeg, (delay?.real[row] ?? NaN) * secondsPerUnit, gainDb, NaN, NaN, ...direction]];
  };
}
