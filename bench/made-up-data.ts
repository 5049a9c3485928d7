// Large inputs for timing: channels from a made-up hall, and a made-up town.
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { dump } from "npyjs";
import { PbfWriter } from "pbf";
import { crc32c } from "../dist/formats/checksums.js";
import { writeNpz } from "../dist/formats/npz.js";
import { normalDraws } from "../dist/numeric/random.js";

const ANTENNAS = 32;
const SKIN_ELEMENTS = 64;
const SUBCARRIERS = 1024;

interface Path {
  readonly lengthM: number;
  /** [antennas] as (re, im) */
  readonly vector: Float64Array;
}

/** The direct path and three reflections, at an array of 8 × 4 on the west wall of a hall of 40 m × 30 m. */
function pathsTo(x: number, y: number): Path[] {
  // prettier-ignore
  return [[x, y, 1], [x, -y, 0.4], [x, 60 - y, 0.4], [80 - x, y, 0.4]].map(([east, north, gain]) => {
    const lengthM = Math.hypot(east, north - 12, 3);
    const phaseOf = (n: number): number => (Math.PI * ((n >> 2) * (north - 12) + (n % 4) * 3)) / lengthM;
    const vector = new Float64Array(2 * ANTENNAS).map((_, i) => (gain / lengthM) * Math.cos(phaseOf(i >> 1) - (i % 2) * (Math.PI / 2)));
    return { lengthM, vector };
  });
}

function pointsOf(count: number, seed: number): Float64Array {
  return normalDraws(2 * count, seed).map((draw, i) => 2 + (i % 2 === 0 ? 36 : 26) * (Math.abs(1000 * draw) % 1));
}

