// What it takes to make each skin and put it up. docs/workshop.md describes the files.
import { range } from "d3-array";
import { writeArrowGerber, writeCopperGerber, writeDxf, writeOutlineGerber } from "../formats/artwork.js";
import { writePhaseMap } from "../formats/phase-map.js";
import type { Print, Process } from "../skin/build.js";
import type { Panel } from "../skin/panel.js";
import { artworkOf, checkPatchesFit } from "../skin/patches.js";
import { phaseMapName } from "../study/design-site.js";
import { LIMITS } from "../study/limits.js";
import type { Site } from "../study/site.js";
import type { DrawnFigure, Figure } from "./figure.js";
import { mountingSheet } from "./mounting-sheet.js";
import { mountingOf, sitesGeoJson } from "./mounting.js";
import { phaseFigure, wallFigure } from "./workshop-figures.js";

export interface PrintedSkin {
  readonly panel: Panel;
  readonly print: Print;
}

export interface Workshop {
  readonly figures: readonly Figure[];
  /** Every file by its name in the study folder, once the figures are drawn. */
  readonly filesWith: (drawn: readonly DrawnFigure[]) => Map<string, string | Uint8Array>;
}

const SITES_NAME = "skins/sites.geojson";

const ARTWORK_WRITERS = {
  ".dxf": writeDxf,
  "-copper.gbr": writeCopperGerber,
  "-outline.gbr": writeOutlineGerber,
  "-arrow.gbr": writeArrowGerber,
};

const ENDINGS = ["-phases.csv", "-phases.svg", "-phases.png", "-mounting.html", ...Object.keys(ARTWORK_WRITERS)];

/** Skins count from 1. */
function nameOf(number: number, ending: string): string {
  return `skins/skin-${number}${ending}`;
}

/** Every name that a workshop may write. */
export const WORKSHOP_NAMES: readonly string[] = [
  SITES_NAME,
  ...range(1, LIMITS.skins + 1).flatMap((number) => ENDINGS.map((ending) => nameOf(number, ending))),
];

export function workshopOf(site: Site, skins: readonly PrintedSkin[], process: Process): Workshop {
  const mountings = skins.map(({ panel }, index) => mountingOf(site, panel, index + 1));
  for (const { pitchM } of mountings) checkPatchesFit(process, pitchM, site.document.placeOf(["skins"]));
  const figures = mountings.flatMap((own, i) => [phaseFigure(own, skins[i].print.phasesRad), wallFigure(site, own)]);

  const filesWith: Workshop["filesWith"] = (drawn) => {
    const files = new Map<string, string | Uint8Array>([[SITES_NAME, sitesGeoJson(site, mountings)]]);
    skins.forEach(({ panel, print }, index) => {
      const { number, pitchM } = mountings[index];
      const { svg, png } = drawn.find(({ name }) => name === `skin-${number}-phases`)!;
      const artwork = artworkOf(panel, print, process, pitchM);
      files.set(phaseMapName(number), writePhaseMap(print.phasesRad, panel.columns, panel.rows));
      files.set(nameOf(number, "-phases.svg"), svg);
      files.set(nameOf(number, "-phases.png"), png);
      files.set(nameOf(number, "-mounting.html"), mountingSheet(site, mountings[index], artwork !== undefined, drawn));
      if (artwork)
        for (const [ending, write] of Object.entries(ARTWORK_WRITERS))
          files.set(nameOf(number, ending), write(artwork));
    });
    return files;
  };
  return { figures, filesWith };
}
