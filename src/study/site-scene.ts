import { range, sum } from "d3-array";
import { checkFaces } from "../formats/file-limits.js";
import { type BinaryFile, InputError, quote } from "../formats/input-error.js";
import type { Mesh } from "../formats/mesh.js";
import { readSceneFile } from "../formats/scene-file.js";
import { asin } from "../numeric/elementary.js";
import { addScaled, directionOf, type Vec3 } from "../numeric/vec3.js";
import { prepareTracer, STRAIGHT_LINES, tracePaths, type Tracer } from "../propagation/tracer.js";
import { buildCity } from "../scene/city.js";
import { mapSurroundings } from "../scene/map-surroundings.js";
import { facesOfMesh } from "../scene/mesh-faces.js";
import { meshSurroundings } from "../scene/mesh-surroundings.js";
import { checkCoordinates, checkTypicalWalls } from "../scene/plausible.js";
import { type Scene, sceneOf } from "../scene/scene.js";
import type { Surroundings } from "../scene/surroundings.js";
import { LIMITS } from "./limits.js";
import type { ScenarioDocument } from "./scenario.js";
import { carrierHz } from "./schema.js";
import { customMaterials, materialAt, meshMaterial } from "./site-materials.js";
import type { FileReader } from "./site.js";

export async function loadSurroundings(
  document: ScenarioDocument,
  file: BinaryFile,
  readFile: FileReader,
): Promise<Surroundings> {
  const { scene } = document.settings;
  const folder = scene.file.replace(/[^/\\]*$/, "");
  const contents = await readSceneFile(
    file,
    (path) => readFile(/^([/\\]|\w:)/.test(path) ? path : folder + path),
    scene.up,
  );
  const checkSize = (faces: number): void => checkFaces({ file: file.name }, faces);
  if (contents.kind === "mesh") {
    checkSize(sum(contents.meshes, ({ triangles }) => triangles.length / 3));
    for (const { place, name, vertices } of contents.meshes) checkCoordinates(() => place, name, vertices);
    if (scene.coordinates !== "local") checkTypicalWalls(file.name, contents.meshes);
    return fromMeshes(document, file, contents.meshes);
  }
  checkSize(sum(contents.map.footprints, ({ polygons }) => polygons.flat(2).length));
  const ground = scene.ground === "none" ? undefined : materialAt(document, "ground");
  const materials = { material: materialAt(document, "material"), customMaterials: customMaterials(document) };
  const city = buildCity(contents.map, { ...scene, ...materials, frequencyHz: carrierHz(document.settings) });
  return mapSurroundings(
    { ...city, summary: { ...city.summary, origin: city.summary.origin ?? scene.origin } },
    ground,
    LIMITS.distanceFromSceneM + 1,
  );
}

function fromMeshes(document: ScenarioDocument, file: BinaryFile, meshes: readonly Mesh[]): Surroundings {
  const dropped: Record<string, number> = {};
  const unknownMaterials = new Set<string>();
  const faces = meshes.flatMap((mesh) => {
    const material = meshMaterial(document, mesh.material);
    if (!material && mesh.material.name) unknownMaterials.add(mesh.material.name);
    const { faces: own, degenerate } = facesOfMesh(
      mesh.vertices,
      mesh.triangles,
      material ?? materialAt(document, "material"),
    );
    if (degenerate.length === 0) return own;
    const [reason = `triangles with no area, such as number ${degenerate[0] + 1} of ${quote(mesh.name)}`] =
      Object.keys(dropped);
    dropped[reason] = (dropped[reason] ?? 0) + degenerate.length;
    return own;
  });
  if (faces.length === 0) {
    const [reason] = Object.keys(dropped);
    throw new InputError(
      { file: file.name },
      `the scene has only ${reason}. Export its surfaces as triangles or polygons.`,
    );
  }
  const scene = sceneOf(faces);
  const summary = {
    buildings: 0,
    parts: 0,
    heightsFromLevels: 0,
    heightsGuessed: 0,
    triangles: sum(meshes, ({ triangles }) => triangles.length / 3),
    unknownMaterials: [...unknownMaterials],
    dropped,
    origin: document.settings.scene.origin,
  };
  return meshSurroundings(scene, summary, skyTest(scene));
}

const SKY = { directions: 400, distanceM: 1e5, goldenAngleRad: Math.PI * (3 - Math.sqrt(5)) };

/** Whether a straight line from a point rises out of the scene. */
function skyTest(scene: Scene): (point: Vec3) => boolean {
  let tracer: Tracer | undefined;
  return (positionM) => {
    tracer ??= prepareTracer(scene, STRAIGHT_LINES);
    const sky = range(SKY.directions).flatMap((i) =>
      addScaled(positionM, SKY.distanceM, directionOf(i * SKY.goldenAngleRad, asin(0.1 + (0.9 * i) / SKY.directions))),
    );
    return tracePaths(tracer, [{ positionM, pattern: () => 1 }], Float64Array.from(sky))[0].delaysS.length > 0;
  };
}
