import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { asText, type BinaryFile, InputError } from "../formats/input-error.js";
import { readLocator } from "../locator/locator-file.js";
import type { Locator } from "../locator/locator.js";
import { readPaths, type SitePaths } from "../study/paths-file.js";
import { parseScenario } from "../study/scenario.js";
import { buildSite, type FileReader, type Site } from "../study/site.js";

/** Reads the files that a scenario names, relative to a folder. */
export function filesIn(folder: string): FileReader {
  return async (path) => {
    const name = isAbsolute(path) ? path : join(folder, path);
    return { name, bytes: await readFile(name) };
  };
}

export function openFile(path: string, what: string): Promise<BinaryFile> {
  return filesIn(".")(path).catch((error: Error) => {
    throw new InputError({ file: path }, `${what} cannot be read (${error.message}). Check the path.`);
  });
}

/** Reads and checks a scenario file with its map and points. Bad input rejects with an `InputError`. */
export async function loadSite(scenarioPath: string): Promise<Site> {
  return buildSite(parseScenario(asText(await openFile(scenarioPath, "the scenario"))), filesIn(dirname(scenarioPath)));
}

/** Reads a paths.npz that was traced for this site. */
export async function loadPaths(site: Site, path: string): Promise<SitePaths> {
  return readPaths(site, await openFile(path, "the paths"));
}

export async function loadLocator(path: string): Promise<Locator> {
  return readLocator(await openFile(path, "the locator"));
}
