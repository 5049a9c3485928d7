import { InputError, type Place, type TextFile } from "./input-error.js";

/** Past any of these, a file is refused before it can fill the stack or the memory. The docs list them. */
export const FILE_LIMITS = {
  /** A JavaScript string holds no more. */
  textBytes: 500e6,
  yamlBytes: 1e6,
  yamlEntries: 5000,
  /** A million phases with 17 digits each fit. */
  phaseMapBytes: 30e6,
  /** Levels of JSON, XML, YAML, MATLAB's cells and structs, and HDF5's groups. */
  nesting: 64,
  /** Lists and objects. */
  jsonContainers: 5e6,
  xmlElements: 3e6,
  /** Arrays, cells and fields of a MATLAB file. */
  matEntries: 5e6,
  npyHeaderBytes: 1e6,
  /** Of one array, or of all blocks of a PBF file. */
  unpackedBytes: 2 ** 32,
  /** About a million buildings. */
  pbfCorners: 5e6,
  faces: 500_000,
  /** Enough for three of its own for each face, and as many that only lines use. */
  vertices: 3e6,
  points: 1_000_000,
  /** Projected coordinates reach 4e7. */
  coordinateM: 1e8,
} as const;

/** Refuses a count above its limit. It may be only as far as the reader has come. */
export function checkCount(place: Place, count: number, most: number, what: string, fix: string): void {
  if (count > most) throw new InputError(place, `it has over ${most.toLocaleString("en")} ${what}, the limit. ${fix}`);
}

/** How often a global pattern matches, up to one past `most`. This is far cheaper than parsing. */
export function countOf(pattern: RegExp, { text }: TextFile, most: number): number {
  let count = 0;
  while (count <= most && pattern.test(text)) count++;
  return count;
}

export function checkNesting(place: Place, depth: number): void {
  checkCount(place, depth, FILE_LIMITS.nesting, "levels of nesting", "Save it with fewer.");
}

export const SMALLER_AREA = "Export a smaller area.";

export function checkFaces(place: Place, faces: number): void {
  checkCount(place, faces, FILE_LIMITS.faces, "faces", SMALLER_AREA);
}

export function checkMeshSize(place: Place, faces: number, vertices: number): void {
  checkFaces(place, faces);
  checkCount(place, vertices, FILE_LIMITS.vertices, "vertices", SMALLER_AREA);
}
