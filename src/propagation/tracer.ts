// Runs the tracer of kernels/tracer: beams give the sequences of faces, the image method and Keller's law give exact
// paths, and Fresnel and UTD give their fields.
import { range } from "d3-array";
import { indicesUpTo } from "../numeric/arrays.js";
import { fromDb } from "../numeric/units.js";
import type { Vec3 } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import type { Scene } from "../scene/scene.js";
import { boxesAround, buildBoxTree } from "./box-tree.js";
import { distinctRecords, tabulate, withinRange } from "./path-records.js";
import { concatTables, type PathTable } from "./path-table.js";
import { indexScene, localPoints, type SceneIndex } from "./scene-index.js";
import { findWedges, noWedges, type Wedges } from "./wedges.js";

export interface TraceSettings {
  readonly wavelengthM: number;
  /** The most interactions on one path, the ground's included. */
  readonly maxDepth: number;
  readonly diffraction: boolean;
  readonly wedgeModel: "luebbers" | "sionna-2.2";
  readonly transmission: boolean;
  readonly scattering: boolean;
  /** Diffracted and scattered paths this far below a target's strongest path are left out. */
  readonly rangeDb: number;
}

/** For asking what sees what. */
export const STRAIGHT_LINES: TraceSettings = {
  wavelengthM: 1,
  maxDepth: 0,
  diffraction: false,
  wedgeModel: "luebbers",
  transmission: false,
  scattering: false,
  rangeDb: 0,
};

/** A scene with all that the tracer works out before it meets a source. */
export interface Tracer {
  readonly index: SceneIndex;
  readonly wedges: Wedges;
  readonly settings: TraceSettings;
}

export interface Source {
  readonly positionM: Vec3;
  /** Its power gain towards a direction, which only helps to judge which paths are in range. */
  readonly pattern: (direction: Vec3) => number;
}

export function prepareTracer(scene: Scene, settings: TraceSettings): Tracer {
  const index = indexScene(scene);
  return { index, wedges: settings.diffraction ? findWedges(index) : noWedges(index), settings };
}

// Untouched memory costs nothing, so this is generous.
const SCRATCH_BYTES = { least: 2 ** 28, perPiece: 2 ** 11 };
const TARGETS_PER_BATCH = 32;

/** For each source, its paths to the targets [targets, 3]. `onTargets` hears how many more are done. */
export function tracePaths(
  tracer: Tracer,
  sources: readonly Source[],
  targetsM: Float64Array,
  onTargets?: (count: number) => void,
): PathTable[] {
  const { index, settings } = tracer;
  const targetCount = targetsM.length / 3;
  return inWorkspace((kernel) => {
    const heads = KernelArray.of(new Uint32Array(targetCount * sources.length));
    kernel.traceSources(
      uploadWorld(tracer, localPoints(targetsM, index.originM)),
      settings.wavelengthM,
      SCRATCH_BYTES.least + SCRATCH_BYTES.perPiece * index.pieceFaces.length,
      upload(
        localPoints(
          sources.flatMap(({ positionM }) => positionM),
          index.originM,
        ),
      ),
      sources.length,
      heads.address,
    );
    indexLitWedges(tracer);
    const batches = range(0, targetCount, TARGETS_PER_BATCH).map((first) =>
      inWorkspace(() => {
        const targets = range(first, Math.min(targetCount, first + TARGETS_PER_BATCH));
        for (const target of targets) kernel.traceTarget(target, settings.scattering);
        onTargets?.(targets.length);
        const [memory, lists] = [new Float64Array(kernel.memory.buffer), heads.view()];
        return sources.map(({ pattern }, source) => {
          const found = targets.map((target) => distinctRecords(memory, lists[target * sources.length + source]));
          const pruned = settings.diffraction || settings.scattering;
          return tabulate(
            memory,
            pruned ? found.map((own) => withinRange(memory, own, fromDb(-settings.rangeDb), pattern)) : found,
            index.originM,
          );
        });
      }),
    );
    return sources.map((_, source) => concatTables(batches.map((tables) => tables[source])));
  });
}

function indexLitWedges({ index, wedges }: Tracer): void {
  const lit = new KernelArray(Int32Array, wedges.values.length / 16);
  const ends = new KernelArray(Float64Array, 8 * lit.length);
  const count = kernels().listLitWedges(lit.address, ends.address);
  const tree = buildBoxTree(boxesAround(ends.view(), 4, range(0, 2 * count + 1, 2)), index.paddingM);
  kernels().useLitTree(lit.address, upload(tree));
}

/** The fields of `World` in kernels/tracer/world.ts, in their order. */
function uploadWorld({ index, wedges, settings }: Tracer, targets: Float64Array): number {
  const { scene, pieceTree } = index;
  const reachM = targets.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const targetTree = buildBoxTree(
    boxesAround(targets, 4, indicesUpTo(targets.length / 4 + 1)),
    index.paddingM + 1e-6 * reachM,
  );
  const materials = scene.materials.flatMap(({ permittivity, thicknessM, scatteringCoefficient = 0 }) => [
    ...permittivity,
    thicknessM,
    settings.scattering ? scatteringCoefficient : 0,
  ]);
  const arrays = [
    index.facePlanes,
    scene.faceMaterials,
    scene.faceAreasM2,
    scene.pieceOffsets,
    index.pieceFaces,
    scene.cornerOffsets,
    index.corners,
    index.edgePlanes,
    pieceTree,
    Float64Array.from(materials),
    wedges.values,
    wedges.offsets,
    wedges.pieceWedges,
    targets,
    targetTree,
  ];
  const counts = [
    scene.faceMaterials.length,
    scene.materials.length,
    wedges.values.length / 16,
    settings.maxDepth,
    Number(settings.transmission),
    Number(settings.wedgeModel === "sionna-2.2"),
  ];
  return upload(Uint32Array.from([...arrays.map(upload), ...counts]));
}
