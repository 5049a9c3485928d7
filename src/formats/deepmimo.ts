// DeepMIMO's paths from one station to one set of users. Its "elevations" are angles from the zenith.
import { InputError } from "./input-error.js";
import { type PathList, pathListOf, type PathRow, WATT_DBM } from "./path-list.js";
import { valuesOf } from "./strides.js";
import { type Container, shapeText, type Variable } from "./variable.js";

const V3_USER = /^channels(?:_VV)?(?:[{(]\d+[})])?\.p$/;

/** A matrix [7 or more, paths] for each user, if this is a file of version 3. Of four polarisations, vertical to vertical. */
export function deepMimo3Users({ variables }: Container): Variable[] {
  return variables.filter(({ name }) => V3_USER.test(name));
}

export function readDeepMimo3(users: readonly Variable[]): PathList {
  const counts = users.map(({ file, name, shape, complex }) => {
    if (shape.includes(0)) return 0;
    if (shape.length === 2 && shape[0] >= 7 && !complex) return shape[1];
    throw new InputError({ file }, `${name} is ${shapeText(shape)}, but DeepMIMO v3 has real [8, paths] there.`);
  });
  return pathListOf(counts, (user) => {
    const [values, paths] = [valuesOf(users[user]), counts[user]];
    return Array.from({ length: paths }, (_, path) => fromZenith((row) => values[row * paths + path], WATT_DBM));
  });
}

/** The matrices of version 4, in the order of a `PathRow`. */
export const V4_MATRICES = ["phase", "delay", "power", "aoa_az", "aoa_el", "aod_az", "aod_el"] as const;

/** From [users, paths] matrices. NaN fills the rows of users with fewer paths. */
export function readDeepMimo4(matrices: readonly Variable[]): PathList {
  const [{ shape }] = matrices;
  const odd = matrices.find((own) => own.shape.length !== 2 || own.complex || own.shape.join() !== shape.join());
  if (odd) {
    const problem = `${odd.name} is ${shapeText(odd.shape)}, but must be real [users, paths], as ${matrices[0].file} is.`;
    throw new InputError({ file: odd.file }, `${problem} Download the scenario again.`);
  }
  const [users, width] = shape;
  const values = matrices.map((matrix) => (users * width > 0 ? matrix.slab(0, 0, users) : []));
  const valueAt = (matrix: number, user: number, path: number): number =>
    values[matrix][matrices[matrix].columnMajor ? path * users + user : user * width + path];
  const slots = Array.from({ length: width }, (_, path) => path);
  const pathsOf = (user: number): number[] => slots.filter((path) => !Number.isNaN(valueAt(2, user, path)));
  const counts = new Uint32Array(users).map((_, user) => pathsOf(user).length);
  return pathListOf(counts, (user) =>
    pathsOf(user).map((path) => fromZenith((matrix) => valueAt(matrix, user, path), 0)),
  );
}

function fromZenith(at: (entry: number) => number, sentDb: number): PathRow {
  return [at(0), at(1), at(2) - sentDb, at(3), 90 - at(4), at(5), 90 - at(6)];
}
