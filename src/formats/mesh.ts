import type { Place } from "./input-error.js";

/** A material as a mesh file gives it. Lengths are in metres, conductivity in S/m. */
export interface MeshMaterial {
  /** As written, such as "mat-itu_concrete" or "Brick.001". Undefined where the file names none. */
  readonly name?: string;
  /** Whether the file means a radio material, so that an unknown name is a fault and not just a colour. */
  readonly isRadio: boolean;
  readonly place: Place;
  readonly thicknessM?: number;
  readonly relativePermittivity?: number;
  readonly conductivity?: number;
  readonly scatteringCoefficient?: number;
}

/** Triangles of one material, with every transform applied and z up. */
export interface Mesh {
  readonly name: string;
  readonly place: Place;
  /** [vertices, 3], all finite */
  readonly vertices: Float64Array;
  /** [triangles, 3], all within `vertices` */
  readonly triangles: Uint32Array;
  readonly material: MeshMaterial;
}
