import { indicesUpTo } from "./arrays.js";
import { inWorkspace, KernelArray, kernels } from "./workspace.js";

/** The key of a random stream of its own, named by labels under a seed or another key. */
export function streamKey(parent: number, ...labels: readonly (string | number)[]): number {
  let key = parent;
  for (const character of labels.join("/")) key = kernels().deriveKey(key, character.charCodeAt(0));
  return key >>> 0;
}

function draw(fill: "fillUniform" | "fillNormal", count: number, key: number): Float64Array {
  return inWorkspace((kernel) => {
    const draws = new KernelArray(Float64Array, count);
    kernel[fill](draws.address, count, key);
    return draws.copy();
  });
}

export function normalDraws(count: number, key: number): Float64Array {
  return draw("fillNormal", count, key);
}

export function uniformDraws(count: number, key: number): Float64Array {
  return draw("fillUniform", count, key);
}

/** 0 … count − 1 in a random order. */
export function permutation(count: number, key: number): Int32Array {
  const draws = uniformDraws(count, key);
  return indicesUpTo(count).sort((a, b) => draws[a] - draws[b]);
}
