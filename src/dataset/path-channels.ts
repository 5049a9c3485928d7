// Path lists as the channels of an array that is assumed at each station.
import type { Signal, SignalRows } from "../channel/recording.js";
import { antennaOffsets } from "../channel/station.js";
import { InputError } from "../formats/input-error.js";
import type { PathList } from "../formats/path-list.js";
import { cos, sin } from "../numeric/elementary.js";
import { degrees, radians } from "../numeric/units.js";
import { azimuthOf, dot, type Vec3, vec3At } from "../numeric/vec3.js";
import { frameFacing } from "../skin/panel.js";
import { addPath, type Band, bandOf, bandText } from "./band.js";
import { type Channels, endToEnd, evenOffsets, sampleText, sideBySide } from "./channels.js";
import type { Found } from "./inputs.js";
import type { OpenOptions } from "./options.js";
import { counted, listed, signalsText } from "./words.js";

const DEFAULT_ARRAY = [8, 4] as const;
const DEFAULT_SPACING = 0.5;
const MOST_ANTENNAS = 1024;

/** The paths that leave one station for some of the users. */
export interface PathPart {
  readonly file: string;
  readonly paths: PathList;
  /** Where a link stands in the file, if "sample 18" would not find it. */
  readonly where?: (link: number) => string;
}

export interface ListedStation {
  readonly number: number;
  readonly parts: readonly PathPart[];
}

/** Those of the files' stations that the options take, in the options' order. */
export function chosenStations(
  file: string,
  numbers: readonly number[],
  { stations, hints }: OpenOptions,
): readonly number[] {
  const chosen = stations ?? hints?.stations ?? numbers;
  const missing = chosen.find((number) => !numbers.includes(number));
  if (missing === undefined && chosen.length > 0 && new Set(chosen).size === chosen.length) return chosen;
  const asked = stations ? `--stations ${stations.join(",")} does not fit` : `the locator needs station ${missing}`;
  throw new InputError({ file }, `${asked}: the data has ${listed(numbers.map((number) => `station ${number}`))}.`);
}

/**
 * A planar array cannot tell front from back, so it should face its users: along the mean of the directions in which
 * their strongest paths leave.
 */
export function facingDegOf({ parts }: Pick<ListedStation, "parts">): number {
  let [x, y] = [0, 0];
  for (const { offsets, gains, departures } of parts.map(({ paths }) => paths)) {
    const strength = (path: number): number => gains[2 * path] ** 2 + gains[2 * path + 1] ** 2;
    for (let link = 0; link < offsets.length - 1; link++) {
      let best = offsets[link];
      for (let path = best + 1; path < offsets[link + 1]; path++) if (strength(path) > strength(best)) best = path;
      if (best === offsets[link + 1]) continue;
      x += departures[3 * best] || 0;
      y += departures[3 * best + 1] || 0;
    }
  }
  return Math.round(degrees(azimuthOf([x, y, 0]))) + 0;
}

