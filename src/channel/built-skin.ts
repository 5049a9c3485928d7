// A skin's response as it is mounted, and over the band.
import { cos, hypot, pow, sin } from "../numeric/elementary.js";
import { addScaled, cross, normalise, scale, type Vec3 } from "../numeric/vec3.js";
import type { Panel } from "../skin/panel.js";
import type { Profile } from "../skin/profile.js";
import { cascadeVectors, type SkinLink } from "./cascade.js";
import type { LinkModel } from "./link.js";
import { joinPaths, type PathVectors } from "./path-vectors.js";

/** A band counts once it swings a beam by this share of the beam's width. */
const NOTICEABLE_SQUINT = 0.05;
const SAMPLES_PER_BEAM = 2;

/** Turned by small angles about its own axes (across, up, normal), and moved along the first two. */
export function askew(link: SkinLink, turnsRad: Vec3, [rightM, upM]: readonly number[], wavelengthM: number): SkinLink {
  const { across, up, normal } = link.panel.frame;
  const axis = addScaled(addScaled(scale(across, turnsRad[0]), turnsRad[1], up), turnsRad[2], normal);
  const angleRad = hypot(...turnsRad);
  // Rodrigues' formula.
  const turned = (v: Vec3): Vec3 => {
    if (angleRad === 0) return v;
    const k = normalise(axis);
    return addScaled(addScaled(v, sin(angleRad), cross(k, v)), 1 - cos(angleRad), cross(k, cross(k, v)));
  };
  return {
    ...link,
    panel: { ...link.panel, frame: { across: turned(across), up: turned(up), normal: turned(normal) } },
    shift: scale(addScaled(scale(across, rightM), upM, up), 1 / wavelengthM),
  };
}

/** As `cascadeVectors`. Printed phases stay as they are across the band, so the beams squint; frequencies add in power. */
export function bandVectors(link: SkinLink, profiles: readonly Profile[], model: LinkModel): PathVectors[] {
  const { panel, station } = link;
  const { bandShare = 0 } = model;
  const squint = bandShare * Math.max(panel.columns, panel.rows) * panel.spacingWavelengths;
  if (model.coherent || squint < NOTICEABLE_SQUINT) return cascadeVectors(link, profiles, model);
  const count = 1 + Math.ceil(SAMPLES_PER_BEAM * squint);
  const parts = Array.from({ length: count }, (_, i) => {
    const ratio = 1 + bandShare * ((i + 0.5) / count - 0.5);
    const at = <Grid extends Panel>(grid: Grid): Grid => ({
      ...grid,
      spacingWavelengths: grid.spacingWavelengths * ratio,
    });
    return cascadeVectors(
      { ...link, panel: at(panel), station: at(station), shift: link.shift && scale(link.shift, ratio) },
      profiles.map((profile) => ({
        ...profile,
        horizontal: profile.horizontal / ratio,
        vertical: profile.vertical / ratio,
      })),
      // The paths' gains are those at the carrier, so the meta-atoms keep its gain too.
      { ...model, wavelengthM: model.wavelengthM / ratio, transmitSnr: model.transmitSnr / (count * pow(ratio, 4)) },
    );
  });
  return profiles.map((_, profile) => joinPaths(parts.map((part) => part[profile])));
}
