import map from "../../../examples/district/buildings.geojson?raw";
import design from "../../../examples/district/design.yaml?raw";
import paper from "../../../examples/district/paper.yaml?raw";
import realistic from "../../../examples/district/realistic.yaml?raw";
import hallUrl from "../../../examples/hall/survey.mat?url";
import type { Project } from "./project.js";

const files = new Map([["buildings.geojson", new Blob([map])]]);

function district(name: string, text: string): Project {
  return { name, text: text.replace(/^# yaml-language-server.*\n/, ""), files, filesId: "district" };
}

export const EXAMPLES: readonly { readonly title: string; readonly project: Project }[] = [
  { title: "The district, as in the paper", project: district("paper.yaml", paper) },
  { title: "The district, with real noise", project: district("design.yaml", design) },
  { title: "The district, with noise and diffraction", project: district("realistic.yaml", realistic) },
];

export async function exampleChannels(): Promise<File> {
  return new File([await (await fetch(hallUrl)).blob()], "survey.mat");
}
