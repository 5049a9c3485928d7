// The phases that a scenario fixes for its skins, and the process that prints them.
import { asText, type BinaryFile } from "../formats/input-error.js";
import { readPhaseMap } from "../formats/phase-map.js";
import { readUnitCells } from "../formats/unit-cells.js";
import type { KeyPath } from "../formats/yaml-document.js";
import { radians, SPEED_OF_LIGHT_M_PER_S } from "../numeric/units.js";
import { directionOf, dot, normalise, scale, subtract, type Vec3 } from "../numeric/vec3.js";
import { cellsOfBits, type Process } from "../skin/build.js";
import { inFrame, type Panel } from "../skin/panel.js";
import { MIRROR, type PhaseMap, type Profile, slopeBetween } from "../skin/profile.js";
import { fanPhases, focusPhases } from "../skin/shapes.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import { carrierHz, type Position } from "./schema.js";

/** Opens the file that a key of the scenario names. */
export type KeyOpener = (key: KeyPath, path: string) => Promise<BinaryFile>;

/** For each skin, its file of phases if it has one. */
export function openPhaseFiles({ settings }: ScenarioDocument, open: KeyOpener): Promise<(BinaryFile | undefined)[]> {
  return Promise.all(
    settings.skins.map(async ({ profile }, index) =>
      typeof profile === "object" && profile.file !== undefined
        ? open(["skins", index, "profile", "file"], profile.file)
        : undefined,
    ),
  );
}

export async function loadProcess(document: ScenarioDocument, open: KeyOpener): Promise<Process> {
  const { bits, cells, lossDb } = document.settings.build;
  if (cells === undefined) return { cells: bits === undefined ? undefined : cellsOfBits(bits), lossDb };
  if (bits !== undefined)
    refuse(document, ["build", "bits"], "but build.cells already says which phases can be made. Remove one.");
  return { cells: readUnitCells(asText(await open(["build", "cells"], cells)), carrierHz(document.settings)), lossDb };
}

export function fixedProfile(
  document: ScenarioDocument,
  index: number,
  panel: Panel,
  file: BinaryFile | undefined,
  inMetres: (key: KeyPath, position: Position) => Vec3,
): Profile {
  const { profile } = document.settings.skins[index];
  const keyOf = (name: string): KeyPath => ["skins", index, "profile", name];
  if (typeof profile !== "object") return MIRROR;
  if (file) {
    const { columns, rows, phasesRad } = readPhaseMap(asText(file));
    if (columns !== panel.columns || rows !== panel.rows)
      refuse(
        document,
        keyOf("file"),
        `which has ${columns} columns and ${rows} rows, but the skin ${panel.columns} and ${panel.rows}. Set its columns and rows.`,
      );
    return { ...MIRROR, pattern: { name: profile.file!, phasesRad } };
  }
  if (profile.subPanels) {
    if (profile.subPanels.length > panel.columns)
      refuse(document, keyOf("subPanels"), `but the skin has only ${panel.columns} columns. List fewer.`);
    return { ...MIRROR, pattern: { name: "sub-panels", phasesRad: fanPhases(panel, profile.subPanels) } };
  }

  const ends = (profile.from ? (["from", "to"] as const) : []).map((end) => {
    const aim = profile[end]!;
    if ("azimuthDeg" in aim && profile.focus)
      refuse(document, keyOf(end), "but a skin can focus only between positions. Give one.");
    const offsetM =
      "azimuthDeg" in aim
        ? directionOf(radians(aim.azimuthDeg), radians(aim.elevationDeg))
        : subtract(inMetres(keyOf(end), aim), panel.positionM);
    return dot(offsetM, panel.frame.normal) > 0
      ? offsetM
      : refuse(document, keyOf(end), "which is not in front of the panel. Give it as seen from the skin.");
  });
  const slope = profile.from
    ? slopeBetween(panel, normalise(ends[0]), normalise(ends[1]))
    : { horizontal: profile.horizontal ?? 0, vertical: profile.vertical ?? 0 };
  const perMetre = carrierHz(document.settings) / SPEED_OF_LIGHT_M_PER_S;
  const parts: [string, PhaseMap][] = [];
  if (profile.spread) parts.push(["spread", fanPhases(panel, [{ ...MIRROR, spread: profile.spread }])]);
  if (profile.focus)
    parts.push([
      "focus",
      focusPhases(
        panel,
        ends.map((offsetM) => scale(inFrame(panel.frame, offsetM), perMetre)),
      ),
    ]);
  if (parts.length === 0) return slope;
  const phasesRad = parts.map(([, own]) => own).reduce((sum, own) => sum.map((phaseRad, atom) => phaseRad + own[atom]));
  return { ...slope, pattern: { name: parts.map(([name]) => name).join(" and "), phasesRad } };
}