/** NAME.npy, with covariances [count, 32, 32] whose paths vary in power, and NAME-positions.npy. */
export function writeCovariances(name: string, count: number, seed: number): void {
  const pointsM = pointsOf(count, seed);
  writeFileSync(`${name}-positions.npy`, new Uint8Array(dump(pointsM, [count, 2])));
  const header = `{'descr': '<c8', 'fortran_order': False, 'shape': (${count}, 32, 32), }`.padEnd(117);
  const file = openSync(`${name}.npy`, "w");
  writeSync(file, Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"));
  for (let sample = 0; sample < count; sample++) {
    const draws = normalDraws(4 + 2 * ANTENNAS, seed + 2 * sample + 2);
    const vectors = pathsTo(pointsM[2 * sample], pointsM[2 * sample + 1]).map(({ vector }, path) =>
      vector.map((value) => value * (1 + 0.1 * draws[path])),
    );
    const matrix = new Float32Array(2 * ANTENNAS ** 2);
    for (const v of [...vectors, draws.subarray(4).map((draw) => 1e-3 * draw)]) {
      for (let i = 0, at = 0; i < v.length; i += 2) {
        for (let j = 0; j < v.length; j += 2) {
          matrix[at++] += v[i] * v[j] + v[i + 1] * v[j + 1];
          matrix[at++] += v[i + 1] * v[j] - v[i] * v[j + 1];
        }
      }
    }
    // Noise of uneven power, so that the matrix has full rank and no shortcut.
    for (let n = 0; n < ANTENNAS; n++) matrix[2 * n * (ANTENNAS + 1)] += 1e-5 * (1 + 0.02 * draws[4 + n]);
    writeSync(file, matrix);
  }
  closeSync(file);
}

function message(...fields: (readonly [tag: number, value: number | Uint8Array])[]): Uint8Array {
  const writer = new PbfWriter();
  for (const [tag, value] of fields) {
    if (typeof value === "number") writer.writeVarintField(tag, value);
    else writer.writeBytesField(tag, value);
  }
  return writer.finish();
}

/** A feature of a tf.train.Example that holds a serialised tensor. */
function tensorFeature(name: string, values: Float32Array | Float64Array, shape: readonly number[]): Uint8Array {
  const dimensions = message(...shape.map((size) => [2, message([1, size])] as const));
  const tensor = message([1, values.BYTES_PER_ELEMENT / 4], [2, dimensions], [4, new Uint8Array(values.buffer)]);
  return message([1, Buffer.from(name)], [2, message([1, message([1, tensor])])]);
}

function withChecksum(bytes: Uint8Array): Uint8Array {
  const crc = crc32c(bytes);
  return Buffer.concat([bytes, new Uint8Array(Uint32Array.of(((crc >>> 15) | (crc << 17)) + 0xa282ead8).buffer)]);
}

/** In the layout of DICHASUS: 32 antennas and 1024 subcarriers over 50 MHz. */
export function writeRecords(path: string, count: number): void {
  const pointsM = pointsOf(count, 1);
  const noise = normalDraws(2 ** 20, 2);
  const file = openSync(path, "w");
  for (let sample = 0; sample < count; sample++) {
    const csi = new Float32Array(2 * ANTENNAS * SUBCARRIERS).map(
      (_, i) => 0.01 * noise[(i + 7919 * sample) % noise.length],
    );
    for (const { lengthM, vector } of pathsTo(pointsM[2 * sample], pointsM[2 * sample + 1])) {
      for (let k = 0; k < SUBCARRIERS; k++) {
        const phase = (-2 * Math.PI * lengthM * (1.272e9 + 50e6 * (((k / SUBCARRIERS + 0.5) % 1) - 0.5))) / 3e8;
        const [re, im] = [Math.cos(phase), Math.sin(phase)];
        for (let n = 0, at = 2 * k; n < vector.length; n += 2, at += 2 * SUBCARRIERS) {
          csi[at] += re * vector[n] - im * vector[n + 1];
          csi[at + 1] += re * vector[n + 1] + im * vector[n];
        }
      }
    }
    const position = Float64Array.of(pointsM[2 * sample], pointsM[2 * sample + 1], 0);
    const features = [tensorFeature("csi", csi, [ANTENNAS, SUBCARRIERS, 2]), tensorFeature("pos-tachy", position, [3])];
    const record = message([1, message(...features.map((feature) => [1, feature] as const))]);
    writeSync(file, withChecksum(new Uint8Array(BigUint64Array.of(BigInt(record.length)).buffer)));
    writeSync(file, withChecksum(record));
  }
  closeSync(file);
}

/** GeoJSON in metres: square houses of 30 m and uneven height, between streets of 10 m. */
export function townOf(buildings: number): string {
  const columns = Math.ceil(Math.sqrt(buildings));
  const features = Array.from(normalDraws(buildings, 3), (draw, i) => {
    const [west, south] = [40 * (i % columns), 40 * Math.floor(i / columns)];
    // prettier-ignore
    const ring = [[0, 0], [30, 0], [30, 30], [0, 30], [0, 0]].map(([x, y]) => [west + x, south + y]);
    const geometry = { type: "Polygon", coordinates: [ring] };
    return { type: "Feature", properties: { height: 12 + 4 * Math.abs(draw) }, geometry };
  });
  return JSON.stringify({ type: "FeatureCollection", features });
}

/** The hall's links as matrices, with one skin of 8 × 8 elements on its north wall. Gives `path`. */
export function writeLinks(path: string, users: number): string {
  const pointsM = pointsOf(users, 5);
  const [direct, incoming] = [ANTENNAS, SKIN_ELEMENTS].map((length) => new Float64Array(2 * users * length));
  for (let user = 0; user < users; user++) {
    const [x, y] = pointsM.subarray(2 * user);
    direct.set(
      pathsTo(x, y)[0].vector.map((value) => 1e-3 * value),
      2 * ANTENNAS * user,
    );
    const lengthM = Math.hypot(x - 20, y - 30);
    for (let i = 0; i < 2 * SKIN_ELEMENTS; i++)
      incoming[2 * SKIN_ELEMENTS * user + i] =
        (1e-3 / lengthM) * Math.cos(Math.PI * (((i >> 4) * (x - 20)) / lengthM - (i % 2) / 2));
  }
  const toSkin = pathsTo(20, 30)[0].vector;
  const outgoing = new Float64Array(2 * ANTENNAS * SKIN_ELEMENTS).map(
    (_, i) => toSkin[2 * Math.floor(i / (2 * SKIN_ELEMENTS)) + (i % 2)],
  );
  const arrays = {
    R_xy: { data: pointsM, shape: [users, 2] },
    H_LOS_1bounce: { data: direct, shape: [users, ANTENNAS], complex: true },
    H_I_RIS1: { data: incoming, shape: [users, SKIN_ELEMENTS], complex: true },
    H_o_RIS1: { data: outgoing, shape: [ANTENNAS, SKIN_ELEMENTS], complex: true },
  };
  writeFileSync(path, writeNpz(arrays));
  return path;
}
