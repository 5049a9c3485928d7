import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "../formats/input-error.js";
import { parseScenario } from "../study/scenario.js";
import { buildSite, type FileReader, type Site } from "../study/site.js";

/** Reads the files that a scenario names, relative to a folder. */
export function filesIn(folder: string): FileReader {
  return async (path) => {
    const name = isAbsolute(path) ? path : join(folder, path);
    return { name, bytes: await readFile(name) };
  };
}

/** Reads and checks a scenario file with its map and points. Bad input rejects with an `InputError`. */
export async function loadSite(scenarioPath: string): Promise<Site> {
  const bytes = await readFile(scenarioPath).catch((error: Error) => {
    throw new InputError({ file: scenarioPath }, `the scenario cannot be read (${error.message}). Check the path.`);
  });
  const document = parseScenario({ name: scenarioPath, text: new TextDecoder().decode(bytes) });
  return buildSite(document, filesIn(dirname(scenarioPath)));
}
