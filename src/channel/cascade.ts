// Eq. (4): user → skin → station. Each path from the user gives one vector; within it, the fixed paths on to the
// station add coherently. Every meta-atom and antenna sees a curved wave from its own place.
import { group, range } from "d3-array";
import { polar, times } from "../numeric/complex.js";
import { add, dot, norm, scale, type Vec3, vec3At } from "../numeric/vec3.js";
import { inWorkspace, KernelArray, kernels, upload } from "../numeric/workspace.js";
import { pathsTo, type PathTable, seenFromSource } from "../propagation/path-table.js";
import { inFrame, metaAtomPeakGain, type Panel } from "../skin/panel.js";
import { rampPhasors, type Slope } from "../skin/profile.js";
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
}

/** The matrix Hᵒ in the kernels' memory, as weightsᵀ·shapes. */
interface Modes {
  readonly weights: number;
  readonly shapes: number;
  readonly count: number;
}

/** Modes with less than this share of the matrix's energy (−70 dB) are dropped. */
const NEGLIGIBLE_MODE = 1e-7;
const USERS_PER_BATCH = 64;

/** A skin treats both polarisations alike. */
// prettier-ignore
const AT_SKIN: readonly Field[] = [[1, 0], [0, 1]];

/** The paths of a target that meet the panel's face. */
export function frontPaths(panel: Panel, table: PathTable, target: number): number[] {
  return pathsTo(table, target).filter((path) => dot(vec3At(table.departures, path), panel.frame.normal) > 0);
}

/** What the station receives through the skin, for each of the slopes. */
export function cascadeVectors(link: SkinLink, slopes: readonly Slope[], model: LinkModel): PathVectors[] {
  const { panel, station, toUsers } = link;
  const users = toUsers.offsets.length - 1;
  const bySlope = slopes.map((): Float32Array[] => []);
  inWorkspace((kernel) => {
    kernel.usePanel(panel.columns, panel.rows, panel.spacingWavelengths);
    const modes = stationModes(link, model);
    // Slopes that share their vertical part share the costly sum over rows.
    for (const members of group(slopes.keys(), (index) => slopes[index].vertical).values()) {
      for (let first = 0; first < users; first += USERS_PER_BATCH) {
        const batch = range(first, Math.min(users, first + USERS_PER_BATCH));
        const paths = batch.map((user) => (modes.count > 0 ? frontPaths(panel, toUsers, user) : []));
        const vectors = sumBatch(
          link,
          modes,
          paths,
          members.map((index) => slopes[index]),
          model,
        );
        members.forEach((index, i) => bySlope[index].push(...vectors[i]));
      }
    }
  });
  return bySlope.map((byUser) => packVectors(antennaCount(station), byUser));
}

/** A wave as the kernels take it: its source and its bend, in wavelengths in the panel's frame. */
function waveAt(panel: Panel, table: PathTable, path: number, source: Vec3, wavelengthM: number): number[] {
  const [across, up] = inFrame(panel.frame, scale(vec3At(table.bends, path), Math.sqrt(wavelengthM)));
  return [...inFrame(panel.frame, source), across, up];
}

/** Hᵒ has a row for each antenna and each polarisation at the skin, but only a few modes. */
function stationModes({ panel, station, toStation }: SkinLink, model: LinkModel): Modes {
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
        const image = add(scale(vec3At(toStation.departures, path), length), imageOf(offset));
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
  return { weights, shapes, count: kernels().splitIntoModes(weights, shapes, matrix.address, ports, NEGLIGIBLE_MODE) };
}

/** For slopes with one vertical part: each one's vectors for each user. */
function sumBatch(
  { panel, station, toUsers }: SkinLink,
  modes: Modes,
  pathsByUser: readonly number[][],
  slopes: readonly Slope[],
  model: LinkModel,
): Float32Array[][] {
  const waves: number[] = [];
  const gains: number[] = [];
  const ends = pathsByUser.map((paths) => {
    for (const path of paths) {
      const length = lengthInWavelengths(toUsers, path, model.wavelengthM);
      // The quarter turn makes a large panel of phase 0 the same as a metal mirror.
      const travel = polar(metaAtomPeakGain(panel), -2 * Math.PI * (length % 1) - Math.PI / 2);
      for (const sent of sentFields(model, paths.length)) {
        waves.push(...waveAt(panel, toUsers, path, scale(vec3At(toUsers.departures, path), length), model.wavelengthM));
        for (const atSkin of AT_SKIN) gains.push(...times(travel, coupling(toUsers, path, sent, atSkin)));
      }
    }
    return gains.length / 4;
  });
  const phasors = (count: number, slope: number): number[] => rampPhasors(count, panel.spacingWavelengths, slope);
  const [antennas, count] = [antennaCount(station), gains.length / 4];
  const raw = inWorkspace((kernel) => {
    const out = new KernelArray(Float32Array, 2 * slopes.length * count * antennas);
    kernel.sumOverPanel(
      out.address,
      upload(Float64Array.from(waves)),
      upload(Float64Array.from(gains)),
      count,
      modes.weights,
      modes.shapes,
      modes.count,
      antennas,
      upload(Float64Array.from(phasors(panel.rows, slopes[0].vertical))),
      upload(Float64Array.from(slopes.flatMap(({ horizontal }) => phasors(panel.columns, horizontal)))),
      slopes.length,
    );
    return out.copy();
  });
  return slopes.map((_, slope) =>
    pathsByUser.map((paths, user) => {
      const [from, to] = [ends[user - 1] ?? 0, ends[user]].map((vector) => 2 * antennas * (slope * count + vector));
      return pointVectors(raw.slice(from, to), antennas, toUsers, paths, model);
    }),
  );
}
