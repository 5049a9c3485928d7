import type { XmlElement } from "@rgrove/parse-xml";
import { InputError, type Place, placeOfOffset, quote, type TextFile } from "./input-error.js";
import type { OsmData, OsmTags } from "./osm-buildings.js";
import { childElements, parseXmlRoot } from "./xml.js";

export function readOsmXml(file: TextFile): OsmData {
  const root = parseXmlRoot(file);
  const placeOf = (element: XmlElement) => (): Place => placeOfOffset(file, element.start);
  if (root.name !== "osm") {
    throw new InputError(
      placeOf(root)(),
      `the root element is <${root.name}>, not <osm>. Use an OpenStreetMap export.`,
    );
  }
  const degrees = (element: XmlElement, key: string): number => {
    const text = element.attributes[key];
    if (text?.trim() && Math.abs(Number(text)) <= (key.endsWith("lat") ? 90 : 180)) return Number(text);
    const problem = `<${element.name}> has ${key}=${quote(text)}, which is no angle in degrees.`;
    throw new InputError(placeOf(element)(), `${problem} Export the map again.`);
  };
  // Editors keep deleted objects in the file until they are uploaded.
  const live = (name: string): XmlElement[] =>
    childElements(root, name).filter(
      ({ attributes }) => attributes.action !== "delete" && attributes.visible !== "false",
    );

  const [box] = childElements(root, "bounds");
  return {
    file: file.name,
    bounds: box && [degrees(box, "minlon"), degrees(box, "minlat"), degrees(box, "maxlon"), degrees(box, "maxlat")],
    nodes: new Map(
      live("node").map((node) => [Number(node.attributes.id), [degrees(node, "lon"), degrees(node, "lat")]]),
    ),
    ways: live("way").map((way) => ({
      id: Number(way.attributes.id),
      place: placeOf(way),
      tags: tagsOf(way),
      nodes: childElements(way, "nd").map((node) => Number(node.attributes.ref)),
    })),
    relations: live("relation").map((relation) => ({
      id: Number(relation.attributes.id),
      place: placeOf(relation),
      tags: tagsOf(relation),
      ways: childElements(relation, "member")
        .filter(({ attributes }) => attributes.type === "way")
        .map(({ attributes }) => ({ id: Number(attributes.ref), role: attributes.role ?? "" })),
    })),
  };
}

function tagsOf(element: XmlElement): OsmTags {
  return Object.fromEntries(
    childElements(element, "tag").map(({ attributes }) => [attributes.k?.toLowerCase(), attributes.v]),
  );
}
