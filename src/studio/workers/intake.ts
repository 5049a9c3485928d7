// What a user's files are, by their names, and whether they can be used.
import { least } from "d3-array";
import { baseName, stemOf } from "../../formats/byte-source.js";
import { InputError } from "../../formats/input-error.js";
import type { Area } from "../../scene/building.js";
import type { Outlines, Surroundings } from "../../scene/surroundings.js";
import { mapNotes } from "../../report/answer.js";
import { namedFiles } from "../../study/file-keys.js";
import type { Progress } from "../../study/progress.js";
import { parseScenario } from "../../study/scenario.js";
import { buildSite, type FileReader } from "../../study/site.js";
import { starterYaml } from "../../study/starter-yaml.js";
import { chooseStarter, openMap } from "../../study/starter.js";
import { type FileSet, NOT_AT_HAND, partsOf, type Project, readerOf, withFiles } from "../project/project.js";
import { unzipped } from "./archives.js";
import { THREADS } from "./sites.js";

/** A map on which a block is yet to be picked. */
export interface OpenedMap {
  readonly name: string;
  readonly files: FileSet;
  readonly kind: Surroundings["kind"];
  readonly up?: "y" | "z";
  readonly outlines: Outlines;
  readonly extent: Area;
  readonly block: Area;
  readonly notes: readonly string[];
  readonly attribution?: string;
}

export type Intake = { project: Project } | { map: OpenedMap } | { channels: FileSet };

const KEEP_FOLDERS = "Open a zip of them, which keeps their folders.";
const SCENARIO = /\.ya?ml$/i;
const CHANNELS = /\.(np[yz]|mat|h5|hdf5?|tfrecords?|csv|tsv|txt|dat)$/i;
/** Those that may name other files come first. */
const MAPS = [/\.(xml|gltf)$/i, /\.(geojson|osm|pbf|obj|glb)$/i, /\.(ply|json)$/i];

/** A new version of the `current` scenario may use the files that it had. */
export async function intakeOf({ given, current }: { given: readonly File[]; current?: Project }): Promise<Intake> {
  const parts = await Promise.all(
    given.map(async (file) => (/\.zip$/i.test(file.name) ? unzipped(file) : [[file.name, file] as [string, Blob]])),
  );
  const files = new Map(parts.flat());
  const names = parts.flat().map(([name]) => name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice) throw new InputError({ file: twice }, `two of the files have this name. ${KEEP_FOLDERS}`);
  const firstOf = (pattern: RegExp): string | undefined =>
    least(
      names.filter((name) => pattern.test(name)),
      (name) => name.split("/").length,
    );
  const scenario = firstOf(SCENARIO);
  if (scenario) return { project: await projectOf(scenario, files, current) };
  if (firstOf(CHANNELS) && !firstOf(MAPS[0]) && !firstOf(MAPS[1])) return { channels: files };
  const map = MAPS.map(firstOf).find(Boolean);
  if (map) return { map: await mapOf({ name: baseName(map), files: seenFrom(map, files) }) };
  throw new InputError(
    { file: given[0].name },
    "the studio does not know this kind of file. Open a scenario (.yaml), a map (.osm, .pbf, .geojson), a mesh (.xml, .obj, .ply, .gltf, .glb) or channels (.npy, .npz, .mat, .h5, .csv, .tfrecords).",
  );
}

/** By their paths from the folder of one of them. */
function seenFrom(path: string, files: FileSet): FileSet {
  const folders = partsOf(path).slice(0, -1);
  const relative = (parts: readonly string[]): string => {
    const shared = folders.findIndex((folder, i) => parts[i] !== folder);
    const kept = shared < 0 ? folders.length : shared;
    return "../".repeat(folders.length - kept) + parts.slice(kept).join("/");
  };
  return new Map(Array.from(files, ([name, blob]) => [relative(partsOf(name)), blob]));
}

/**
 * Dropped files have lost their folders, so a name that only one of them has stands for a path. What is read goes into
 * `used` as a copy, because a browser will not read a file that has changed since it was chosen.
 */
function adoptingReader(files: FileSet, used: Map<string, Blob>, earlier?: FileSet): FileReader {
  const pathsByBlob = new Map<Blob, string>();
  return async (name) => {
    const path = partsOf(name).join("/");
    const namesakes = [...files].filter(([own]) => baseName(own) === baseName(name)).map(([, blob]) => blob);
    const blob = files.get(path) ?? files.get(name) ?? (namesakes.length === 1 ? namesakes[0] : earlier?.get(name));
    if (!blob) throw new Error(NOT_AT_HAND);
    if ((pathsByBlob.get(blob) ?? path) !== path)
      throw new Error(`its name is also that of ${pathsByBlob.get(blob)}. ${KEEP_FOLDERS}`);
    pathsByBlob.set(blob, path);
    const bytes = new Uint8Array(await blob.arrayBuffer());
    used.set(name, new Blob([bytes]));
    return { name, bytes };
  };
}

async function projectOf(path: string, files: FileSet, current: Project | undefined): Promise<Project> {
  const scenario = { name: baseName(path), text: await files.get(path)!.text() };
  const [document, used] = [parseScenario(scenario), new Map<string, Blob>()];
  const readFile = adoptingReader(
    seenFrom(path, files),
    used,
    current?.name === scenario.name ? current.files : undefined,
  );
  try {
    await buildSite(document, readFile);
  } catch (error) {
    // A device in the wrong place can be mended in the studio, if every file is there.
    const isDevice = error instanceof InputError && /^(stations|skins)\[/.test(error.problem);
    if (!isDevice) throw error;
    for (const { path: named } of namedFiles(document.settings))
      await readFile(named).catch(() => Promise.reject(error));
  }
  return withFiles(scenario, used);
}

export async function mapOf({ name, files: given, up }: Pick<OpenedMap, "name" | "files" | "up">): Promise<OpenedMap> {
  const files = new Map<string, Blob>();
  const readFile = adoptingReader(given, files);
  const { surroundings, area } = await openMap(await readFile(name), readFile, { up });
  const { kind, extent, summary, outlinesWithin } = surroundings;
  const { attribution } = summary;
  return {
    name,
    files,
    up,
    kind,
    extent,
    outlines: outlinesWithin(extent),
    block: area,
    notes: mapNotes(summary),
    attribution,
  };
}

export async function starterOf(
  { name, files, block, up }: Pick<OpenedMap, "name" | "files" | "block" | "up">,
  onProgress: (progress: Progress) => void,
): Promise<Project> {
  const readFile = readerOf(files);
  const starter = await chooseStarter(await readFile(name), readFile, {
    area: block,
    up,
    threads: THREADS,
    onProgress,
  });
  return withFiles({ name: `${stemOf(stemOf(name))}.yaml`, text: starterYaml(starter, name) }, files);
}
