// A scenario's files, read once, and what tells this job from any other.
import { dirname } from "node:path";
import { asText, type BinaryFile } from "../formats/input-error.js";
import { parseScenario, type ScenarioDocument } from "../study/scenario.js";
import type { FileReader } from "../study/site.js";
import { digest, programDigest } from "./digest.js";
import { filesIn, openFile } from "./load.js";
import { type JobIdentity, PROGRAM_PART } from "./shard-store.js";

export interface JobInput {
  readonly document: ScenarioDocument;
  readonly readFile: FileReader;
  readonly pathsFile?: BinaryFile;
  /** The scenario, and the files read so far. */
  readonly pathsRead: () => string[];
  /** Call this once every site is built: it covers the files read so far, by content and not by path. */
  readonly identify: (command: string, seed: number | undefined) => JobIdentity;
}

export async function openJobInput(scenarioPath: string, pathsPath: string | undefined): Promise<JobInput> {
  const document = parseScenario(asText(await openFile(scenarioPath, "the scenario")));
  const pathsFile = pathsPath === undefined ? undefined : await openFile(pathsPath, "the paths");
  const files = new Map<string, BinaryFile>();
  const readFile: FileReader = async (path) => {
    if (!files.has(path)) files.set(path, await filesIn(dirname(scenarioPath))(path));
    return files.get(path)!;
  };
  const identify: JobInput["identify"] = (command, seed) => {
    const contents = new Map([...files].map(([path, { bytes }]) => [path, digest(bytes)]));
    const parts = {
      "the command": command,
      [PROGRAM_PART]: programDigest(),
      ...document.settings,
      seed: seed ?? document.settings.seed,
      "the files that it names": [...contents.values()].sort(),
      "--paths": pathsFile ? digest(pathsFile.bytes) : null,
    };
    const byContent = (_key: string, value: unknown): unknown => contents.get(value as string) ?? value;
    const digests = Object.entries(parts).map(([name, part]) => [name, digest(JSON.stringify([part], byContent))]);
    return { command, seed, digests: Object.fromEntries(digests) };
  };
  return {
    document,
    readFile,
    pathsFile,
    identify,
    pathsRead: () => [scenarioPath, ...Array.from(files.values(), ({ name }) => name)],
  };
}
