// What a user's files are, by their names, and whether they can be used.
import { least } from "d3-array";
import { baseName, stemOf } from "../../formats/byte-source.js";
import { InputError } from "../../formats/input-error.js";
import type { Area } from "../../scene/building.js";
import type { Outlines } from "../../scene/surroundings.js";
import { mapNotes } from "../../report/answer.js";
import type { Progress } from "../../study/progress.js";
import { parseScenario } from "../../study/scenario.js";
import { buildSite } from "../../study/site.js";
import { starterYaml } from "../../study/starter-yaml.js";
import { chooseStarter, openMap } from "../../study/starter.js";
import { type FileSet, type Project, readerOf, withFiles } from "../project/project.js";
import { unzipped } from "./archives.js";
import { THREADS } from "./sites.js";

/** A map on which a block is yet to be picked. */
export interface OpenedMap {
  readonly name: string;
  readonly files: FileSet;
  readonly outlines: Outlines;
  readonly extent: Area;
  readonly block: Area;
  readonly notes: readonly string[];
  readonly attribution?: string;
}

export type Intake = { project: Project } | { map: OpenedMap } | { channels: FileSet };

const SCENARIO = /\.ya?ml$/i;
const CHANNELS = /\.(np[yz]|mat|h5|hdf5?|tfrecords?|csv|tsv|txt|dat)$/i;
/** Those that may name other files come first. */
const MAPS = [/\.(xml|gltf)$/i, /\.(geojson|osm|pbf|obj|glb)$/i, /\.(ply|json)$/i];

/** A scenario may also use the files that are `atHand` already. */
export async function intakeOf({ given, atHand }: { given: readonly File[]; atHand: FileSet }): Promise<Intake> {
  const parts = await Promise.all(
    given.map(async (file) => (/\.zip$/i.test(file.name) ? unzipped(file) : [[file.name, file] as [string, Blob]])),
  );
  const files = new Map(parts.flat());
  const names = [...files.keys()];
  const firstOf = (pattern: RegExp): string | undefined =>
    least(
      names.filter((name) => pattern.test(name)),
      (name) => name.split("/").length,
    );
  const scenario = firstOf(SCENARIO);
  if (scenario) return { project: await projectOf(scenario, files, atHand) };
  if (firstOf(CHANNELS) && !firstOf(MAPS[0]) && !firstOf(MAPS[1])) return { channels: files };
  const map = MAPS.map(firstOf).find(Boolean);
  if (map) return { map: await mapOf(map, files) };
  throw new InputError(
    { file: given[0].name },
    "the studio does not know this kind of file. Open a scenario (.yaml), a map (.osm, .pbf, .geojson), a mesh (.xml, .obj, .ply, .gltf, .glb) or channels (.npy, .npz, .mat, .h5, .csv, .tfrecords).",
  );
}

/** As seen from the folder of one of them. */
function seenFrom(path: string, files: FileSet): FileSet {
  const folder = path.slice(0, -baseName(path).length);
  return new Map(
    Array.from(files, ([name, blob]) => [name.startsWith(folder) ? name.slice(folder.length) : name, blob]),
  );
}

async function projectOf(path: string, files: FileSet, atHand: FileSet): Promise<Project> {
  const scenario = { name: baseName(path), text: await files.get(path)!.text() };
  const used = new Map<string, Blob>();
  const [own, earlier] = [seenFrom(path, files), atHand].map((set) => readerOf(set, used));
  await buildSite(parseScenario(scenario), (name) => own(name).catch(() => earlier(name)));
  return withFiles(scenario, used);
}

async function mapOf(path: string, given: FileSet): Promise<OpenedMap> {
  const [name, files] = [baseName(path), new Map<string, Blob>()];
  const readFile = readerOf(seenFrom(path, given), files);
  const { surroundings, area } = await openMap(await readFile(name), readFile);
  const { extent, summary, outlinesWithin } = surroundings;
  const { attribution } = summary;
  return { name, files, extent, outlines: outlinesWithin(extent), block: area, notes: mapNotes(summary), attribution };
}

export async function starterOf(
  { name, files, block }: Pick<OpenedMap, "name" | "files" | "block">,
  onProgress: (progress: Progress) => void,
): Promise<Project> {
  const readFile = readerOf(files);
  const starter = await chooseStarter(await readFile(name), readFile, { area: block, threads: THREADS, onProgress });
  return withFiles({ name: `${stemOf(stemOf(name))}.yaml`, text: starterYaml(starter, name) }, files);
}
