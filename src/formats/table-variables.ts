// A table's columns, grouped by their names into positions, times, channels and features.
import { stemOf } from "./byte-source.js";
import { InputError, quote } from "./input-error.js";
import { checkNumbers, type Column, columnNamed, positionColumns, type Table } from "./table.js";
import { type Container, type Variable, variableOf } from "./variable.js";

const TIME = /^(t|time|time ?stamp|date ?time)$/;
const INDEX = /^(|unnamed 0|id|idx|index|no|nr|row|name|(sample|user|ue|point)( id| index| no)?)$/;
const REAL_PART = /\b(re|real)\b/;
/** Such as (61.5), 61.5- or -61 dBm. A column of these is data that must be mended, and no text to pass over. */
const NEARLY_NUMBER = /^\(?[+−-]?\d+([.,]\d+)?(\)|-|\s?(dB[mWi]?|°|deg|rad|%|[mµun]?s|[kMG]?Hz|[cmk]m))?$/;
const DATE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(Z|[+-]\d\d:?\d\d)?$/;

export function tableContainer(table: Table): Container {
  const positions = positionColumns(table);
  const time = columnNamed(table, TIME);
  const rest = table.columns.filter((column) => column !== time && !positions?.columns.includes(column));
  const hasNumbers = ({ real, texts }: Column): boolean =>
    real.some((value) => !Number.isNaN(value)) ||
    (texts.size > 0 && [...texts.values()].every((text) => NEARLY_NUMBER.test(text)));
  const isIndex = ({ name }: Column): boolean => table.hasHeader && INDEX.test(name);
  const data = withPairsJoined(rest.filter((column) => hasNumbers(column) && !isIndex(column)));
  // Without names, a complex value whose imaginary part is 0 may have been written as a real one.
  const isComplex = ({ imaginary }: Column): boolean =>
    (table.hasHeader ? imaginary : data.find((own) => own.imaginary)) !== undefined;
  const groups = [
    { name: "channels", columns: data.filter(isComplex) },
    { name: "features", columns: data.filter((column) => !isComplex(column)) },
    { name: "positions", columns: positions?.columns ?? [], unit: positions?.unit },
    { name: "time", columns: time ? [withDates(table, time)] : [], unit: time?.unit },
  ].filter(({ columns }) => columns.length > 0);

  // An empty row among positions is an unknown one, but among channels it is only a spreadsheet's padding.
  const isPadded = data.length > 3 || (data.length > 0 && groups.length > 1) || data.some(isComplex);
  const rows = [...table.lines.keys()].filter((row) => !(isPadded && table.blankRows.has(row)));
  const variables = groups.map(({ name, columns, unit }) => ({
    ...variableOfColumns(table, groups.length === 1 && data.length > 0 ? stemOf(table.file) : name, columns, rows),
    titles: table.hasHeader ? columns.map(({ title }) => title) : undefined,
    emptyTail: rows.length - 1 - rows.findLastIndex((row) => !table.blankRows.has(row)),
    unit: unit ?? (new Set(columns.map((column) => column.unit)).size === 1 ? columns[0].unit : undefined),
  }));
  const others = rest
    .filter((column) => !hasNumbers(column) || isIndex(column))
    .map((column) => ({
      name: column.title,
      type: hasNumbers(column) ? "an index" : column.texts.size > 0 ? "text" : "empty",
    }));
  return { file: table.file, format: "text table", variables, others };
}

/** A cell that is no number is refused only once its variable is read. */
export function variableOfColumns(
  table: Table,
  name: string,
  columns: readonly Column[],
  rows: readonly number[],
): Variable {
  const complex = columns.some(({ imaginary }) => imaginary);
  const parts = columns.flatMap(({ real, imaginary }) => (complex ? [real, imaginary] : [real]));
  const data = new Float64Array(rows.length * parts.length);
  parts.forEach((part, i) => {
    if (part) for (let row = 0; row < rows.length; row++) data[row * parts.length + i] = part[rows[row]];
  });
  const variable = variableOf(table.file, name, { data, shape: [rows.length, columns.length], complex });
  const faulty = columns.find(({ texts }) => texts.size > 0);
  if (!faulty) return variable;
  return { ...variable, slab: (...range) => (checkNumbers(table, faulty), variable.slab(...range)) };
}

/** With one complex column in place of each pair such as re0 and im0, or h1_real and h1_imag. */
function withPairsJoined(columns: readonly Column[]): Column[] {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const joined = new Set<Column>();
  const paired = columns.map((real, index) => {
    const name = real.name.replace(REAL_PART, (word) => (word === "re" ? "im" : "imag"));
    const partner =
      name === real.name ? undefined : columns[index + 1]?.name === name ? columns[index + 1] : byName.get(name);
    if (!partner || real.imaginary || joined.has(partner)) return real;
    joined.add(partner);
    return { ...(partner.texts.size > 0 ? partner : real), real: real.real, imaginary: partner.real };
  });
  return paired.filter((column) => !joined.has(column));
}

/** 2024/05/17 and 17.05.2024 have one meaning each. 05/06/2024 has two, and stays as it is. */
function withIsoDay(text: string): string {
  return text.replace(/^(\d{4})\/(\d\d)\/(\d\d)/, "$1-$2-$3").replace(/^(\d\d)\.(\d\d)\.(\d{4})/, "$3-$2-$1");
}

/** Dates as seconds. Those without a zone count as UTC. */
function withDates(table: Table, column: Column): Column {
  if (column.texts.size < table.lines.length / 2) return column;
  const real = column.real.slice();
  for (const [row, text] of column.texts) {
    const [, day, clock, fraction = "0", zone = "Z"] = DATE.exec(withIsoDay(text)) ?? [];
    real[row] = Date.parse(`${day}T${clock}${zone}`) / 1000 + Number(fraction);
    if (!Number.isNaN(real[row])) continue;
    const fix = "Write seconds, or dates such as 2024-05-17T14:30:05.25.";
    throw new InputError({ file: table.file, line: table.lines[row] }, `${column.title} is ${quote(text)}. ${fix}`);
  }
  return { ...column, real, texts: new Map() };
}
