// Power over the directions in front of a skin or a station.
import { range } from "d3-array";
import { lengthInWavelengths } from "../channel/link.js";
import type { PathVectors } from "../channel/path-vectors.js";
import type { Station } from "../channel/station.js";
import { Pattern } from "../design/pattern.js";
import { atan2, hypot } from "../numeric/elementary.js";
import { toDb } from "../numeric/units.js";
import { scale, vec3At } from "../numeric/vec3.js";
import { inWorkspace } from "../numeric/workspace.js";
import { printed } from "../skin/build.js";
import { inFrame, type Panel } from "../skin/panel.js";
import { type PhaseMap, phasesOf, type Profile } from "../skin/profile.js";
import { focusPhases } from "../skin/shapes.js";
import { feedPath } from "./channels.js";
import type { Coverage } from "./trace.js";

/** [size, size] over the sines from −1 to 1: by column to the right as seen from the front, and in each upwards. */
export interface SineImage {
  readonly size: number;
  readonly levelsDb: Float32Array;
}

export interface SkinImages {
  readonly columns: number;
  readonly rows: number;
  /** As they are printed. */
  readonly phasesRad: PhaseMap;
  /** Of the strongest wave from a station, against a perfect beam. Undefined if no station reaches the skin. */
  readonly beam?: SineImage;
}

const SMALLEST_IMAGE = 128;
const LARGEST_IMAGE = 512;

/** The sum of |F|² over the given weights, as phases and amplitudes, in units of `unit`. */
function imageOf(panel: Panel, weights: readonly (readonly [Float32Array, Float32Array])[], unit: number): SineImage {
  const widthWavelengths = Math.max(panel.columns, panel.rows) * panel.spacingWavelengths;
  const size = Math.min(LARGEST_IMAGE, Math.max(SMALLEST_IMAGE, 4 * Math.ceil(1.5 * widthWavelengths)));
  const axis = { first: -1 + 1 / size, step: 2 / size, count: size };
  const total = new Float32Array(size * size);
  inWorkspace(() => {
    const pattern = new Pattern(panel, axis, axis);
    for (const own of weights) pattern.powers(...own).forEach((power, cell) => (total[cell] += power));
  });
  return { size, levelsDb: total.map((power) => toDb(power / unit)) };
}

export function skinImages(coverage: Coverage, skin: number, profile: Profile): SkinImages {
  const { skins, process, model } = coverage.site;
  const panel = skins[skin];
  const { columns, rows } = panel;
  const { phasesRad, amplitudes } = printed(phasesOf(panel, profile), process);
  const feed = feedPath(coverage, skin);
  if (feed === undefined) return { columns, rows, phasesRad };
  const { toStations } = coverage.paths.skins[skin];
  const towards = inFrame(panel.frame, vec3At(toStations.departures, feed));
  // The wave arrives as a ramp, curved by just what a focus on its source would undo.
  const ramp = phasesOf(panel, { horizontal: towards[0], vertical: towards[1] });
  const curve = focusPhases(panel, [scale(towards, lengthInWavelengths(toStations, feed, model.wavelengthM))]);
  const lit = phasesRad.map((phaseRad, atom) => phaseRad - ramp[atom] - curve[atom]);
  return { columns, rows, phasesRad, beam: imageOf(panel, [[lit, amplitudes]], (columns * rows) ** 2) };
}

/** Bartlett's spectrum of all the vectors: the signal-to-noise ratio in a beam towards each direction. */
export function angularSpectrum(station: Station, { values }: PathVectors): SineImage {
  const { columns, rows } = station;
  const places = columns * rows;
  // A station's antennas count downwards, and a panel's upwards. Each polarisation is an array of its own.
  const antennaAt = (place: number): number => place + rows - 1 - 2 * (place % rows);
  const weights = range(0, values.length, 2 * places).map((first) => {
    const each = (part: (re: number, im: number) => number): Float32Array =>
      new Float32Array(places).map((_, place) =>
        part(values[first + 2 * antennaAt(place)], values[first + 2 * antennaAt(place) + 1]),
      );
    return [each((re, im) => -atan2(im, re)), each(hypot)] as const;
  });
  return imageOf(station, weights, places);
}
