// The scene and settings of a trace. src/propagation/tracer.ts lays them out.
import { i32At } from "../access";
import { Vector, vectorIn } from "./vector";

/** Kinds of interaction, numbered as in Sionna RT. */
export const REFLECTION = 1;
export const SCATTERING = 2;
export const TRANSMISSION = 4;
export const DIFFRACTION = 8;

/** Addresses of arrays, then counts and switches. */
@unmanaged
export class World {
  facePlanes: usize;
  faceMaterials: usize;
  faceAreas: usize;
  pieceOffsets: usize;
  pieceFaces: usize;
  cornerOffsets: usize;
  corners: usize;
  edgePlanes: usize;
  pieceTree: usize;
  materials: usize;
  wedges: usize;
  wedgeOffsets: usize;
  pieceWedges: usize;
  targets: usize;
  targetTree: usize;
  faceCount: i32;
  materialCount: i32;
  wedgeCount: i32;
  maxDepth: i32;
  transmission: i32;
  /** Whether wedges weigh their terms as Sionna RT 2.2 does. */
  sionnaWedges: i32;
}

@unmanaged
export class Material {
  permittivityRe: f64;
  permittivityIm: f64;
  thicknessM: f64;
  /** The share of the reflected amplitude that scatters. */
  scattering: f64;
}

/** A straight edge between two half-planes. Angles turn about `axis`, from face 0 through the air to face n. */
@unmanaged
export class Wedge {
  /** Where the edge starts; w is its length. */
  get start(): Vector {
    return vectorIn(changetype<usize>(this), 0);
  }

  /** w is the angle through the air, in radians. */
  get axis(): Vector {
    return vectorIn(changetype<usize>(this), 1);
  }

  /** Along face 0, away from the edge; w is that face's index. */
  get tangent(): Vector {
    return vectorIn(changetype<usize>(this), 2);
  }

  /** Out of face 0; w is the index of face n. */
  get normal(): Vector {
    return vectorIn(changetype<usize>(this), 3);
  }
}

export let world: World = changetype<World>(0);
export let wavelengthM: f64 = 0;

export function setWorld(address: usize, wavelength: f64): void {
  world = changetype<World>(address);
  wavelengthM = wavelength;
}

export function facePlane(face: i32): Vector {
  return vectorIn(world.facePlanes, face);
}

export function materialOf(face: i32): Material {
  return changetype<Material>(world.materials + (usize(i32At(world.faceMaterials, face)) << 5));
}

export function wedgeAt(index: i32): Wedge {
  return changetype<Wedge>(world.wedges + (usize(index) << 7));
}
