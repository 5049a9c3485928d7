// From paths to frequency responses.
import { InputError } from "../formats/input-error.js";
import { cos, sin } from "../numeric/elementary.js";
import type { OpenOptions } from "./options.js";

const DEFAULT_SUBCARRIERS = 64;
const MOST_SUBCARRIERS = 4096;

export interface Band {
  readonly bandwidth: number;
  readonly subcarriers: number;
}

/** Undefined if the paths are to stay paths. */
export function bandOf(file: string, { hints, ...options }: OpenOptions): Band | undefined {
  const bandwidth = options.bandwidth ?? hints?.bandwidth;
  const subcarriers = options.subcarriers ?? hints?.subcarriers ?? DEFAULT_SUBCARRIERS;
  const refuse = (problem: string): never => {
    throw new InputError({ file }, problem);
  };
  if (bandwidth === undefined)
    return options.subcarriers === undefined ? undefined : refuse("--subcarriers needs --bandwidth, such as 100e6.");
  if (!(bandwidth >= 1e3 && bandwidth < Infinity))
    refuse(`--bandwidth is ${bandwidth}. Give it in hertz, such as 100e6.`);
  if (!(Number.isInteger(subcarriers) && subcarriers >= 2 && subcarriers <= MOST_SUBCARRIERS))
    refuse(`--subcarriers is ${subcarriers}. Give a whole number from 2 to ${MOST_SUBCARRIERS}.`);
  return { bandwidth, subcarriers };
}

export function bandText({ bandwidth, subcarriers }: Band): string {
  return `The paths are summed into frequency responses: ${subcarriers} subcarriers over ${bandwidth / 1e6} MHz.`;
}

/** Adds gain·exp(−j2πfτ) for each subcarrier, `stride` numbers apart from `at` on. The carrier is in the middle. */
export function addPath(
  responses: Float32Array,
  at: number,
  stride: number,
  { bandwidth, subcarriers }: Band,
  [gainRe, gainIm]: readonly [number, number],
  delayS: number,
): void {
  const stepRad = (-2 * Math.PI * delayS * bandwidth) / subcarriers;
  const startRad = -stepRad * Math.floor(subcarriers / 2);
  const [stepRe, stepIm] = [cos(stepRad), sin(stepRad)];
  let re = gainRe * cos(startRad) - gainIm * sin(startRad);
  let im = gainRe * sin(startRad) + gainIm * cos(startRad);
  for (let k = 0; k < subcarriers; k++, at += stride) {
    responses[at] += re;
    responses[at + 1] += im;
    const next = re * stepRe - im * stepIm;
    im = re * stepIm + im * stepRe;
    re = next;
  }
}
