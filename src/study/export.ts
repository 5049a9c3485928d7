// A site as Sionna RT reads it: Mitsuba XML with a mesh for each material, and the ends of every link.
import { writePly } from "../formats/ply-writer.js";
import type { Vec3 } from "../numeric/vec3.js";
import { areaAround, cornersOf } from "../scene/building.js";
import { complexPermittivity, type Material } from "../scene/materials.js";
import { piecesOf } from "../scene/scene.js";
import { carrierHz, type Scenario } from "./schema.js";
import { pointsOf } from "./site-users.js";
import type { Site } from "./site.js";

const LINKS_VERSION = 1;
const GROUND_MARGIN_M = 50;

export function exportedFiles(site: Site): Map<string, string | Uint8Array> {
  const { document, surroundings, stations, skins, users } = site;
  const { materials } = surroundings.scene;
  const links = {
    formatVersion: LINKS_VERSION,
    frequencyHz: carrierHz(document.settings),
    ...document.settings.propagation,
    stations: stations.map(({ positionM }) => positionM),
    skins: skins.map(({ positionM }) => positionM),
    users: pointsOf(users),
  };
  const shapes = materials.map((material, index) => shapeXml(material, index, document.settings));
  return new Map<string, string | Uint8Array>([
    ...trianglesByMaterial(site).map((triangles, index) => [meshName(index), writePly(triangles)] as const),
    ["scene.xml", `<scene version="2.1.0">\n${shapes.join("")}</scene>\n`],
    ["links.json", `${JSON.stringify(links)}\n`],
  ]);
}

function meshName(material: number): string {
  return `meshes/${material}.ply`;
}

/** A material goes out as its numbers at the scenario's frequency, so that custom ones need no other form. */
function shapeXml(
  { permittivity, thicknessM, scatteringCoefficient = 0 }: Material,
  index: number,
  scenario: Scenario,
): string {
  return `  <bsdf type="radio-material" id="material-${index}">
    <float name="relative_permittivity" value="${permittivity[0]}"/>
    <float name="conductivity" value="${permittivity[1] / complexPermittivity(1, 1, carrierHz(scenario))[1]}"/>
    <float name="thickness" value="${thicknessM}"/>
    <float name="scattering_coefficient" value="${scenario.propagation.scattering ? scatteringCoefficient : 0}"/>
  </bsdf>
  <shape type="ply" id="mesh-${index}">
    <string name="filename" value="${meshName(index)}"/>
    <boolean name="face_normals" value="true"/>
    <ref id="material-${index}" name="bsdf"/>
  </shape>
`;
}

/** A map's endless ground is cut down to what the links can touch. */
function trianglesByMaterial({ surroundings: { scene, extent }, stations, skins, users }: Site): Vec3[][][] {
  const corners = [extent, users.area].flatMap(cornersOf);
  const [west, south, east, north] = areaAround(
    [...corners, ...[...stations, ...skins].map(({ positionM }) => positionM)],
    GROUND_MARGIN_M,
  );
  const trimmed = ([x, y, z]: Vec3): Vec3 => [
    Math.max(west, Math.min(east, x)),
    Math.max(south, Math.min(north, y)),
    z,
  ];
  const byMaterial = scene.materials.map((): Vec3[][] => []);
  for (const piece of piecesOf(scene)) {
    const ring = piece.face === scene.endlessFace ? piece.corners.map(trimmed) : piece.corners;
    for (let i = 2; i < ring.length; i++)
      byMaterial[scene.faceMaterials[piece.face]].push([ring[0], ring[i - 1], ring[i]]);
  }
  return byMaterial;
}
