// The sum of panel-sum.ts, a tile at a time. Within a tile a wave is nearly plane, so the tile's part is read from
// a table of its far field, at the direction in which the tile sees the source.
import { addProduct, f32At, f64At, roundUp, setF32, setVector, vectorAt } from "./access";
import { allocate, allocateZeros, arenaTop, releaseTo } from "./arena";
import { narrow, product, scaled } from "./complex";
import { multiply, rowOf } from "./complex-matrix";
import { realRow } from "./real-matrix";
import { storeWave } from "./wave";

/** The table has this many sines a unit, from −1 to 1, along each axis. */
const STEPS = 32;
const NODES = 2 * STEPS + 2;

/** out [paths, modes padded to even] (complex f32), for waves as in panel-sum.ts and tiles of `side` × `side` atoms. */
export function sumOverTiles(
  out: usize,
  waves: usize,
  paths: i32,
  shapes: usize,
  modes: i32,
  weights: usize,
  columns: i32,
  rows: i32,
  pitch: f64,
  side: i32,
): void {
  const mark = arenaTop();
  const padded = roundUp(modes, 2);
  const steering = steeringOf(side, pitch);
  const sources = sourcesOf(waves, paths);
  const atoms = allocate(side * padded * 16);
  const halfway = allocate(side * NODES * padded * 16);
  const exact = allocate(NODES * NODES * padded * 16);
  const table = allocate(NODES * NODES * padded * 8);
  memory.fill(out, 0, usize(paths) * usize(padded) * 8);
  for (let left = 0; left < columns; left += side) {
    for (let bottom = 0; bottom < rows; bottom += side) {
      for (let column = left; column < left + side; column++) {
        memory.fill(atoms, 0, side * padded * 16);
        for (let row = bottom; column < columns && row < min(rows, bottom + side); row++) {
          const atom = column * rows + row;
          for (let mode = 0; mode < modes; mode++)
            setVector(
              atoms,
              (row - bottom) * padded + mode,
              product(vectorAt(weights, atom), vectorAt(shapes, mode * columns * rows + atom)),
            );
        }
        multiply(rowOf(halfway, column - left, NODES * padded), steering, atoms, NODES, side, padded);
      }
      multiply(exact, steering, halfway, NODES, side, NODES * padded);
      narrow(table, exact, NODES * NODES * padded);
      const x = f32(pitch * (left + f64(side - columns) / 2));
      addTile(out, table, padded, sources, paths, x, f32(pitch * (bottom + f64(side - rows) / 2)));
    }
  }
  releaseTo(mark);
}

/** [NODES, side]. Each atom is raised by what linear interpolation will take from it on average. */
function steeringOf(side: i32, pitch: f64): usize {
  const steering = allocate(NODES * side * 16);
  for (let atom = 0; atom < side; atom++) {
    const offset = pitch * (atom - f64(side - 1) / 2);
    const half = (Math.PI * offset) / STEPS;
    const gain = half == 0 ? 1 : Math.pow(half / Math.sin(half), 2);
    for (let node = 0; node < NODES; node++) {
      const angle = 2 * Math.PI * offset * (f64(node) / STEPS - 1);
      setVector(steering, node * side + atom, scaled(f64x2(Math.cos(angle), Math.sin(angle)), gain));
    }
  }
  return steering;
}

/** For each four paths, six vectors: the source's x, y, distance and cosine, and the bend along x and y. */
function sourcesOf(waves: usize, paths: i32): usize {
  const sources = allocateZeros(usize(roundUp(paths, 4)) * 24);
  for (let path = 0; path < paths; path++) {
    const x = f64At(waves, 5 * path);
    const y = f64At(waves, 5 * path + 1);
    const z = f64At(waves, 5 * path + 2);
    const distance = Math.sqrt(x * x + y * y + z * z);
    const first = 24 * (path >> 2) + (path & 3);
    setF32(sources, first, f32(x));
    setF32(sources, first + 4, f32(y));
    setF32(sources, first + 8, f32(distance));
    setF32(sources, first + 12, f32(max(z, 0) / distance));
    setF32(sources, first + 16, f32(f64At(waves, 5 * path + 3)));
    setF32(sources, first + 20, f32(f64At(waves, 5 * path + 4)));
  }
  return sources;
}

/** The table's coordinate for the slope of a wave's phase along one axis. */
function nodeOf(source: v128, place: v128, distance: v128, bend: v128, bendAlong: v128): v128 {
  const sine = addProduct(f32x4.div(f32x4.sub(source, place), distance), f32x4.add(bend, bend), f32x4.neg(bendAlong));
  const node = addProduct(f32x4.splat(f32(STEPS)), sine, f32x4.splat(f32(STEPS)));
  return f32x4.pmin(f32x4.pmax(node, f32x4.splat(0)), f32x4.splat(f32(STEPS) * 2));
}

function addTile(out: usize, table: usize, modes: i32, sources: usize, paths: i32, centreX: f32, centreY: f32): void {
  const mark = arenaTop();
  const lanes = allocate(64);
  const x = f32x4.splat(centreX);
  const y = f32x4.splat(centreY);
  const up = usize(modes) << 3;
  const right = usize(NODES) * up;
  for (let first = 0; first < paths; first += 4, sources += 96) {
    const sourceX = vectorAt(sources, 0);
    const sourceY = vectorAt(sources, 1);
    const excess = addProduct(
      f32x4.mul(x, f32x4.sub(x, f32x4.add(sourceX, sourceX))),
      y,
      f32x4.sub(y, f32x4.add(sourceY, sourceY)),
    );
    const bend = addProduct(f32x4.mul(x, vectorAt(sources, 4)), y, vectorAt(sources, 5));
    const distance = storeWave(lanes, vectorAt(sources, 2), vectorAt(sources, 3), excess, bend);
    setVector(lanes, 2, nodeOf(sourceX, x, distance, bend, vectorAt(sources, 4)));
    setVector(lanes, 3, nodeOf(sourceY, y, distance, bend, vectorAt(sources, 5)));
    for (let lane = 0; lane < min(4, paths - first); lane++) {
      const re = f32x4.splat(f32At(lanes, lane));
      const im = f32x4.mul(f32x4.splat(f32At(lanes, 4 + lane)), f32x4(-1, 1, -1, 1));
      const column = Mathf.floor(f32At(lanes, 8 + lane));
      const row = Mathf.floor(f32At(lanes, 12 + lane));
      const rightShare = f32x4.splat(f32At(lanes, 8 + lane) - column);
      const upShare = f32x4.splat(f32At(lanes, 12 + lane) - row);
      let cell = table + usize(i32(column)) * right + usize(i32(row)) * up;
      for (let sum = realRow(out, first + lane, 2 * modes), end = sum + up; sum < end; sum += 16, cell += 16) {
        const near = mix(v128.load(cell), v128.load(cell + up), upShare);
        const value = mix(near, mix(v128.load(cell + right), v128.load(cell + right + up), upShare), rightShare);
        v128.store(
          sum,
          addProduct(addProduct(v128.load(sum), re, value), im, v128.shuffle<f32>(value, value, 1, 0, 3, 2)),
        );
      }
    }
  }
  releaseTo(mark);
}

function mix(from: v128, to: v128, share: v128): v128 {
  return addProduct(from, share, f32x4.sub(to, from));
}
