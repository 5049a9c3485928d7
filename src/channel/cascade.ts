// Eq. (4): user → skin → station. Each path from the user gives one vector; within it, the fixed paths on to the
// station add coherently. Every meta-atom and antenna sees a spherical wave from its own place.
import { group } from "d3-array";
import { indicesUpTo, offsetsOf, sharableFloats } from "../numeric/arrays.js";
import { polar, times } from "../numeric/complex.js";
import { addScaled, dot, norm, scale, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import { pathGain, type PathTable, PHI, seenFromSource, THETA } from "../propagation/path-table.js";
import { inFrame, metaAtomPeakGain, type Panel } from "../skin/panel.js";
import { rampPhasesRad, type Slope } from "../skin/profile.js";
import { lengthInWavelengths } from "./direct.js";
import { type LinkBudget, linkScale, type PathVectors } from "./path-vectors.js";
import { antennaOffsets, elementAmplitude, type Station } from "./station.js";

/** Both legs of a skin, traced from its centre. */
export interface SkinLink {
  readonly panel: Panel;
  readonly station: Station;
  readonly toUsers: PathTable;
  /** With the station as its only target. */
  readonly toStation: PathTable;
}

/** Modes of the skin-to-station matrix with less than this share of its energy (−70 dB) are dropped. */
const NEGLIGIBLE_MODE = 1e-7;

/** The paths of a target that meet the panel's face. */
export function frontPaths(panel: Panel, table: PathTable, target: number): number[] {
  const paths: number[] = [];
  for (let path = table.offsets[target]; path < table.offsets[target + 1]; path++) {
    if (dot(vec3At(table.departures, path), panel.frame.normal) > 0) paths.push(path);
  }
  return paths;
}

/** What the station receives through the skin, for each of the slopes. */
export function cascadeVectors(link: SkinLink, slopes: readonly Slope[], budget: LinkBudget): PathVectors[] {
  const { panel, station } = link;
  const antennas = station.columns * station.rows;
  return inWorkspace((kernel) => {
    kernel.usePanel(panel.columns, panel.rows, panel.spacingWavelengths);
    const { weights, shapes, modes } = stationModes(link, budget);
    const { offsets, sources, gains } = userWaves(link, budget, modes > 0);
    const paths = offsets.at(-1)!;
    const phasors = (count: number, slope: number): number[] =>
      rampPhasesRad(count, panel.spacingWavelengths, slope).flatMap((phaseRad) => polar(1, phaseRad));

    // Slopes that share their vertical part share the costly sum over rows.
    const responses: PathVectors[] = [];
    for (const [vertical, members] of group(indicesUpTo(slopes.length), (index) => slopes[index].vertical)) {
      inWorkspace(() => {
        const size = 2 * antennas * paths;
        const out = new KernelArray(Float32Array, members.length * size);
        kernel.sumOverPanel(
          out.address,
          upload(sources),
          upload(gains),
          paths,
          weights,
          shapes,
          modes,
          antennas,
          upload(Float64Array.from(phasors(panel.rows, vertical))),
          upload(Float64Array.from(members.flatMap((index) => phasors(panel.columns, slopes[index].horizontal)))),
          members.length,
        );
        members.forEach((index, i) => {
          responses[index] = { antennas, offsets, values: sharableFloats(size) };
          responses[index].values.set(out.view().subarray(i * size, (i + 1) * size));
        });
      });
    }
    return responses;
  });
}

/** The matrix Hᵒ, with a row for each antenna and polarisation at the skin, cut down to its few modes. */
function stationModes(link: SkinLink, budget: LinkBudget): { weights: number; shapes: number; modes: number } {
  const { panel, station, toStation } = link;
  const antennas = antennaOffsets(station);
  const ports = 2 * antennas.length;
  const elements = panel.columns * panel.rows;
  const matrix = new KernelArray(Float64Array, 2 * ports * elements);
  matrix.view().fill(0);
  const gains = new KernelArray(Float64Array, 4);
  const paths = frontPaths(panel, toStation, 0);
  for (const path of paths) {
    const length = lengthInWavelengths(toStation, path, budget.wavelengthM);
    const centre = scale(vec3At(toStation.departures, path), length);
    const amplitude = elementAmplitude(station, vec3At(toStation.arrivals, path)) * linkScale(budget, paths.length);
    antennas.forEach((offset, antenna) => {
      const image = inFrame(panel.frame, addScaled(centre, 1, seenFromSource(toStation, path, offset)));
      const travel = polar((amplitude * length) / norm(image), -2 * Math.PI * norm(image));
      gains.view().set([THETA, PHI].flatMap((atSkin) => times(travel, pathGain(toStation, path, THETA, atSkin))));
      kernels().addSphericalWave(matrix.addressOf(4 * antenna * elements), gains.address, ...image);
    });
  }
  const weights = new KernelArray(Float64Array, 2 * ports * ports).address;
  const shapes = new KernelArray(Float64Array, matrix.length).address;
  return { weights, shapes, modes: kernels().splitIntoModes(weights, shapes, matrix.address, ports, NEGLIGIBLE_MODE) };
}

/** Each user path as a point source in the panel's frame, with its gain in both polarisations. */
function userWaves(
  { panel, toUsers }: SkinLink,
  budget: LinkBudget,
  reachesStation: boolean,
): { offsets: Uint32Array; sources: Float64Array; gains: Float64Array } {
  const byUser = Array.from({ length: toUsers.offsets.length - 1 }, (_, user) =>
    reachesStation ? frontPaths(panel, toUsers, user) : [],
  );
  const offsets = offsetsOf(byUser.map((paths) => paths.length));
  const sources = new Float64Array(3 * offsets.at(-1)!);
  const gains = new Float64Array(4 * offsets.at(-1)!);
  byUser.forEach((paths, user) => {
    const amplitude = Math.sqrt(budget.transmitSnr) * metaAtomPeakGain(panel) * linkScale(budget, paths.length);
    paths.forEach((path, i) => {
      const length = lengthInWavelengths(toUsers, path, budget.wavelengthM);
      // The quarter turn makes a large panel of phase 0 the same as a metal mirror.
      const travel = polar(amplitude, -2 * Math.PI * length - Math.PI / 2);
      sources.set(inFrame(panel.frame, scale(vec3At(toUsers.departures, path), length)), 3 * (offsets[user] + i));
      for (const atSkin of [THETA, PHI]) {
        gains.set(times(travel, pathGain(toUsers, path, THETA, atSkin)), 4 * (offsets[user] + i) + 2 * atSkin);
      }
    });
  });
  return { offsets, sources, gains };
}
