// What every reader is given, and what it hands back.
import { baseName, type ByteSource } from "../formats/byte-source.js";
import type { Variable } from "../formats/variable.js";
import type { Channels } from "./channels.js";
import type { Labels } from "./labels.js";
import type { OpenOptions, Resolved } from "./options.js";

export interface Folder {
  readonly name: string;
  readonly files: readonly ByteSource[];
}

export type DataSource = ByteSource | Folder;

/** The file or folder of this name, if there is one. */
export type SourceFinder = (name: string) => DataSource | undefined;

export interface Inputs {
  readonly sources: readonly DataSource[];
  /** Every file, those in folders too. */
  readonly files: readonly ByteSource[];
  readonly options: OpenOptions;
  readonly find: SourceFinder;
  /** The variables that `options.positions` and `options.times` name in a file. */
  readonly flagged: { readonly positions?: readonly Variable[]; readonly times?: readonly Variable[] };
}

export interface Found {
  readonly channels: Channels;
  readonly reading: readonly string[];
  readonly resolved: Resolved;
  readonly listsUnreached: boolean;
  /** The files that were read, if others may have been passed over. */
  readonly files?: readonly string[];
  /** Those of the data's own files. A flag replaces them. */
  readonly positions?: Labels;
  readonly times?: Labels;
  /** The unit that the format prescribes for the positions. */
  readonly positionUnit?: string;
}

/** Reads the files if they are in its format. */
export type Reader = (inputs: Inputs) => Promise<Found | undefined>;

const COLLATOR = new Intl.Collator("en", { numeric: true });

/** In the order of their names, with 2 before 10. Hidden files are left out. */
export function filesOf(source: DataSource): ByteSource[] {
  if (!("files" in source)) return [source];
  return source.files
    .filter(({ name }) => !baseName(name).startsWith("."))
    .sort((a, b) => COLLATOR.compare(a.name, b.name));
}

/** The file of this name in the same folder as another. */
export function fileBeside({ find }: Inputs, { name: path }: ByteSource, name: string): ByteSource | undefined {
  const found = find(path.slice(0, path.length - baseName(path).length) + name);
  return found && "read" in found ? found : undefined;
}
