// A site as Sionna RT reads it: Mitsuba XML with a mesh for each material, and the ends of every link.
import { range } from "d3-array";
import { writePly } from "../formats/ply-writer.js";
import type { Vec3 } from "../numeric/vec3.js";
import type { Material } from "../scene/materials.js";
import { pieceCorners, type Scene } from "../scene/scene.js";
import { pointsOf } from "./site-users.js";
import type { Site } from "./site.js";

const LINKS_VERSION = 1;

export function exportedFiles({ document, scene, stations, skins, users }: Site): Map<string, string | Uint8Array> {
  const { radio, propagation } = document.settings;
  const links = {
    formatVersion: LINKS_VERSION,
    frequencyHz: radio.frequencyGHz * 1e9,
    maxDepth: propagation.maxDepth,
    diffraction: propagation.diffraction,
    transmission: false,
    stations: stations.map(({ positionM }) => positionM),
    skins: skins.map(({ positionM }) => positionM),
    users: pointsOf(users),
  };
  return new Map<string, string | Uint8Array>([
    ...scene.materials.map((_, index) => [meshName(index), writePly(trianglesOf(scene, index))] as const),
    ["scene.xml", `<scene version="2.1.0">\n${scene.materials.map(shapeXml).join("")}</scene>\n`],
    ["links.json", `${JSON.stringify(links)}\n`],
  ]);
}

function meshName(material: number): string {
  return `meshes/${material}.ply`;
}

function shapeXml({ name, thicknessM }: Material, index: number): string {
  return `  <bsdf type="itu-radio-material" id="material-${index}">
    <string name="type" value="${name}"/>
    <float name="thickness" value="${thicknessM}"/>
  </bsdf>
  <shape type="ply" id="mesh-${index}">
    <string name="filename" value="${meshName(index)}"/>
    <boolean name="face_normals" value="true"/>
    <ref id="material-${index}" name="bsdf"/>
  </shape>
`;
}

function trianglesOf(scene: Scene, material: number): Vec3[][] {
  return range(scene.faceMaterials.length)
    .filter((face) => scene.faceMaterials[face] === material)
    .flatMap((face) => range(scene.pieceOffsets[face], scene.pieceOffsets[face + 1]))
    .map((piece) => pieceCorners(scene, piece))
    .flatMap((corners) => corners.slice(2).map((corner, i) => [corners[0], corners[i + 1], corner]));
}
