// HDF5 files, and MATLAB's of version 7.3, which are HDF5 with the axes reversed and cells as references.
import type { ByteSource } from "./byte-source.js";
import { checkNesting } from "./file-limits.js";
import { bytesFrom, hdf5Access, type Hdf5Library, type WithFile } from "./hdf5-library.js";
import { readSlab, type StoredDataset } from "./hdf5-slabs.js";
import { decodeNumbers, isDecodable, type NumberType, typeName } from "./number-types.js";
import { type Container, containerOf, emptyVariable, type Unreadable, type Variable } from "./variable.js";

type Metadata = ReturnType<Hdf5Library["get_dataset_metadata"]>;

const [INTEGER, FLOAT, STRING, REFERENCE] = [0, 1, 3, 7];
const COMPLEX_MEMBERS = /^(r,i|re,im|real,imag)$/i;
const MATLAB_NUMBERS = /^(double|single|u?int\d+|logical|)$/;
const CELL_CONTENTS = "/#refs#";

export async function openHdf5(source: ByteSource, isMatlab: boolean): Promise<Container> {
  const withFile = await hdf5Access(source);
  const items = withFile("it", (library, file) => {
    const walker = new Walker(source.name, isMatlab, withFile, library, file);
    walker.visitGroup("", "", 0);
    return walker.items;
  });
  return containerOf(source.name, isMatlab ? "MATLAB v7.3" : "HDF5", items);
}

/** The library hands numbers over in the machine's byte order, whatever the file's. */
function numberTypeOf({ type, size, signed }: Metadata): NumberType | undefined {
  const kind = type === FLOAT ? "float" : signed ? "int" : "uint";
  const own: NumberType = { kind, bytes: size };
  return (type === FLOAT || type === INTEGER) && isDecodable(own) ? own : undefined;
}

/** The type of both parts of a compound such as (r, i) or (real, imag). */
function complexTypeOf({ compound_type: compound, size }: Metadata): NumberType | undefined {
  if (!compound || !COMPLEX_MEMBERS.test(compound.members.map(({ name }) => name).join())) return undefined;
  const [real, imaginary] = compound.members;
  const isPacked = real.offset === 0 && imaginary.offset === real.size && size === 2 * real.size;
  return isPacked && real.type === imaginary.type && real.size === imaginary.size ? numberTypeOf(real) : undefined;
}

class Walker {
  readonly items: (Variable | Unreadable)[] = [];
  /** The groups and cells already entered, since links may form a loop. */
  private readonly entered = new Set<string>();
  private cellPaths?: Map<string, string>;

  constructor(
    private readonly fileName: string,
    private readonly isMatlab: boolean,
    private readonly withFile: WithFile,
    private readonly library: Hdf5Library,
    private readonly file: bigint,
  ) {}

  visitGroup(path: string, name: string, depth: number): void {
    if (!this.enter(path || "/")) return;
    for (const member of this.library.get_names(this.file, path || "/", false)) {
      if (this.isMatlab && member.startsWith("#")) continue;
      this.visit(`${path}/${member}`, name === "" ? member : `${name}${this.isMatlab ? "." : "/"}${member}`, depth + 1);
    }
  }

  private visit(path: string, name: string, depth: number): void {
    checkNesting({ file: this.fileName }, depth);
    const { library, file } = this;
    const kind = library.get_type(file, path);
    if (kind !== library.H5G_GROUP && kind !== library.H5G_DATASET)
      return void this.items.push({ name, type: "a link" });
    const attributes = library.get_attribute_names(file, path);
    const matlabClass = this.isMatlab && attributes.includes("MATLAB_class") ? this.text(path, "MATLAB_class") : "";
    if (attributes.includes("MATLAB_sparse")) return void this.items.push({ name, type: "a sparse matrix" });
    if (attributes.includes("MATLAB_empty")) return void this.items.push(emptyVariable(this.fileName, name));
    if (kind === library.H5G_GROUP) return this.visitGroup(path, name, depth);

    const metadata = library.get_dataset_metadata(file, path);
    if (this.isMatlab && metadata.type === REFERENCE) return this.visitCells(path, name, metadata, matlabClass, depth);
    const complexType = complexTypeOf(metadata);
    const type = complexType ?? numberTypeOf(metadata);
    if (!type || !metadata.shape || !MATLAB_NUMBERS.test(matlabClass)) {
      const isText = metadata.type === STRING || matlabClass === "char";
      return void this.items.push({
        name,
        type: isText ? "text" : matlabClass ? "a MATLAB object" : "no plain numbers",
      });
    }
    const { chunks, size: elementBytes, shape: stored } = metadata;
    const dataset: StoredDataset = { withFile: this.withFile, path, name, shape: stored, chunks, elementBytes };
    const scalar = stored.length === 0 ? this.wholeOf(path, metadata) : undefined;
    const shape = scalar ? [1] : this.isMatlab ? stored.toReversed() : stored;
    const [complex, columnMajor] = [complexType !== undefined, this.isMatlab];
    const slab: Variable["slab"] = (axis, first, end) =>
      decodeNumbers(
        scalar?.slice() ?? readSlab(dataset, columnMajor ? shape.length - 1 - axis : axis, first, end),
        type,
      );
    const shown = matlabClass ? `${complex ? "complex " : ""}${matlabClass}` : typeName(type, complex);
    this.items.push({ file: this.fileName, name, type: shown, shape, complex, columnMajor, slab });
  }

  /** A cell array, or, where it has no class, one field of all the entries of a struct array. */
  private visitCells(path: string, name: string, metadata: Metadata, matlabClass: string, depth: number): void {
    if (!this.enter(path)) return;
    // The library would search the whole file for each name.
    this.cellPaths ??= new Map(
      this.library
        .get_names(this.file, CELL_CONTENTS, false)
        .map((member) => [this.addressOf(`${CELL_CONTENTS}/${member}`), `${CELL_CONTENTS}/${member}`]),
    );
    const references = this.wholeOf(path, metadata);
    for (let cell = 1; cell <= metadata.total_size; cell++) {
      const target = this.cellPaths.get(references.subarray((cell - 1) * metadata.size, cell * metadata.size).join());
      const own = matlabClass ? `${name}{${cell}}` : name.replace(/(?=\.[^.]*$)/, `(${cell})`);
      if (target) this.visit(target, own, depth + 1);
      else this.items.push({ name: own, type: "a link" });
    }
  }

  private addressOf(path: string): string {
    return this.library.create_object_reference(this.file, path).join();
  }

  private enter(path: string): boolean {
    const address = this.addressOf(path);
    return !this.entered.has(address) && this.entered.add(address).size > 0;
  }

  private wholeOf(path: string, { size, total_size: count }: Metadata): Uint8Array {
    const { library, file } = this;
    return bytesFrom(library, size * count, (to) => library.get_dataset_data(file, path, null, null, null, to));
  }

  private text(path: string, attribute: string): string {
    const { library, file } = this;
    const { size, total_size: count, vlen } = library.get_attribute_metadata(file, path, attribute);
    if (vlen) return "";
    const bytes = bytesFrom(library, size * count, (to) => library.get_attribute_data(file, path, attribute, to));
    return new TextDecoder().decode(bytes).split("\0")[0];
  }
}
