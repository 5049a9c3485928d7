// The planner's part of a design's report, in words and tables.
import type { DesignResults } from "../study/design-results.js";
import { winnerOf } from "../study/results.js";
import type { DrawnFigure } from "./figure.js";
import { type Html, markup } from "./html.js";
import { figureHtml, paragraphs, tableHtml } from "./page-parts.js";
import type { Table } from "./tables.js";
import { centimetres, counted, fixed, metres, objectiveName, percent } from "./words.js";

/** What was chosen, and whether it meets the target. */
export function designNotes(results: DesignResults): string[] {
  const { design, scenario, objective, configurations } = results;
  const { skins, sizeM, areaM2 } = design.ladder.find(({ chosen }) => chosen)!;
  const { targetM } = scenario.design;
  const { spread, objective: plainM } = winnerOf(results)!;
  const errorM = design.weighted?.designedM ?? plainM;
  const inPlace = design.inPlace.filter(Boolean).length;
  const existing = configurations.find(({ name }) => name === "existing");
  const largest = design.ladder.at(-1)!.chosen;
  const target = `the target of ${metres(targetM ?? 0)} m for the ${design.weighted ? "weighted " : ""}${objectiveName(objective)}`;
  const notes = [
    `The design is ${counted(skins, inPlace > 0 ? "new skin" : "skin")} of ${centimetres(sizeM)}, ${fixed(areaM2, 3)} m² in all.`,
    existing && `The ${counted(inPlace, "skin")} already in place would give ${metres(existing.objective)} m alone.`,
    targetM !== undefined &&
      ((design.weighted?.noneM ?? (existing ?? configurations[0]).objective) <= targetM
        ? `No ${existing ? "new " : ""}skin is needed to meet ${target}.`
        : errorM <= targetM
          ? `It is the smallest tried that meets ${target}${errorM + spread.objective.interval95[1] - plainM > targetM ? ", though by less than the draws' spread" : ""}.`
          : largest
            ? `It misses ${target}. Allow more or larger skins, or add a station.`
            : `It met ${target} on the draws that chose it, but misses it on the fresh ones. Ask for a little less error.`),
    design.weighted &&
      `Under the weights, it takes the ${objectiveName(objective)} from ${metres(design.weighted.noneM)} m with no skin to ${metres(errorM)} m.`,
    scenario.users.file !== undefined &&
      "The search knew the listed points, though not these draws, so places far from them may gain less.",
    design.timedOut && "The time budget cut the search short, so another run may find another design.",
  ];
  return notes.filter((note) => typeof note === "string");
}

function ladderTable({ design }: DesignResults): Table {
  return {
    header: ["Skins", "Area (m²)", "Error (m)", "Gain (m)", ""],
    rows: design.ladder.map(({ skins, sizeM, areaM2, objective, gain, chosen }) => [
      `${skins} × ${centimetres(sizeM)}`,
      fixed(areaM2, 3),
      `${metres(objective.mean)} ± ${fixed(objective.standardDeviation, 1)}`,
      gain.verdict === "better" ? metres(gain.mean) : "none certain",
      chosen ? "chosen" : "",
    ]),
    textColumns: 1,
  };
}

function setbackTable(results: DesignResults): Table {
  const helps = results.design.ladder.find(({ chosen }) => chosen)!.gain.verdict === "better";
  return {
    header: ["Built", "Error (m)", ...(helps ? ["Gain kept"] : [])],
    rows: results.design.setbacks.map(({ name, objective, keptShare }) => [
      name,
      `${metres(objective.mean)} ± ${fixed(objective.standardDeviation, 1)}`,
      ...(helps ? [Number.isFinite(keptShare) ? percent(Math.max(0, keptShare)) : ""] : []),
    ]),
    textColumns: 1,
  };
}

function buildText({ scenario: { build } }: DesignResults): string {
  const phases = build.cells
    ? `the unit cells of ${build.cells}`
    : build.bits
      ? `${build.bits}-bit phases`
      : "any phase";
  const mounting =
    build.angleErrorDeg + build.positionErrorM > 0
      ? `mounting to ±${build.angleErrorDeg}° and ±${centimetres(build.positionErrorM)}`
      : "exact mounting";
  return `The design is made for, and scored with, ${phases}, ${build.lossDb} dB of ${build.cells ? "further " : ""}loss and ${mounting}.`;
}

export function designSections(results: DesignResults, figures: readonly DrawnFigure[]): Html {
  const { design, objective } = results;
  const { sites, runs, extraStationM } = design;
  const coverage: Table = {
    header: ["Heard at or above", "No skin", "Designed"],
    rows: design.coverage.map(({ snrDb, none, designed }) => [
      `${fixed(snrDb, 0)} dB per antenna`,
      percent(none),
      percent(designed),
    ]),
    textColumns: 1,
  };
  const areas: Table = {
    header: ["Area", "Weight", "No skin (m)", "Designed (m)"],
    rows: design.areas.map(({ area, weight, noneM, designedM }) => [
      area.join(", "),
      String(weight),
      ...[noneM, designedM].map((errorM) => (errorM === undefined ? "" : metres(errorM))),
    ]),
    textColumns: 1,
  };
  return markup`<p class="note">Specular and random are the designed panels with flat and with random phases. The codebook is the best set of
linear ramps at ${design.codebookAtOwnSites ? `the places of the scenario's own skins, on panels of ${centimetres(results.scenario.design.sizeM)}` : "the designed sites"}. The reconfigurable surface focuses each panel on each user without loss, which
takes knowing where the user is.${extraStationM && ` The further station is a copy of the first at [${extraStationM.join(", ")}], with no skin.`}</p>

<h2>How many, and how large</h2>
${paragraphs([designNotes(results).join(" ")])}
<div class="pair">${figureHtml(figures, "ladder")}${tableHtml(ladderTable(results))}</div>
${design.areas.length > 0 ? markup`${paragraphs([`The ${objectiveName(objective)} in the areas that were given a weight. All other figures count every point alike.`])}${tableHtml(areas)}` : ""}

<h2>If it is built less well</h2>
${paragraphs([`${buildText(results)} Each row keeps its patterns and changes one thing. To make the design survive that, set it under build and design again.`])}
${tableHtml(setbackTable(results))}
<p class="note">The ${objectiveName(objective)}, from a quicker chart on fewer draws: compare with the first row. Rows that differ by less than their spread are alike, even where one keeps over 100 %.</p>

<h2>Reach and signal</h2>
${paragraphs([
  `Of ${counted(sites.onWalls, "place")} on the walls where a panel fits, a station reaches ${sites.fed.toLocaleString("en")}. ${sites.screened} of those, spread evenly, were screened, and ${sites.traced} searched in ${counted(runs.length, "run")}. ${
    design.unreachableShare > 0
      ? `None of those screened can make ${percent(design.unreachableShare)} of the users heard.`
      : "Each hard place can be reached from one of them."
  }`,
])}
<div class="pair">${figureHtml(figures, "reach")}${tableHtml(coverage)}</div>`;
}
