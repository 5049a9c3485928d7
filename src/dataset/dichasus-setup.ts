// The JSON files that come with DICHASUS's records.
import { type ByteSource, stemOf, textOf } from "../formats/byte-source.js";
import { InputError, quote } from "../formats/input-error.js";
import { objectOf, parseJson } from "../formats/json.js";
import { cos, sin } from "../numeric/elementary.js";
import { fileBeside, type Inputs } from "./inputs.js";
import { counted } from "./words.js";

function namedFile({ find }: Inputs, name: string): ByteSource {
  const file = find(name);
  if (file && "read" in file) return file;
  throw new InputError({ file: name }, "there is no such file. Check the path.");
}

/** Each recording's offsets: as the flag names them, or from beside it. All have some, or none has. */
export function calibrationFiles(inputs: Inputs, recordings: readonly ByteSource[]): ByteSource[] {
  const { calibration, hints } = inputs.options;
  if (calibration && calibration.length > 0) {
    if (calibration.length === 1 || calibration.length === recordings.length)
      return recordings.map((_, i) => namedFile(inputs, calibration[i % calibration.length]));
    const problem = `--calibration names ${calibration.length} files for ${counted(recordings.length, "recording")}.`;
    throw new InputError({ file: calibration[0] }, `${problem} Give one, or one for each in their order.`);
  }
  // A locator that was fitted to raw channels needs raw ones.
  if ((calibration ?? hints?.calibration)?.length === 0) return [];
  const usualName = ({ name }: ByteSource): string => `reftx-offsets-${stemOf(name)}.json`;
  const found = recordings.flatMap((file) => fileBeside(inputs, file, usualName(file)) ?? []);
  if (found.length === recordings.length || (found.length === 0 && !hints?.calibration)) return found;
  const lacking = recordings.find((file) => !fileBeside(inputs, file, usualName(file)))!;
  const problem = `${found.length > 0 ? "other recordings are" : "the locator's data was"} calibrated, but this is not.`;
  throw new InputError(
    { file: lacking.name },
    `${problem} Put ${usualName(lacking)} beside it, or give --calibration.`,
  );
}

/** [antennas, subcarriers] as (re, im): exp(j(2π·sto·k/K + cpo)), with k counted after the shift. */
export function readCalibration(source: ByteSource, antennas: number, subcarriers: number): Float64Array {
  const offsets = objectOf(parseJson(textOf(source)));
  const [sto, cpo] = ["sto", "cpo"].map((key) => {
    const list = offsets[key];
    if (Array.isArray(list) && list.length === antennas && list.every(Number.isFinite)) return list as number[];
    const found =
      Array.isArray(list) && list.length !== antennas ? `has ${counted(list.length, "value")}` : `is ${quote(list)}`;
    const fix = `The recording needs a number for each of its ${antennas} antennas: give its own reftx-offsets file.`;
    throw new InputError({ file: source.name }, `${key} ${found}. ${fix}`);
  });
  return new Float64Array(2 * antennas * subcarriers).map((_, i) => {
    const [antenna, k] = [Math.floor(i / (2 * subcarriers)), (i >> 1) % subcarriers];
    return (i % 2 === 0 ? cos : sin)((2 * Math.PI * sto[antenna] * k) / subcarriers + cpo[antenna]);
  });
}

export function specFile(inputs: Inputs, recording: ByteSource): ByteSource | undefined {
  const { spec, hints } = inputs.options;
  if (spec !== undefined) return namedFile(inputs, spec);
  if (hints?.calibration && hints.spec === undefined) return undefined;
  const beside = fileBeside(inputs, recording, "spec.json");
  if (beside || hints?.spec === undefined) return beside;
  const problem = `the locator's antennas were ordered by ${hints.spec}. Put spec.json beside this file, or give --spec.`;
  throw new InputError({ file: recording.name }, problem);
}

/** The stored antennas of each array, row by row. */
export function readAssignments(source: ByteSource, antennas: number): number[][] {
  const arrays = objectOf(parseJson(textOf(source))).antennas;
  const refuse = (problem: string): never => {
    throw new InputError({ file: source.name }, `${problem} Give the spec.json of this recording's own data set.`);
  };
  if (!Array.isArray(arrays) || arrays.length === 0) return refuse("it lists no antennas.");
  const assigned = arrays.map((array, i) => {
    const own = [objectOf(array).assignments].flat(2);
    const bad = own.findIndex((n) => !(Number.isInteger(n) && (n as number) >= 0 && (n as number) < antennas));
    if (bad >= 0 || own.length === 0)
      refuse(`antennas[${i}].assignments has ${quote(own[bad])}, but the recording has antennas 0 to ${antennas - 1}.`);
    return own as number[];
  });
  if (new Set(assigned.flat()).size < assigned.flat().length) refuse("it assigns an antenna twice.");
  return assigned;
}
