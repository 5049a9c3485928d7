// The containers in files and folders.
import { group } from "d3-array";
import { baseName, type ByteSource } from "../formats/byte-source.js";
import { openContainer } from "../formats/container.js";
import { InputError } from "../formats/input-error.js";
import type { Container } from "../formats/variable.js";
import { type DataSource, filesOf, type Folder } from "./inputs.js";
import { holdsOnlyLabels } from "./roles.js";

/** In a folder, only these count. */
export function isContainerFile({ name }: ByteSource): boolean {
  return /\.(np[yz]|mat|h5|hdf5?|[ct]sv)$/i.test(name);
}

/** One after another, since a folder may hold a file for each sample. */
async function openAll(files: readonly ByteSource[]): Promise<Container[]> {
  const containers: Container[] = [];
  for (const file of files) containers.push(await openContainer(file));
  return containers;
}

function pooled({ name }: Folder, containers: readonly Container[]): Container {
  const variables = containers.flatMap((container) => container.variables);
  return { file: name, format: "folder", variables, others: containers.flatMap(({ others }) => others) };
}

function containerFiles(folder: Folder): ByteSource[] {
  const files = filesOf(folder).filter(isContainerFile);
  if (files.length > 0) return files;
  const problem = "this folder holds no .npy, .npz, .mat, HDF5, CSV or TFRecord file, and no path list.";
  throw new InputError({ file: folder.name }, `${problem} Give the folder that the files are in, or the files.`);
}

/** A file's variables, or those of all files in a folder. */
export async function containerAt(source: DataSource): Promise<Container> {
  return "files" in source ? pooled(source, await openAll(containerFiles(source))) : openContainer(source);
}

/**
 * A folder counts as one container, unless it holds a run of files whose names differ only in a number. Then those
 * are the data, and the other files are companions, which may hold labels.
 */
export async function openSources(
  sources: readonly DataSource[],
): Promise<{ containers: Container[]; companions: Container[] }> {
  const [containers, companions]: Container[][][] = [[], []];
  for (const source of sources) {
    if (!("files" in source)) {
      containers.push([await openContainer(source)]);
      continue;
    }
    const opened = await openAll(containerFiles(source));
    const runs = numberedRuns(opened, ({ file }) => file).filter(
      (run) => run.length > 1 && !holdsOnlyLabels(run[0], []),
    );
    const run = new Set(runs.length === 1 ? runs[0] : []);
    containers.push(run.size > 0 ? [...run] : [pooled(source, opened)]);
    if (run.size > 0) companions.push(opened.filter((container) => !run.has(container)));
  }
  return { containers: containers.flat(), companions: companions.flat() };
}

/** Grouped by their files' names, without the numbers in these. */
export function numberedRuns<Item>(items: readonly Item[], pathOf: (item: Item) => string): Item[][] {
  return [...group(items, (item) => baseName(pathOf(item)).replaceAll(/\d+/g, "#")).values()];
}
