import { type ByteSource, signatureAt, stemOf } from "./byte-source.js";
import { InputError } from "./input-error.js";
import { NPY_SIGNATURE, readNpy } from "./npy.js";
import { openNpz } from "./npz.js";
import { type Container, containerOf } from "./variable.js";

/** The arrays in a file. Its first bytes tell its format, whatever it is called. */
export async function openContainer(source: ByteSource): Promise<Container> {
  const start = signatureAt(source, 0, 128);
  if (start.startsWith(NPY_SIGNATURE))
    return containerOf(source.name, "NumPy .npy", [readNpy(source, stemOf(source.name))]);
  if (start.startsWith("PK\x03\x04")) return openNpz(source);
  throw new InputError({ file: source.name }, "this is no .npy or .npz file.");
}
