import type { XmlElement } from "@rgrove/parse-xml";
import { checkFaces } from "./file-limits.js";
import { InputError, type Place, placeOfOffset, quote, type TextFile } from "./input-error.js";
import type { LonLat, OsmData, OsmLine, OsmTags } from "./osm-buildings.js";
import { refusePartialAnswer } from "./overpass.js";
import { childElements, parseXmlRoot } from "./xml.js";

const WAY_MARKS = /<nd\b|<way\b[^<>]*|\bk=["']building(?::part)?["'] v=["'](?!no["'])|<\/way>/g;

/** Counts the buildings' corners in the text: the tree of a map that is past the limit takes over 500 MB. */
export function checkOsmCorners({ name, text }: TextFile): void {
  let [corners, own, isLive, isBuilding] = [0, 0, false, false];
  for (const [mark] of text.matchAll(WAY_MARKS)) {
    if (mark === "<nd") own++;
    else if (mark.startsWith("<way")) [own, isLive, isBuilding] = [0, !/["'](delete|false)["']/.test(mark), false];
    else if (mark !== "</way>") isBuilding = true;
    else if (isLive && isBuilding) checkFaces({ file: name }, (corners += own));
  }
}

export function readOsmXml(file: TextFile, root: XmlElement = parseXmlRoot(file)): OsmData {
  const placeOf = (element: XmlElement) => (): Place => placeOfOffset(file, element.start);
  for (const remark of childElements(root, "remark")) refusePartialAnswer(remark.text, placeOf(remark));
  const degrees = (element: XmlElement, key: string): number => {
    const text = element.attributes[key];
    if (text?.trim() && Math.abs(Number(text)) <= (key.endsWith("lat") ? 90 : 180)) return Number(text);
    const problem = `<${element.name}> has ${key}=${quote(text)}, which is no angle in degrees.`;
    throw new InputError(placeOf(element)(), `${problem} Export the map again.`);
  };
  const idOf = (element: XmlElement, key: "id" | "ref"): number => {
    const text = element.attributes[key];
    if (/^-?\d+$/.test(text)) return Number(text);
    throw new InputError(
      placeOf(element)(),
      `<${element.name}> has ${key}=${quote(text)}, which is no id. Export the map again.`,
    );
  };
  const hasPoint = ({ attributes }: XmlElement): boolean => "lon" in attributes || "lat" in attributes;
  const pointOf = (element: XmlElement): LonLat => [degrees(element, "lon"), degrees(element, "lat")];
  const pointsOf = (parent: XmlElement): OsmLine => {
    const corners = childElements(parent, "nd");
    return corners.some(hasPoint) ? corners.map((corner) => (hasPoint(corner) ? pointOf(corner) : undefined)) : [];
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
      live("node")
        .filter(hasPoint)
        .map((node) => [idOf(node, "id"), pointOf(node)]),
    ),
    ways: live("way").map((way) => ({
      id: idOf(way, "id"),
      place: placeOf(way),
      tags: tagsOf(way),
      nodes: childElements(way, "nd").map((node) => Number(node.attributes.ref)),
      points: pointsOf(way),
    })),
    relations: live("relation").map((relation) => ({
      id: idOf(relation, "id"),
      place: placeOf(relation),
      tags: tagsOf(relation),
      ways: childElements(relation, "member")
        .filter(({ attributes }) => attributes.type === "way")
        .map((member) => ({ id: idOf(member, "ref"), role: member.attributes.role ?? "", points: pointsOf(member) })),
    })),
  };
}

function tagsOf(element: XmlElement): OsmTags {
  return Object.fromEntries(
    childElements(element, "tag").map(({ attributes }) => [attributes.k?.toLowerCase(), attributes.v]),
  );
}
