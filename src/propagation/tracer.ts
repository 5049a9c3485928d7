// Three stages: beams give the sequences of faces, the image method gives exact paths, and Fresnel gives their fields.
import { offsetsOf } from "../numeric/arrays.js";
import { scaled } from "../numeric/complex.js";
import { SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import { distance, normalise, reflect, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import { faceNormal, type Scene } from "../scene/scene.js";
import { beamsOf, type ReflectedBeam, SECTORS } from "./beams.js";
import { launch, receive, reflectWave } from "./field.js";
import { depthOf, gatherPaths, type PathPick, type PathTable, picksOf } from "./path-table.js";
import { indexScene, type SceneIndex } from "./scene-index.js";

export interface TraceSettings {
  readonly wavelengthM: number;
  /** The most interactions on one path, the ground's included. */
  readonly maxDepth: number;
}

/** A path's geometry. */
interface Route {
  readonly faces: readonly number[];
  readonly image: Vec3;
  readonly vertices: Float64Array;
}

/** Every specular path from a source to each of the targets [targets, 3], on this thread. */
export function tracePaths(scene: Scene, source: Vec3, targets: Float64Array, settings: TraceSettings): PathTable {
  const index = indexScene(scene, [source], targets);
  return mergeSectors(Array.from({ length: SECTORS }, (_, sector) => traceSector(index, source, sector, settings)));
}

/** The paths that leave the source within one sector. */
export function traceSector(index: SceneIndex, source: Vec3, sector: number, settings: TraceSettings): PathTable {
  const routes = findRoutes(index, beamsOf(index, source, sector, settings.maxDepth), settings.maxDepth);
  return tabulate(index, routes, settings.wavelengthM);
}

function findRoutes(index: SceneIndex, beams: Iterable<ReflectedBeam>, maxDepth: number): Route[][] {
  const routes = Array.from({ length: index.targets.length / 3 }, (): Route[] => []);
  inWorkspace((kernel) => {
    const { scene, pieceTree, targetTree } = index;
    kernel.useScene(
      upload(scene.pieceOffsets),
      upload(index.planeOffsets),
      upload(index.planes),
      upload(pieceTree.boxes),
      upload(pieceTree.nodes),
      upload(index.targets),
      upload(targetTree.boxes),
      upload(targetTree.nodes),
    );
    const reached = new KernelArray(Int32Array, routes.length);
    const vertices = new KernelArray(Float64Array, 3 * maxDepth * routes.length);
    for (const { faces, images, bounds, apex } of beams) {
      const count = inWorkspace(() =>
        kernel.connectTargets(
          reached.address,
          vertices.address,
          upload(new Int32Array(faces)),
          upload(new Float64Array(images.flat())),
          faces.length,
          upload(new Float64Array(bounds.flat())),
          bounds.length,
        ),
      );
      const width = 3 * faces.length;
      const found = vertices.copy(count * width);
      reached.copy(count).forEach((target, i) => {
        routes[target].push({ faces, image: apex, vertices: found.subarray(i * width, (i + 1) * width) });
      });
    }
  });
  return routes;
}

function tabulate({ scene, targets }: SceneIndex, routesByTarget: readonly Route[][], wavelengthM: number): PathTable {
  const vertexOffsets = offsetsOf(routesByTarget.flat().map((route) => route.faces.length));
  const pathCount = vertexOffsets.length - 1;
  const table: PathTable = {
    offsets: offsetsOf(routesByTarget.map((routes) => routes.length)),
    delaysS: new Float64Array(pathCount),
    gains: new Float64Array(8 * pathCount),
    departures: new Float64Array(3 * pathCount),
    arrivals: new Float64Array(3 * pathCount),
    vertexOffsets,
    vertices: new Float64Array(3 * vertexOffsets[pathCount]),
    normals: new Float64Array(3 * vertexOffsets[pathCount]),
  };
  routesByTarget.forEach((routes, target) =>
    routes.forEach(({ faces, image, vertices }, i) => {
      const path = table.offsets[target] + i;
      const lengthM = distance(vec3At(targets, target), image);
      const normals = faces.map((face) => faceNormal(scene, face));
      // Directions come from the mirrors, since a leg between two faces of a corner may have no length.
      const arrival = normalise(subtract(image, vec3At(targets, target)));
      const departure = normals.reduceRight(reflect, scale(arrival, -1));
      let wave = launch(departure);
      faces.forEach((face, step) => {
        wave = reflectWave(wave, normals[step], scene.materials[scene.faceMaterials[face]], wavelengthM);
        table.normals.set(normals[step], 3 * (vertexOffsets[path] + step));
      });
      const spreading = wavelengthM / (4 * Math.PI * lengthM);
      receive(wave).forEach((entry, k) => table.gains.set(scaled(entry, spreading), 8 * path + 2 * k));
      table.delaysS[path] = lengthM / SPEED_OF_LIGHT_M_PER_S;
      table.departures.set(departure, 3 * path);
      table.arrivals.set(arrival, 3 * path);
      table.vertices.set(vertices, 3 * vertexOffsets[path]);
    }),
  );
  return table;
}

/** One table, with each path once: a ray on the seam of two sectors or two faces is found from both sides. */
export function mergeSectors(tables: readonly PathTable[]): PathTable {
  const targetCount = tables[0].offsets.length - 1;
  return gatherPaths(
    Array.from({ length: targetCount }, (_, target) => {
      const picks = tables.flatMap((table) => picksOf(table, target)).sort((a, b) => lengthOf(a) - lengthOf(b));
      return picks.filter((pick, i) => {
        for (let j = i - 1; j >= 0 && lengthOf(pick) - lengthOf(picks[j]) < SAME_PATH_M; j--) {
          if (isSameRay(pick, picks[j])) return false;
        }
        return true;
      });
    }),
  );
}

const SAME_PATH_M = 1e-6;

function lengthOf({ table, path }: PathPick): number {
  return table.delaysS[path] * SPEED_OF_LIGHT_M_PER_S;
}

function isSameRay(a: PathPick, b: PathPick): boolean {
  const turnRad = distance(vec3At(a.table.arrivals, a.path), vec3At(b.table.arrivals, b.path));
  return depthOf(a.table, a.path) === depthOf(b.table, b.path) && turnRad * lengthOf(a) < SAME_PATH_M;
}
