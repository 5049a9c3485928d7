import { type ByteSource, CUT_OFF, signatureAt, stemOf, textOf } from "./byte-source.js";
import { openHdf5 } from "./hdf5.js";
import { InputError } from "./input-error.js";
import { openMat5 } from "./mat5.js";
import { NPY_SIGNATURE, readNpy } from "./npy.js";
import { openNpz } from "./npz.js";
import { readTable } from "./table.js";
import { tableContainer } from "./table-variables.js";
import { type Container, containerOf } from "./variable.js";

const HDF5_SIGNATURE = "\x89HDF\r\n\x1a\n";
/** HDF5 may follow a block of the writer's own. */
const HDF5_STARTS = [0, 512, 1024, 2048, 4096];

const FOREIGN_FORMATS: readonly (readonly [signature: string, problem: string])[] = [
  ["# Created by Octave", "this is Octave's own text format. Save it with save -v7."],
  ["\x1f\x8b", "this is packed with gzip. Unpack it first."],
  ["\x80", "this looks like a Python pickle, which is never read. Save the arrays with numpy.savez."],
  ["\xff\xfe", "this is UTF-16 text. Save it as UTF-8."],
  ["\xfe\xff", "this is UTF-16 text. Save it as UTF-8."],
  ["MATLAB ", `its header ends early. ${CUT_OFF}`],
];

export function isText(source: ByteSource): boolean {
  const start = signatureAt(source, 0, 256);
  return (
    start !== "" &&
    !start.includes("\0") &&
    !FOREIGN_FORMATS.some(([signature]) => start.startsWith(signature)) &&
    !start.startsWith(NPY_SIGNATURE)
  );
}

/** The arrays in a file. Its first bytes tell its format, whatever it is called. */
export async function openContainer(source: ByteSource): Promise<Container> {
  const start = signatureAt(source, 0, 128);
  if (start.startsWith(NPY_SIGNATURE))
    return containerOf(source.name, "NumPy .npy", [readNpy(source, stemOf(source.name))]);
  if (start.startsWith("PK\x03\x04")) return openNpz(source);
  if (start.endsWith("\0\x02IM")) return openHdf5(source, true);
  if (start.endsWith("\0\x01IM") || start.endsWith("\x01\0MI")) return openMat5(source);
  if (isText(source)) return tableContainer(readTable(textOf(source)));
  if (HDF5_STARTS.some((at) => signatureAt(source, at, 8) === HDF5_SIGNATURE)) return openHdf5(source, false);
  const unknown = "this is no NumPy, MATLAB (v5 or later), HDF5, TFRecord or CSV file. Save it as one of these.";
  const problem = FOREIGN_FORMATS.find(([signature]) => start.startsWith(signature))?.[1] ?? unknown;
  throw new InputError({ file: source.name }, source.size === 0 ? `it is empty. ${CUT_OFF}` : problem);
}
