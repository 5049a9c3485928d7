// Eq. (4): user → skin → station. Each path from the user gives one vector; within it, the fixed paths on to the
// station add coherently. Every meta-atom and antenna sees a curved wave from its own place.
import { group, range } from "d3-array";
import { sumOfSquares } from "../numeric/arrays.js";
import { polar, times } from "../numeric/complex.js";
import { add, dot, norm, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import { pathPower, pathsTo, type PathTable, seenFromSource } from "../propagation/path-table.js";
import { printed, type Process } from "../skin/build.js";
import { inFrame, metaAtomPeakGain, type Panel } from "../skin/panel.js";
import { phasesOf, type Profile, rampPhasors } from "../skin/profile.js";
import { coupling, lengthInWavelengths, type LinkModel, linkScale, pointVectors, sentFields } from "./link.js";
import { packVectors, type PathVectors } from "./path-vectors.js";
import { antennaCount, antennaOffsets, elementFields, type Field, type Station } from "./station.js";

/** Both legs of a skin, traced from its centre. */
export interface SkinLink {
  readonly panel: Panel;
  readonly station: Station;
  readonly toUsers: PathTable;
  /** With the station as its only target. */
  readonly toStation: PathTable;
  /** Default: any phase, with no loss. */
  readonly process?: Process;
  /** How far the panel sits from where it was traced, in wavelengths. */
  readonly shift?: Vec3;
}

/** The matrix Hᵒ in the kernels' memory, as weightsᵀ·shapes. */
interface Modes {
  readonly weights: number;
  readonly shapes: number;
  readonly count: number;
  /** The most power that the array can get, for each unit that reaches a meta-atom. */
  readonly mostGain: number;
}

/** Modes with less than this share of the matrix's energy (−70 dB) are dropped. */
const NEGLIGIBLE_MODE = 1e-7;
const USERS_PER_BATCH = 64;
const NO_SHIFT: Vec3 = [0, 0, 0];

/** A skin treats both polarisations alike. */
// prettier-ignore
export const AT_SKIN: readonly Field[] = [[1, 0], [0, 1]];

/** The paths of a target that meet the panel's face. */
export function frontPaths(panel: Panel, table: PathTable, target: number): number[] {
  return pathsTo(table, target).filter((path) => dot(vec3At(table.departures, path), panel.frame.normal) > 0);
}

/** Profiles whose weights differ only by a ramp along the width. They share the costly sum over rows. */
interface Family {
  readonly members: readonly number[];
  /** [columns, rows] and [members, columns], as (re, im) */
  readonly atomWeights: Float64Array;
  readonly columnPhasors: Float64Array;
}

/** What the station receives through the skin, for each of the profiles. */
export function cascadeVectors(link: SkinLink, profiles: readonly Profile[], model: LinkModel): PathVectors[] {
  const { panel, station, toUsers } = link;
  const users = toUsers.offsets.length - 1;
  const byProfile = profiles.map((): Float32Array[] => []);
  inWorkspace((kernel) => {
    kernel.usePanel(panel.columns, panel.rows, panel.spacingWavelengths);
    const modes = stationModes(link, model);
    const leastPower = (model.negligibleSnr ?? 0) / (model.transmitSnr * metaAtomPeakGain(panel) ** 2 * modes.mostGain);
    const counts = (path: number): boolean => model.normalisePaths || pathPower(toUsers, path) >= leastPower;
    const pathsByUser = range(users).map((user) =>
      modes.count > 0 ? frontPaths(panel, toUsers, user).filter(counts) : [],
    );
    for (const family of familiesOf(link, profiles)) {
      inWorkspace(() => {
        const sheets = kernel.weighAtoms(modes.shapes, modes.count, upload(family.atomWeights));
        for (let first = 0; first < users; first += USERS_PER_BATCH) {
          const vectors = sumBatch(
            link,
            modes,
            sheets,
            pathsByUser.slice(first, first + USERS_PER_BATCH),
            family,
            model,
          );
          family.members.forEach((index, i) => byProfile[index].push(...vectors[i]));
        }
      });
    }
  });
  return byProfile.map((byUser) => packVectors(antennaCount(station), byUser));
}

function* familiesOf({ panel, process = { lossDb: 0 } }: SkinLink, profiles: readonly Profile[]): Generator<Family> {
  const isRamp = (index: number): boolean => !profiles[index].pattern && !process.cells;
  for (const members of group(profiles.keys(), (index) =>
    isRamp(index) ? profiles[index].vertical : `own ${index}`,
  ).values()) {
    const [first] = members;
    const { phasesRad, amplitudes } = printed(
      phasesOf(panel, isRamp(first) ? { ...profiles[first], horizontal: 0 } : profiles[first]),
      process,
    );
    const ramps = members.flatMap((index) =>
      rampPhasors(panel.columns, panel.spacingWavelengths, isRamp(index) ? profiles[index].horizontal : 0),
    );
    yield {
      members,
      atomWeights: new Float64Array(2 * phasesRad.length).map(
        (_, at) => amplitudes[at >> 1] * (at % 2 === 0 ? Math.cos : Math.sin)(phasesRad[at >> 1]),
      ),
      columnPhasors: Float64Array.from(ramps),
    };
  }
}

/** A wave as the kernels take it: its source and its bend, in wavelengths in the panel's frame. */
function waveAt(panel: Panel, table: PathTable, path: number, source: Vec3, wavelengthM: number): number[] {
  const [across, up] = inFrame(panel.frame, scale(vec3At(table.bends, path), Math.sqrt(wavelengthM)));
  return [...inFrame(panel.frame, source), across, up];
}

/** Hᵒ has a row for each antenna and each polarisation at the skin, but only a few modes. */
function stationModes({ panel, station, toStation, shift = NO_SHIFT }: SkinLink, model: LinkModel): Modes {
  const places = antennaOffsets(station);
  const ports = 2 * antennaCount(station);
  const elements = panel.columns * panel.rows;
  const matrix = new KernelArray(Float64Array, 2 * ports * elements);
  matrix.view().fill(0);
  const paths = frontPaths(panel, toStation, 0);
  for (const path of paths) {
    const length = lengthInWavelengths(toStation, path, model.wavelengthM);
    const imageOf = seenFromSource(toStation, path);
    elementFields(station, vec3At(toStation.arrivals, path)).forEach((field, slant) =>
      places.forEach((offset, place) => {
        const image = add(scale(vec3At(toStation.departures, path), length), subtract(imageOf(offset), shift));
        const travel = polar((linkScale(model, paths.length) * length) / norm(image), -2 * Math.PI * norm(image));
        const gains = AT_SKIN.flatMap((atSkin) => times(travel, coupling(toStation, path, field, atSkin)));
        const row = matrix.addressOf(4 * (slant * places.length + place) * elements);
        inWorkspace((kernel) =>
          kernel.addWave(
            row,
            upload(Float64Array.from(gains)),
            upload(Float64Array.from(waveAt(panel, toStation, path, image, model.wavelengthM))),
          ),
        );
      }),
    );
  }
  const weights = new KernelArray(Float64Array, 2 * ports * ports).address;
  const shapes = new KernelArray(Float64Array, matrix.length).address;
  const mostGain = elements * sumOfSquares(matrix.view());
  return {
    weights,
    shapes,
    mostGain,
    count: kernels().splitIntoModes(weights, shapes, matrix.address, ports, NEGLIGIBLE_MODE),
  };
}

/** Each member's vectors for each user. */
function sumBatch(
  { panel, station, toUsers, shift = NO_SHIFT }: SkinLink,
  modes: Modes,
  sheets: number,
  pathsByUser: readonly number[][],
  { members, columnPhasors }: Family,
  model: LinkModel,
): Float32Array[][] {
  const waves: number[] = [];
  const gains: number[] = [];
  const ends = pathsByUser.map((paths) => {
    for (const path of paths) {
      const length = lengthInWavelengths(toUsers, path, model.wavelengthM);
      const source = subtract(scale(vec3At(toUsers.departures, path), length), shift);
      // The quarter turn makes a large panel of phase 0 the same as a metal mirror.
      const travel = polar(metaAtomPeakGain(panel), -2 * Math.PI * (norm(source) % 1) - Math.PI / 2);
      for (const sent of sentFields(model, paths.length)) {
        waves.push(...waveAt(panel, toUsers, path, source, model.wavelengthM));
        for (const atSkin of AT_SKIN) gains.push(...times(travel, coupling(toUsers, path, sent, atSkin)));
      }
    }
    return gains.length / 4;
  });
  const [antennas, count] = [antennaCount(station), gains.length / 4];
  const raw = inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, 2 * members.length * count * antennas);
    kernel.sumOverPanel(
      out.address,
      upload(Float64Array.from(waves)),
      upload(Float64Array.from(gains)),
      count,
      modes.weights,
      sheets,
      modes.count,
      antennas,
      upload(columnPhasors),
      members.length,
    );
    return out.copy();
  });
  return members.map((_, member) =>
    pathsByUser.map((paths, user) => {
      const [from, to] = [ends[user - 1] ?? 0, ends[user]].map((vector) => 2 * antennas * (member * count + vector));
      return pointVectors(raw.slice(from, to), antennas, toUsers, paths, model);
    }),
  );
}