/** `origin` says what the files are, such as "DeepMIMO v3 in city/". */
export function pathChannels(origin: string, stations: readonly ListedStation[], options: OpenOptions): Found {
  const { file } = stations[0].parts[0];
  const refuse = (problem: string): never => {
    throw new InputError({ file }, problem);
  };
  const { hints, expected } = options;
  const [columns, rows] = options.array ?? hints?.array ?? DEFAULT_ARRAY;
  if (![columns, rows].every((count) => Number.isInteger(count) && count > 0) || columns * rows > MOST_ANTENNAS)
    refuse(`--array is ${columns}x${rows}. Give whole numbers, for at most ${MOST_ANTENNAS} antennas.`);
  const spacing = options.spacing ?? hints?.spacing ?? DEFAULT_SPACING;
  if (!(spacing > 0 && spacing < Infinity)) refuse(`--spacing is ${spacing}. Give it in wavelengths, such as 0.5.`);
  const given = options.facing ?? hints?.facing;
  if (expected && !given) refuse("a locator needs the array to face as it did for its own data. Give --facing.");
  if (given && ((given.length !== 1 && given.length !== stations.length) || !given.every(Number.isFinite)))
    refuse(
      `--facing is ${given.join(",")}. Give one azimuth, or one for each of ${counted(stations.length, "station")}.`,
    );
  const facing = stations.map((station, i) => given?.[i % given.length] ?? facingDegOf(station));
  const band = bandOf(file, options);

  const channels = sideBySide(
    stations.map(({ number, parts }, i) => {
      const frame = frameFacing(radians(facing[i]));
      const places = antennaOffsets({ positionM: [0, 0, 0], frame, columns, rows, spacingWavelengths: spacing });
      return endToEnd(
        parts.map((part) => partChannels(part, stations.length > 1 ? `station ${number}, ` : "", places, band)),
      );
    }),
  );
  const reached = stations.map(({ parts }) =>
    parts.reduce((sum, { paths: { offsets } }) => sum + offsets.filter((end, i) => end > offsets[i - 1]).length, 0),
  );
  const each = stations.map(
    ({ number }, i) => `station ${number} faces ${facing[i]}° and reaches ${counted(reached[i], "sample")}`,
  );
  const reading = [
    `Channels: path lists, ${origin}: ${counted(channels.samples, "sample")}, with ${signalsText(channels.signals)}.`,
    `Each station is taken to have an upright array of ${columns} × ${rows} isotropic antennas, ${spacing} wavelengths apart` +
      `${given ? "" : ", turned towards its strongest paths"}: ${each.join("; ")}.`,
    ...(band ? [bandText(band)] : []),
  ];
  const numbers = stations.map(({ number }) => number);
  return {
    channels,
    reading,
    listsUnreached: true,
    files: stations.flatMap(({ parts }) => parts.map((part) => part.file)),
    resolved: { stations: numbers, array: [columns, rows], spacing, facing, ...band },
  };
}

function partChannels(
  { file, paths, where = sampleText }: PathPart,
  lead: string,
  places: readonly Vec3[],
  band?: Band,
): Channels {
  const width = places.length;
  if (band && paths.delaysS.some(Number.isNaN))
    throw new InputError({ file }, "--bandwidth needs a delay for every path. Add them, or leave the flag out.");
  const signal: Signal = band ? { kind: "subcarriers", width, rows: band.subcarriers } : { kind: "vectors", width };
  const read = (first: number, end: number): SignalRows[] => {
    const vectors = pathVectors(paths, places, first, end);
    if (!band) return [vectors];
    const values = new Float32Array(2 * (end - first) * band.subcarriers * width);
    for (let link = 0; link < end - first; link++) {
      for (let row = vectors.offsets[link]; row < vectors.offsets[link + 1]; row++) {
        for (let n = 0, from = 2 * row * width; n < width; n++, from += 2) {
          const gain = [vectors.values[from], vectors.values[from + 1]] as const;
          addPath(
            values,
            2 * (link * band.subcarriers * width + n),
            2 * width,
            band,
            gain,
            paths.delaysS[paths.offsets[first] + row],
          );
        }
      }
    }
    return [{ offsets: evenOffsets(end - first, band.subcarriers), values }];
  };
  return {
    samples: paths.offsets.length - 1,
    signals: [signal],
    read,
    placeOf: (_, link) => ({ file, where: lead + where(link) }),
  };
}

/** Each departing path as a plane wave over antennas at these places, in wavelengths. */
function pathVectors(
  { offsets, gains, departures }: PathList,
  places: readonly Vec3[],
  first: number,
  end: number,
): SignalRows {
  const values = new Float32Array(2 * places.length * (offsets[end] - offsets[first]));
  let filled = 0;
  for (let path = offsets[first]; path < offsets[end]; path++) {
    const [direction, re, im] = [vec3At(departures, path), gains[2 * path], gains[2 * path + 1]];
    for (const place of places) {
      const phaseRad = 2 * Math.PI * dot(direction, place);
      const [cosine, sine] = [cos(phaseRad), sin(phaseRad)];
      values[filled++] = re * cosine - im * sine;
      values[filled++] = re * sine + im * cosine;
    }
  }
  return { offsets: offsets.slice(first, end + 1).map((offset) => offset - offsets[first]), values };
}
