// Gradient descent on Eq. (11). A layout is f32 [points, 4] in kernel widths, with unused coordinates 0.
import { columnMeans, indicesUpTo, pickRows } from "../numeric/arrays.js";
import { inWorkspace, KernelArray, upload } from "../numeric/workspace.js";
import type { Affinities } from "./affinities.js";
import type { Anchors } from "./anchors.js";
import { uploadRenumbered } from "./graph-order.js";

export interface Descent {
  readonly iterations: number;
  readonly learningRate: number;
  readonly momentum: { readonly initial: number; readonly final: number; readonly switchAt: number };
  readonly exaggeration: { readonly factor: number; readonly iterations: number };
  /** Stop once the cost moves by less than this share in ten steps. 0 never stops early. */
  readonly tolerance: number;
}

/** A group of points repels as one mass once its diagonal is below this share of its distance. */
export const OPENING_ANGLE = 0.8;
const STEPS_BETWEEN_CHECKS = 10;

/** For a start that already has the right shape. */
export function steadyDescent(points: number, iterations: number): Descent {
  return {
    iterations,
    learningRate: points / 4,
    momentum: { initial: 0.8, final: 0.8, switchAt: 0 },
    exaggeration: { factor: 1, iterations: 0 },
    tolerance: 0,
  };
}

export function descentOf(settings: Partial<Descent>, defaults: Descent): Descent {
  return {
    iterations: settings.iterations ?? defaults.iterations,
    learningRate: settings.learningRate ?? defaults.learningRate,
    momentum: settings.momentum ?? defaults.momentum,
    exaggeration: settings.exaggeration ?? defaults.exaggeration,
    tolerance: settings.tolerance ?? defaults.tolerance,
  };
}

/** Lets `move` work on positions [points, dimensions] as a layout about the anchors' centre. Anchors stay exact. */
export function moveUnlabelled(
  startM: Float64Array,
  { dimensions, positionsM, unlabelled }: Anchors,
  unitM: number,
  move: (layout: Float32Array) => Float32Array,
): Float64Array {
  const centreM = columnMeans(positionsM, dimensions);
  const centred = startM.map((value, i) => (value - centreM[i % dimensions]) / unitM);
  const layout = move(new Float32Array(pickRows(centred, dimensions, indicesUpTo(startM.length / dimensions), 4)));
  const movedM = startM.slice();
  for (const point of unlabelled) {
    centreM.forEach((middle, axis) => (movedM[point * dimensions + axis] = middle + unitM * layout[4 * point + axis]));
  }
  return movedM;
}

/** Each free point at the weighted mean of its neighbours, from a first guess that also holds the anchors. */
export function harmonicLayout(
  guess: Float32Array,
  free: Int32Array,
  { offsets, targets, weights }: Affinities,
): Float32Array {
  return inWorkspace((kernel) => {
    const layout = KernelArray.of(guess);
    const graph = [upload(offsets), upload(targets), upload(weights)] as const;
    kernel.solveHarmonic(layout.address, guess.length / 4, upload(free), free.length, ...graph);
    return layout.copy();
  });
}

/** Moves the free points; the others stay where they start. */
export function optimiseLayout(
  start: Float32Array,
  dimensions: 2 | 3,
  free: Int32Array,
  affinities: Affinities,
  { iterations, learningRate, momentum, exaggeration, tolerance }: Descent,
  onStep?: (layout: Float32Array) => void,
): Float32Array {
  const points = start.length / 4;
  return inWorkspace((kernel) => {
    const { addresses: graph, order, places } = uploadRenumbered(affinities);
    const layout = KernelArray.of(new Float32Array(pickRows(start, 4, order)));
    const positions = layout.address;
    const moving = [upload(free.map((point) => places[point]).sort()), free.length] as const;
    const gradient = new KernelArray(Float32Array, start.length).address;
    const velocities = upload(new Float32Array(start.length));
    const gains = upload(new Float32Array(start.length).fill(1));
    const tree = kernel.createTree(points);

    const current = (): Float32Array => new Float32Array(pickRows(layout.view(), 4, places));

    let lastCost = Infinity;
    for (let step = 0; step < iterations; step++) {
      onStep?.(current());
      const checking = step % STEPS_BETWEEN_CHECKS === 0;
      const early = step < exaggeration.iterations;
      if (checking) kernel.sortTree(tree, positions, points);
      const normaliser = kernel.tsneGradient(
        gradient,
        positions,
        points,
        dimensions === 3,
        ...moving,
        ...graph,
        tree,
        OPENING_ANGLE,
        early ? exaggeration.factor : 1,
      );
      if (checking && tolerance > 0 && !early) {
        const cost = kernel.tsneDivergence(positions, points, ...graph, normaliser);
        if (Math.abs(cost - lastCost) < tolerance * cost) break;
        lastCost = cost;
      }
      const inertia = step < momentum.switchAt ? momentum.initial : momentum.final;
      kernel.descend(positions, velocities, gains, gradient, ...moving, learningRate, inertia);
    }
    return current();
  });
}
