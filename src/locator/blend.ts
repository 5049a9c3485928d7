import { leastIndex, mean } from "d3-array";
import { gapsM } from "./errors.js";

const BLEND_PARTS = 5;

/** Σ share·positions. */
export function blendedM(candidatesM: readonly Float64Array[], shares: readonly number[]): Float64Array {
  const sumM = new Float64Array(candidatesM[0].length);
  candidatesM.forEach((ownM, i) => {
    if (shares[i] > 0) for (let at = 0; at < sumM.length; at++) sumM[at] += shares[i] * ownM[at];
  });
  return sumM;
}

/** Shares in fifths, handed out one by one to whichever candidate lowers the mean error most. So few cannot overfit much. */
export function chooseBlend(candidatesM: readonly Float64Array[], truthM: Float64Array, dimensions: number): number[] {
  const parts = candidatesM.map(() => 0);
  for (let given = 1; given <= BLEND_PARTS; given++) {
    const errorsM = candidatesM.map((_, tried) => {
      const shares = parts.map((own, i) => (own + Number(i === tried)) / given);
      return mean(gapsM(blendedM(candidatesM, shares), truthM, dimensions))!;
    });
    parts[leastIndex(errorsM)!]++;
  }
  return parts.map((own) => own / BLEND_PARTS);
}
