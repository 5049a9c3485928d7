// What only a design needs of a scenario, checked before any work.
import { max } from "d3-array";
import { antennaCount } from "../channel/station.js";
import { InputError } from "../formats/input-error.js";
import { checkPatchesFit } from "../skin/patches.js";
import { importanceOf } from "./design-ground.js";
import { FEWEST_COLUMNS, gridOf, sitesOnWalls } from "./design-sites.js";
import { checkFeasible } from "./feasibility.js";
import { LIMITS } from "./limits.js";
import { refuse } from "./scenario.js";
import type { Site } from "./site.js";

export function checkDesignable(site: Site, importedPaths: boolean = false): void {
  const { document, model, stations, skins, process } = site;
  const { design, measurement, search } = document.settings;
  if (importedPaths)
    throw new InputError(
      { file: "--paths" },
      "a design traces sites of its own, so it cannot use stored paths. Leave the flag out.",
    );
  checkFeasible({ ...site, skins: [] }, false);
  if (measurement.covariance === "coherent")
    refuse(
      document,
      ["measurement", "covariance"],
      "but a design is for users who move a few wavelengths, whose paths add in power. Use paths.",
    );
  if (search.metric !== "error")
    refuse(document, ["search", "metric"], "but a design lowers the position error. Use error.");

  const inPlace = skins.filter(({ fixed }) => fixed);
  if (inPlace.length + design.skins > LIMITS.skins)
    refuse(
      document,
      ["design", "skins"],
      `but with the ${inPlace.length} in place the limit is ${LIMITS.skins} in all. Ask for fewer.`,
    );
  const { columns } = gridOf(site, design.sizeM);
  const most = Math.min(
    LIMITS.designedColumns,
    Math.floor(Math.sqrt(LIMITS.skinCouplings / max(stations, antennaCount)!)),
  );
  if (columns < FEWEST_COLUMNS || columns > most) {
    const [leastM, mostM] = [FEWEST_COLUMNS, most].map((count) =>
      (count * design.spacingWavelengths * model.wavelengthM).toPrecision(2),
    );
    refuse(
      document,
      ["design", "sizeM"],
      `which is ${columns} meta-atoms across. At this carrier and spacing, give ${leastM} to ${mostM} metres.`,
    );
  }
  for (const { spacingWavelengths } of [design, ...inPlace])
    checkPatchesFit(process, spacingWavelengths * model.wavelengthM, document.placeOf(["build", "cells"]));
  importanceOf(site);
  sitesOnWalls(site);
}
