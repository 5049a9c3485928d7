import type { XmlElement } from "@rgrove/parse-xml";
import { quote } from "./input-error.js";
import type { MeshMaterial } from "./mesh.js";
import type { MitsubaDocument } from "./mitsuba-document.js";
import { childElements } from "./xml.js";

/** Finds each shape's material, whether it holds the bsdf or refers to one. */
export function materialFinder(
  document: MitsubaDocument,
  shapes: readonly XmlElement[],
): (shape: XmlElement) => MeshMaterial {
  const byId = new Map<string | undefined, XmlElement>();
  for (const element of [document.root, ...shapes].flatMap((parent) => childElements(parent))) {
    if (element.name === "alias") {
      const target = byId.get(document.attribute(element, "id"));
      if (target) byId.set(document.attribute(element, "as"), target);
    } else if ("id" in element.attributes && !["ref", "shape"].includes(element.name)) {
      const id = document.attribute(element, "id");
      if (element.name === "bsdf" && byId.has(id) && element.parent === document.root) {
        document.refuse(element, `the id ${quote(id)} is used twice. Rename one of the two.`);
      }
      if (!byId.has(id)) byId.set(id, element);
    }
  }
  const resolve = (element: XmlElement): XmlElement => {
    if (element.name !== "ref") return element;
    const id = document.attribute(element, "id");
    return byId.get(id) ?? document.refuse(element, `no bsdf has the id ${quote(id)}. Define it, or refer to another.`);
  };

  const materials = new Map<XmlElement, MeshMaterial>();
  return (shape) => {
    const bsdf = childElements(shape)
      .map(resolve)
      .find(({ name }) => name === "bsdf");
    if (!bsdf) return { isRadio: true, place: document.placeOf(shape) };
    if (!materials.has(bsdf)) materials.set(bsdf, readMaterial(document, bsdf));
    return materials.get(bsdf)!;
  };
}

function readMaterial(document: MitsubaDocument, outer: XmlElement): MeshMaterial {
  // A wrapper such as twosided says nothing about radio waves itself.
  const bsdf =
    childElements(outer, "bsdf").find(({ attributes }) => attributes.type?.endsWith("radio-material")) ?? outer;
  const number = (name: string, least: number, most = Infinity): number | undefined => {
    const element = document.parameter(bsdf, name);
    if (!element) return undefined;
    const [value] = document.numbers(element, "value", [1]);
    const range = most === Infinity ? `${least} or more` : `${least} to ${most}`;
    return value >= least && value <= most ? value : document.refuse(element, `${name} is ${value}. Give ${range}.`);
  };
  return {
    name: document.text(bsdf, "type") ?? document.attribute(outer, "id"),
    isRadio: true,
    place: document.placeOf(outer),
    thicknessM: number("thickness", 0),
    relativePermittivity: number("relative_permittivity", 1),
    conductivity: number("conductivity", 0),
    scatteringCoefficient: number("scattering_coefficient", 0, 1),
  };
}
