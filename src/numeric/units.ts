import { log10, pow } from "./elementary.js";

export const SPEED_OF_LIGHT_M_PER_S = 299_792_458;
export const VACUUM_PERMITTIVITY_F_PER_M = 8.8541878188e-12;

export const SECONDS_PER = { s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 } as const;

export function radians(angleDeg: number): number {
  return (angleDeg * Math.PI) / 180;
}

export function fromDb(decibels: number): number {
  return pow(10, decibels / 10);
}

export function toDb(powerRatio: number): number {
  return 10 * log10(powerRatio);
}

export function degrees(angleRad: number): number {
  return (angleRad * 180) / Math.PI;
}
