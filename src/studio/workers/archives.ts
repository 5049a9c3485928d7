// Scenarios and results as zip files.
import { strToU8, unzipSync, zipSync } from "fflate";
import { InputError } from "../../formats/input-error.js";
import type { Files } from "../../report/folders.js";
import { namedFiles } from "../../study/file-keys.js";
import { parseScenario } from "../../study/scenario.js";
import { buildSite } from "../../study/site.js";
import { edited } from "../project/edit.js";
import { portablePaths, type Project, readerOf } from "../project/project.js";

const MOST_UNPACKED_BYTES = 1e9;

export function zipOf(files: Files): Blob {
  const entries = Array.from(files, ([name, content]) => [
    name,
    [typeof content === "string" ? strToU8(content) : content, { level: name.endsWith(".png") ? 0 : 1 }],
  ]);
  return new Blob([zipSync(Object.fromEntries(entries)) as Uint8Array<ArrayBuffer>], { type: "application/zip" });
}

/** The scenario as scenario.yaml and the files that it reads, all under `folder`; and where each of those went. */
export async function scenarioFiles(
  project: Project,
  folder: string,
): Promise<{ files: Files; placeOf: (path: string) => string }> {
  const [document, used] = [parseScenario(project), new Map<string, Blob>()];
  await buildSite(document, readerOf(project.files, used));
  const portable = portablePaths(used.keys());
  const moves = namedFiles(document.settings).flatMap(({ key, path }) =>
    portable(path) === path ? [] : [[key, portable(path)] as const],
  );
  const placeOf = (path: string): string => folder + portable(path);
  const files: Files = new Map();
  for (const [path, blob] of used) files.set(placeOf(path), new Uint8Array(await blob.arrayBuffer()));
  return {
    files: files.set(`${folder}scenario.yaml`, moves.length > 0 ? edited(project, moves).text : project.text),
    placeOf,
  };
}

export async function unzipped(file: File): Promise<[string, Blob][]> {
  const refuse = (problem: string): never => {
    throw new InputError({ file: file.name }, `${problem}. Unpack it, and open the files that you need.`);
  };
  const bytes = new Uint8Array(await file.arrayBuffer());
  let total = 0;
  let members: Record<string, Uint8Array>;
  try {
    members = unzipSync(bytes, {
      filter: ({ name, originalSize }) => !/\/$|^__MACOSX/.test(name) && (total += originalSize) <= MOST_UNPACKED_BYTES,
    });
  } catch (error) {
    return refuse(`it cannot be unpacked (${(error as Error).message})`);
  }
  if (total > MOST_UNPACKED_BYTES) refuse(`it unpacks to more than ${MOST_UNPACKED_BYTES / 1e9} GB`);
  return Object.entries(members).map(([name, own]) => [name, new Blob([own as Uint8Array<ArrayBuffer>])]);
}
