import { realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { stringify } from "yaml";
import { pointFiles, walkFiles } from "../report/data-files.js";
import { ladderFigure, reachFigure } from "../report/design-figures.js";
import { designSections } from "../report/design-sections.js";
import { studyFigures } from "../report/figures.js";
import { reportPage } from "../report/page.js";
import { WORKSHOP_NAMES } from "../report/workshop.js";
import { printed } from "../skin/build.js";
import { phasesOf } from "../skin/profile.js";
import type { DesignStudy } from "../study/design-results.js";
import type { WorkOptions } from "../study/progress.js";
import type { Scenario } from "../study/schema.js";
import { checkOutputFolder, type OutputKind } from "./output-folder.js";
import { workshopFiles } from "./workshop.js";
import { STUDY_OUTPUTS, writeFolder } from "./write.js";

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
  const skins = site.skins.map((panel) => ({
    panel,
    print: printed(phasesOf(panel, panel.codebook[0]), site.process),
  }));
  const tables = [
    ...pointFiles(study),
    ...walkFiles(study),
    ...(await workshopFiles(site, skins, site.process, options)),
    ["designed.yaml", designedYaml(site.document.settings, moved)] as const,
  ];
  const figures = [...studyFigures(study), ladderFigure(study.results), reachFigure(study)];
  await writeFolder(
    folder,
    DESIGN_OUTPUTS,
    {
      ...study,
      figures,
      tables,
      page: (results, drawn) => reportPage({ ...study, results }, drawn, designSections(results, drawn)),
    },
    options,
  );
}

function designedYaml({ scene, users, build, world, ...rest }: Scenario, moved: (path: string) => string): string {
  const scenario = {
    ...rest,
    scene: { ...scene, file: moved(scene.file) },
    users: { ...users, file: users.file && moved(users.file) },
    build: { ...build, cells: build.cells && moved(build.cells) },
    world: world && { ...world, scene: world.scene && { ...world.scene, file: moved(world.scene.file) } },
  };
  const { formatVersion, skins, ...others } = scenario;
  return `# The design, with every default filled in. skinchart run gives its figures again.\n${stringify({ formatVersion, skins, ...others })}`;
}
