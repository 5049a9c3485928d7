// A design as a scenario of its own, which is what `run` would read from designed.yaml.
import { writePhaseMap } from "../formats/phase-map.js";
import { degrees } from "../numeric/units.js";
import { azimuthOf } from "../numeric/vec3.js";
import { printed } from "../skin/build.js";
import { phasesOf } from "../skin/profile.js";
import type { Placed } from "./design-search.js";
import { placeSkins } from "./site-devices.js";
import type { Site } from "./site.js";

export function phaseMapName(skin: number): string {
  return `skins/skin-${skin}-phases.csv`;
}

/** The skins that were in place come first. Every pattern passes through its file, so that `run` meets the same numbers. */
export function designedSite(site: Site, placed: readonly Placed[]): Site {
  const { document, surroundings, stations, users, process } = site;
  const inPlace = site.skins.flatMap((skin, index) =>
    skin.fixed
      ? [
          {
            panel: skin,
            profile: skin.codebook[0],
            azimuthDeg: document.settings.skins[index].azimuthDeg ?? degrees(azimuthOf(skin.frame.normal)),
          },
        ]
      : [],
  );
  const all = [
    ...inPlace,
    ...placed.map(({ candidate, profile }) => ({
      panel: candidate.outlook.panel,
      profile,
      azimuthDeg: candidate.site.azimuthDeg,
    })),
  ];
  const skins = all.map(({ panel: { positionM, columns, rows, spacingWavelengths }, azimuthDeg }, index) => ({
    position: [...positionM] as [number, number, number],
    azimuthDeg,
    columns,
    rows,
    spacingWavelengths,
    profile: { file: phaseMapName(index + 1) },
  }));
  const files = all.map(({ panel, profile }, index) => ({
    name: phaseMapName(index + 1),
    bytes: new TextEncoder().encode(
      writePhaseMap(printed(phasesOf(panel, profile), process).phasesRad, panel.columns, panel.rows),
    ),
  }));
  const own = { ...document, settings: { ...document.settings, skins } };
  return { ...site, document: own, skins: placeSkins(own, surroundings, stations, users, files) };
}
