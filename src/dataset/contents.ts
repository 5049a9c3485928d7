// What files hold, for a user who has yet to choose among their variables.
import { type ByteSource, textOf } from "../formats/byte-source.js";
import { isText, openContainer } from "../formats/container.js";
import { InputError } from "../formats/input-error.js";
import type { Floats } from "../formats/number-types.js";
import { isTfRecord, openTfRecords } from "../formats/tfrecord.js";
import { product, shapeText } from "../formats/variable.js";
import { readWisecomPaths } from "../formats/wisecom.js";
import { hypot, log10 } from "../numeric/elementary.js";
import { isContainerFile, numberedRuns } from "./containers.js";
import { type DataSource, filesOf } from "./inputs.js";
import { isPathList } from "./path-files.js";
import { type Series, seriesOf } from "./roles.js";
import { counted } from "./words.js";

const MOST_VALUES_FOR_RANGE = 2 ** 21;
const MOST_LIKE_FILES = 3;

export interface FileContents {
  readonly file: string;
  /** Its format, or why it cannot be read. */
  readonly summary: string;
  readonly rows: readonly (readonly [name: string, type: string, shape: string, range: string])[];
}

/** Of many files whose names differ only in numbers, the first stands for all. */
export async function contentsOf(sources: readonly DataSource[]): Promise<FileContents[]> {
  const given = new Set<DataSource>(sources);
  const contents: FileContents[] = [];
  for (const run of numberedRuns(sources.flatMap(filesOf), ({ name }) => name)) {
    for (const file of run.length > MOST_LIKE_FILES ? [run[0]] : run) {
      const more = run.length > MOST_LIKE_FILES ? `, and ${counted(run.length - 1, "file")} named like it` : "";
      const { summary, rows } = await fileContents(file, given.has(file)).catch((error: unknown) => {
        if (error instanceof InputError) return { summary: error.problem, rows: [] };
        throw error;
      });
      contents.push({ file: file.name + more, summary, rows });
    }
  }
  return contents;
}

async function fileContents(file: ByteSource, isGiven: boolean): Promise<Omit<FileContents, "file">> {
  if (isTfRecord(file)) {
    const records = openTfRecords(file);
    const rows = records.names(0).map((name) => {
      const tensor = records.example(0)(name);
      if (!tensor) return [name, "no numbers", "", ""] as const;
      const type = `${tensor.complex ? "complex " : ""}float${8 * tensor.values.BYTES_PER_ELEMENT}`;
      return [name, type, shapeText(tensor.shape), rangeText([tensor.values], tensor.complex)] as const;
    });
    return { summary: `TFRecord of ${counted(records.count, "record")}, of which the first holds`, rows };
  }
  if (isPathList(file)) {
    const { offsets } = readWisecomPaths(textOf(file));
    return { summary: `${counted(offsets.at(-1)!, "path")} of ${counted(offsets.length - 1, "link")}`, rows: [] };
  }
  const isTable = isText(file) && file.name.endsWith("_pos.txt");
  if (!isGiven && !isTable && !isContainerFile(file)) return { summary: counted(file.size, "byte"), rows: [] };
  const { format, variables, others } = await openContainer(file);
  const rest = seriesOf(others).map(({ name, parts }) => [name, parts[0].type, "", ""] as const);
  return { summary: format, rows: [...seriesOf(variables).map(seriesRow), ...rest] };
}

function seriesRow({ name, parts }: Series): FileContents["rows"][number] {
  const filled = parts.filter(({ shape }) => product(shape) > 0);
  const { type, complex, shape, unit } = filled[0] ?? parts[0];
  const lengths = shape.map((length, axis) => (filled.every((part) => part.shape[axis] === length) ? length : "…"));
  const size = `${parts.length > 1 ? `${parts.length} × ` : ""}${shapeText(lengths)}`;
  if (filled.reduce((sum, part) => sum + product(part.shape), 0) > MOST_VALUES_FOR_RANGE) return [name, type, size, ""];
  try {
    const range = rangeText(
      filled.map((part) => part.slab(0, 0, part.shape[0])),
      complex,
    );
    return [name, type, size, unit ? `${range} (${unit})` : range];
  } catch (error) {
    if (error instanceof InputError) return [name, type, size, "unreadable"];
    throw error;
  }
}

function rangeText(arrays: readonly Floats[], complex: boolean): string {
  let [least, most, unknown] = [Infinity, -Infinity, 0];
  for (const values of arrays) {
    for (let i = 0; i < values.length; i += complex ? 2 : 1) {
      const value = complex ? hypot(values[i], values[i + 1]) : values[i];
      if (Number.isNaN(value)) unknown++;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  const short = (value: number): string => {
    const rounded = Number(value.toPrecision(4));
    return rounded !== 0 && Math.abs(log10(Math.abs(rounded))) > 4.5 ? rounded.toExponential() : String(rounded);
  };
  const range = least === most ? short(least) : `${short(least)} to ${short(most)}`;
  const texts = least <= most ? [`${complex ? "magnitude " : ""}${range}`] : [];
  return [...texts, ...(unknown > 0 ? [`${unknown.toLocaleString("en")} NaN`] : [])].join(", ");
}
