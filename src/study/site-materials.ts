import { InputError, quote } from "../formats/input-error.js";
import type { MeshMaterial } from "../formats/mesh.js";
import {
  complexPermittivity,
  describeOutOfBand,
  ituMaterial,
  type Material,
  MATERIAL_NAMES,
  materialNamed,
} from "../scene/materials.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { carrierHz, type Scenario } from "./schema.js";

type Properties = Partial<Scenario["scene"]["materials"][string]>;

function fromProperties(scenario: Scenario, name: string, own: Properties): Material {
  const { scene } = scenario;
  return {
    name,
    permittivity: complexPermittivity(own.relativePermittivity ?? 1, own.conductivity ?? 0, carrierHz(scenario)),
    thicknessM: own.thicknessM ?? scene.thicknessM,
    scatteringCoefficient: own.scatteringCoefficient ?? scene.scatteringCoefficient,
  };
}

/** By lower-case name. */
export function customMaterials({ settings }: ScenarioDocument): Map<string, Material> {
  return new Map(
    Object.entries(settings.scene.materials).map(([name, own]) => [
      name.toLowerCase(),
      fromProperties(settings, name, own),
    ]),
  );
}

/** The scenario's own material of that name, or else ITU's; or why there is none. */
function lookUp(document: ScenarioDocument, name: string): Material | string {
  const { scene } = document.settings;
  const frequencyHz = carrierHz(document.settings);
  const custom = customMaterials(document).get(name.trim().toLowerCase());
  if (custom) return custom;
  const itu = materialNamed(name);
  if (!itu)
    return `no material has that name. Define it under scene.materials, or use one of: ${MATERIAL_NAMES.join(", ")}.`;
  const material = ituMaterial(itu, frequencyHz, scene.thicknessM);
  return material
    ? { ...material, scatteringCoefficient: scene.scatteringCoefficient }
    : describeOutOfBand(itu, frequencyHz);
}

export function materialAt(document: ScenarioDocument, key: "ground" | "material"): Material {
  const found = lookUp(document, document.settings.scene[key]);
  return typeof found === "string" ? refuse(document, ["scene", key], `but ${found}`) : found;
}

/** Undefined where a mesh names no material, or a plain mesh file names none that is known. */
export function meshMaterial(document: ScenarioDocument, given: MeshMaterial): Material | undefined {
  const written = given.name ?? "";
  // Blender writes "mat-itu_brick.001".
  const bare = written.replace(/^mat-/, "").replace(/\.\d+$/, "");
  const customs = customMaterials(document);
  const custom = [written, bare, materialNamed(bare) ?? ""]
    .map((name) => customs.get(name.toLowerCase()))
    .find(Boolean);
  if (custom) return custom;
  if ((given.relativePermittivity ?? given.conductivity) !== undefined)
    return fromProperties(document.settings, bare, given);
  if (written === "" || (!given.isRadio && !materialNamed(bare))) return undefined;
  const found = lookUp(document, bare);
  if (typeof found === "string") throw new InputError(given.place, `the material is ${quote(written)}, but ${found}`);
  return {
    ...found,
    thicknessM: given.thicknessM ?? found.thicknessM,
    scatteringCoefficient: given.scatteringCoefficient ?? found.scatteringCoefficient,
  };
}
