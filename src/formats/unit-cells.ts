// A user's table of the meta-atoms that can be made.
import { range } from "d3-array";
import { fromDb } from "../numeric/units.js";
import { checkCount } from "./file-limits.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import { looksLikeRadians, radiansOfTurns } from "./phase-map.js";
import { type Column, readTable, type Table, wordsIn } from "./table.js";

export interface ListedCell {
  /** From −π to π. */
  readonly phaseRad: number;
  /** Of the reflected field, at most 1. */
  readonly amplitude: number;
  /** A side of 0 means that the cell has no patch. */
  readonly patchM?: readonly [width: number, height: number];
}

const MOST_CELLS = 4096;
/** Where the largest patch of a table can lie, from terahertz down to 600 MHz. */
const PATCH_RANGE_M = [5e-5, 0.25];
/** A patch's phase turns quickly with the frequency. */
const FREQUENCY_SLACK = 0.02;
const METRES_PER_UNIT: Record<string, number> = { um: 1e-6, mm: 1e-3, cm: 1e-2, m: 1, mil: 25.4e-6, inch: 25.4e-3 };

// prettier-ignore
const UNITS = Object.entries({
  deg: /^deg(rees?)?$/, rad: /^rad(ians?)?$/, db: /^db$/, linear: /^lin(ear)?$/, percent: /^percent$/,
  um: /^([uµμ]m|microns?|micromet(re|er)s?)$/, mm: /^(mm|millimet(re|er)s?)$/, cm: /^(cm|centimet(re|er)s?)$/,
  m: /^(m|met(re|er)s?)$/, mil: /^mils?$/, inch: /^inch(es)?$/,
});

/** The first that fits a column's title, without its unit, is its role. */
const ROLES = [
  ["phase", /\b(phase|arg|c?ang)\b|^(reflection )?angle\b|^phi$/],
  ["loss", /\b(loss|attenuation)\b/],
  ["magnitude", /\b(mag|magnitude|amp|amplitude|abs|gain|gamma|γ|s 11|s 1 1)( |$)|^reflection( coefficient)?$/],
  ["width", /^(patch )?(width|w|[lw] ?x|(size|side|length) x)$|^patch x$/],
  ["height", /^(patch )?(height|h|[lw] ?y|(size|side|length) y)$|^patch y$/],
  ["side", /^(patch )?(size|side|side length|length|l)$|^patch$/],
  ["frequency", /^(freq|frequency|f)( [kmg]? ?hz)?$/],
] as const;

type Role = (typeof ROLES)[number][0];

interface Field {
  readonly column: Column;
  readonly role?: Role;
  readonly unit?: string;
}

function fieldOf(column: Column): Field {
  const title = column.title.replace("°", " deg ").replace("%", " percent ").replace(/dB/, " db ");
  const words = wordsIn(title).filter((word) => word !== "in");
  const unitOf = (word: string): string | undefined => UNITS.find(([, spelling]) => spelling.test(word))?.[0];
  const name = words.filter((word) => !unitOf(word)).join(" ");
  const unit = words.map(unitOf).findLast(Boolean) ?? (/[([]in[)\]]|_in$/i.test(title) ? "inch" : undefined);
  const role = ROLES.find(([, pattern]) => pattern.test(name))?.[0];
  return { column, unit, role: role === "magnitude" && (unit === "deg" || unit === "rad") ? "phase" : role };
}

/** A row for each cell: its phase, and perhaps its loss and the size of its patch. */
export function readUnitCells(file: TextFile, carrierHz?: number): ListedCell[] {
  checkCount({ file: file.name }, file.text.length, MOST_CELLS * 1000, "characters", `Keep up to ${MOST_CELLS} cells.`);
  const cells = new CellTable(readTable(file));
  cells.checkFrequency(carrierHz);
  const [phasesRad, amplitudes, patchesM] = [cells.phasesRad(), cells.amplitudes(), cells.patchesM()];
  return phasesRad.map((phaseRad, cell) => ({
    phaseRad,
    amplitude: amplitudes?.[cell] ?? 1,
    ...(patchesM && { patchM: patchesM[cell] }),
  }));
}

class CellTable {
  private readonly fields: readonly Field[];
  private readonly rows: readonly number[];

  constructor(private readonly table: Table) {
    this.fields = table.columns.map(fieldOf);
    this.rows = range(table.lines.length).filter((row) => !table.blankRows.has(row));
    const count = this.rows.length;
    if (count < 2) this.refuse("it lists only one cell, which can steer nothing. Give a row for each of two or more.");
    if (count > MOST_CELLS) this.refuse(`it lists ${count} cells, and the limit is ${MOST_CELLS}. Keep fewer.`);
  }

  checkFrequency(carrierHz: number | undefined): void {
    const field = this.field("frequency");
    if (!field) return;
    const [[value, ...others], title] = [new Set(this.values(field)), quote(field.column.title)];
    if (others.length > 0) this.refuse(`${title} has several values. Keep only the rows at the scenario's frequency.`);
    // Only one of these units can bring it near a carrier.
    if (carrierHz && [1, 1e3, 1e6, 1e9].every((unitHz) => Math.abs((value * unitHz) / carrierHz - 1) > FREQUENCY_SLACK))
      this.refuse(
        `${title} is ${value}, but the scenario is at ${carrierHz / 1e9} GHz. Give cells for that frequency.`,
      );
  }

