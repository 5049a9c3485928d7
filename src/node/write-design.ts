import { realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { designFolder } from "../report/folders.js";
import { WORKSHOP_NAMES } from "../report/workshop.js";
import type { DesignStudy } from "../study/design-results.js";
import type { WorkOptions } from "../study/progress.js";
import { checkOutputFolder, type OutputKind, writeOutputs } from "./output-folder.js";
import { drawer, STUDY_OUTPUTS } from "./write.js";

export const DESIGN_OUTPUTS: OutputKind = {
  command: "design",
  names: [
    ...STUDY_OUTPUTS.names,
    "designed.yaml",
    ...["ladder", "reach"].flatMap((name) => [`figures/${name}.svg`, `figures/${name}.png`]),
    ...WORKSHOP_NAMES,
  ],
};

export interface WriteDesignOptions extends WorkOptions {
  /** What the scenario's paths are relative to. Default: its file's folder, or the working one if it was made in code. */
  readonly scenarioFolder?: string;
}

/** Writes a study folder, with designed.yaml and the workshop's files in skins/. */
export async function writeDesign(study: DesignStudy, folder: string, options: WriteDesignOptions = {}): Promise<void> {
  checkOutputFolder(folder, DESIGN_OUTPUTS);
  const { site } = study.coverage;
  const from = options.scenarioFolder ?? dirname(site.document.placeOf([]).file);
  const moved = (path: string): string =>
    relative(realpathSync(folder), realpathSync(resolve(from, path))).replaceAll(sep, "/");
  writeOutputs(folder, DESIGN_OUTPUTS, await designFolder(study, drawer(options), moved));
}
