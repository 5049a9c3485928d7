// Eq. (4): user → skin → station. Each path from the user gives one vector; within it, the fixed paths on to the
// station add coherently. Every meta-atom and antenna sees a curved wave from its own place.
import { group, range } from "d3-array";
import { offsetsOf, sumOfSquares } from "../numeric/arrays.js";
import { polar, times } from "../numeric/complex.js";
import { cos, sin } from "../numeric/elementary.js";
import { add, dot, norm, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import { pathPower, pathsTo, type PathTable, seenFromSource } from "../propagation/path-table.js";
import { printed, type Process } from "../skin/build.js";
import { inFrame, metaAtomPeakGain, type Panel } from "../skin/panel.js";
import { phasesOf, type Profile, rampPhasors } from "../skin/profile.js";
import { coupling, lengthInWavelengths, type LinkModel, linkScale, pointVectors, sentFields } from "./link.js";
import { packVectors, type PathVectors } from "./path-vectors.js";
import { antennaCount, antennaOffsets, elementFields, type Field, type Station } from "./station.js";
import { isTiled, type Rays, tiledAmplitudes } from "./tiles.js";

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
const NEGLIGIBLE_TILED_MODE = 1e-5;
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
  const antennas = antennaCount(station);
  const byProfile = profiles.map((): Float32Array[] => []);
  inWorkspace((kernel) => {
    kernel.usePanel(panel.columns, panel.rows, panel.spacingWavelengths);
    const modes = stationModes(link, model);
    const leastPower = (model.negligibleSnr ?? 0) / (model.transmitSnr * metaAtomPeakGain(panel) ** 2 * modes.mostGain);
    const counts = (path: number): boolean => model.normalisePaths || pathPower(toUsers, path) >= leastPower;
    const pathsByUser = range(users).map((user) =>
      modes.count > 0 ? frontPaths(panel, toUsers, user).filter(counts) : [],
    );
    const rays = raysOf(link, pathsByUser, model);
    const tiled = isTiled(panel, model);
    for (const family of familiesOf(link, profiles, !tiled)) {
      inWorkspace(() => {
        const weights = upload(family.atomWeights);
        const sheets = kernel.weighAtoms(modes.shapes, modes.count, weights);
        const known = tiled ? tiledAmplitudes(panel, modes, weights, rays) : undefined;
        for (let first = 0; first < users; first += USERS_PER_BATCH) {
          const batch = range(first, Math.min(users, first + USERS_PER_BATCH));
          const [from, to] = [rays.offsets[first], rays.offsets[first + batch.length]];
          const raw = sumRays(rays, from, to, modes, sheets, family, antennas, known);
          family.members.forEach((index, member) => {
            for (const user of batch) {
              const [start, end] = [user, user + 1].map(
                (own) => 2 * antennas * (member * (to - from) + rays.offsets[own] - from),
              );
              byProfile[index].push(pointVectors(raw.slice(start, end), antennas, toUsers, pathsByUser[user], model));
            }
          });
        }
      });
    }
  });
  return byProfile.map((byUser) => packVectors(antennas, byUser));
}

function* familiesOf(
  { panel, process = { lossDb: 0 } }: SkinLink,
  profiles: readonly Profile[],
  sharing: boolean,
): Generator<Family> {
  const isRamp = (index: number): boolean => sharing && !profiles[index].pattern && !process.cells;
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
        (_, at) => amplitudes[at >> 1] * (at % 2 === 0 ? cos : sin)(phasesRad[at >> 1]),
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
    count: kernels().splitIntoModes(
      weights,
      shapes,
      matrix.address,
      ports,
      isTiled(panel, model) ? NEGLIGIBLE_TILED_MODE : NEGLIGIBLE_MODE,
    ),
  };
}

function raysOf(
  { panel, toUsers, shift = NO_SHIFT }: SkinLink,
  pathsByUser: readonly number[][],
  model: LinkModel,
): Rays {
  const waves: number[] = [];
  const gains: number[] = [];
  const counts = pathsByUser.map((paths) => {
    const sent = sentFields(model, paths.length);
    for (const path of paths) {
      const length = lengthInWavelengths(toUsers, path, model.wavelengthM);
      const source = subtract(scale(vec3At(toUsers.departures, path), length), shift);
      // The quarter turn makes a large panel of phase 0 the same as a metal mirror.
      const travel = polar(metaAtomPeakGain(panel), -2 * Math.PI * (norm(source) % 1) - Math.PI / 2);
      for (const field of sent) {
        waves.push(...waveAt(panel, toUsers, path, source, model.wavelengthM));
        for (const atSkin of AT_SKIN) gains.push(...times(travel, coupling(toUsers, path, field, atSkin)));
      }
    }
    return paths.length * sent.length;
  });
  return { offsets: offsetsOf(counts), waves: Float64Array.from(waves), gains: Float64Array.from(gains) };
}

/** [members, rays, antennas] as (re, im), for the rays from `from` up to, but excluding, `to`. */
function sumRays(
  { waves, gains }: Rays,
  from: number,
  to: number,
  modes: Modes,
  sheets: number,
  { members, columnPhasors }: Family,
  antennas: number,
  known: Uint32Array | undefined,
): Float32Array {
  return inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, 2 * members.length * (to - from) * antennas);
    kernel.sumOverPanel(
      out.address,
      upload(waves.subarray(5 * from, 5 * to)),
      upload(gains.subarray(4 * from, 4 * to)),
      to - from,
      modes.weights,
      sheets,
      modes.count,
      antennas,
      upload(columnPhasors),
      members.length,
      known ? upload(known.subarray(from, to)) : 0,
    );
    return out.copy();
  });
}