  phasesRad(): number[] {
    const field = this.field("phase");
    if (!field) return this.refuse('no column is called phase. Put a header such as "phase (deg),loss (dB)" above.');
    const [angles, title] = [this.values(field, ["deg", "rad"]), quote(field.column.title)];
    if (field.unit === "rad")
      this.check(field, (angle) => Math.abs(angle) < 8 * Math.PI, "which seems to be in degrees. Correct the header.");
    else if (looksLikeRadians(angles))
      this.refuse(`${title} stays within 6.3, so it seems to be in radians. If so, call it "phase (rad)".`);
    const phasesRad = angles.map((angle) => radiansOfTurns(angle / (field.unit === "rad" ? 2 * Math.PI : 360)));
    if (new Set(phasesRad).size < 2) this.refuse(`${title} is the same for every cell. Give two or more phases.`);
    return phasesRad;
  }

  amplitudes(): number[] | undefined {
    const field = this.field("loss", "magnitude");
    if (!field) return this.refuseUnknown((unit) => unit === "db", '"loss (dB)" or "S11 (dB)"');
    const isLoss = field.role === "loss";
    const values = this.values(field, isLoss ? ["db"] : ["db", "linear"]);
    const gain = "which is a gain above 1, and a skin is passive.";
    if (isLoss) {
      this.check(field, (lossDb) => lossDb >= 0, `${gain} Make losses positive, or call the column "S11 (dB)".`);
      return values.map((lossDb) => fromDb(-lossDb / 2));
    }
    if (field.unit ? field.unit === "db" : values.every((value) => value <= 0)) {
      this.check(field, (gainDb) => gainDb <= 0, `${gain} If these are losses, call the column "loss (dB)".`);
      return values.map((gainDb) => fromDb(gainDb / 2));
    }
    this.check(field, (value) => value <= 1, `${gain} Give magnitudes from 0 to 1, or put dB in the header.`);
    this.check(field, (value) => value >= 0, "but a linear magnitude is from 0 to 1. If it is in dB, say so.");
    return values;
  }

  patchesM(): [number, number][] | undefined {
    const [width, height, side] = [this.field("width"), this.field("height"), this.field("side")];
    const fields = (width ? [width, height, side] : [side, height]).filter((field) => field !== undefined);
    if (fields.length === 0) return this.refuseUnknown((unit) => unit in METRES_PER_UNIT, '"patch (mm)"');
    if (fields.length > 2 || fields[0] === height) {
      const titles = fields.map(({ column }) => quote(column.title)).join(", ");
      this.refuse(
        `a patch has one side, or a width and a height, but the table gives ${titles}. Rename or remove one.`,
      );
    }
    const [widthsM, heightsM = widthsM] = fields.map((field) => this.lengthsM(field));
    return widthsM.map((widthM, cell) => [widthM, heightsM[cell]]);
  }

  private lengthsM(field: Field): number[] {
    const unit = field.unit ?? "mm";
    const lengthsM = this.values(field, Object.keys(METRES_PER_UNIT)).map((length) => length * METRES_PER_UNIT[unit]);
    this.check(field, (length) => length >= 0, "but a size cannot be negative. Write 0 for a cell without a patch.");
    const largestM = Math.max(...lengthsM);
    if (largestM < PATCH_RANGE_M[0] || largestM > PATCH_RANGE_M[1]) {
      const largest = `${Math.max(...this.values(field))} ${unit}`;
      const problem = `the largest of ${quote(field.column.title)} is ${largest}, which is no size for a patch.`;
      this.refuse(`${problem} Put the right unit in the header, such as (${unit === "mm" ? "m" : "mm"}).`);
    }
    return lengthsM;
  }

  private field(...roles: Role[]): Field | undefined {
    const [first, second] = this.fields.filter(({ role }) => role && roles.includes(role));
    if (!second) return first;
    const titles = `${quote(first.column.title)} and ${quote(second.column.title)}`;
    return this.refuse(`the columns ${titles} stand for the same. Rename or remove one.`);
  }

  /** A column in such a unit may be the missing one under another name. */
  private refuseUnknown(isSuspect: (unit: string) => boolean, names: string): undefined {
    const field = this.fields.find(({ role, unit }) => !role && unit && isSuspect(unit));
    return field && this.refuse(`the column ${quote(field.column.title)} is unknown. Call it ${names}, or remove it.`);
  }

  private values(field: Field, units?: readonly string[]): number[] {
    const { column, unit } = field;
    if (units && unit && !units.includes(unit))
      this.refuse(`${quote(column.title)} cannot be in ${unit}. Give it in one of: ${units.join(", ")}.`);
    const gap = this.rows.findIndex((row) => !Number.isFinite(column.real[row]) || column.imaginary?.[row]);
    if (gap >= 0) {
      const text = column.texts.get(this.rows[gap]);
      const found = text ? `${quote(text)}, which is no number` : "empty or no real number";
      this.refuse(`${column.title} is ${found}. Write it such as -12.5, with any unit in the header.`, gap);
    }
    return this.rows.map((row) => column.real[row]);
  }

  private check(field: Field, isRight: (value: number) => boolean, problem: string): void {
    const values = this.values(field);
    const cell = values.findIndex((value) => !isRight(value));
    if (cell >= 0) this.refuse(`${field.column.title} is ${values[cell]}, ${problem}`, cell);
  }

  private refuse(problem: string, cell?: number): never {
    const { file, lines } = this.table;
    throw new InputError({ file, line: cell === undefined ? undefined : lines[this.rows[cell]] }, problem);
  }
}
