// A panel's copper and outline as DXF and Gerber X2.
import { Colors, DxfWriter, LWPolylineFlags, point2d, Units } from "@tarikjabiri/dxf";
import { group } from "d3-array";
import { rounded } from "./csv.js";

/** A rectangle by its centre. */
interface Patch {
  readonly xMm: number;
  readonly yMm: number;
  readonly widthMm: number;
  readonly heightMm: number;
}

/** As seen from the front, with x to the right and y up from the lower left corner. */
export interface Artwork {
  readonly widthMm: number;
  readonly heightMm: number;
  readonly patches: readonly Patch[];
}

type Corner = readonly [xMm: number, yMm: number];

const DECIMALS = 6;

function cornersBetween(left: number, bottom: number, right: number, top: number): Corner[] {
  // prettier-ignore
  return [[left, bottom], [right, bottom], [right, top], [left, top]];
}

/** Closed polylines rather than blocks, which not every etching or milling program expands. */
export function writeDxf({ widthMm, heightMm, patches }: Artwork): string {
  const dxf = new DxfWriter();
  dxf.setUnits(Units.Millimeters);
  dxf.addLayer("OUTLINE", Colors.White);
  dxf.addLayer("COPPER", Colors.Red);
  const draw = (layerName: string, corners: readonly Corner[]): void => {
    const vertices = corners.map(([x, y]) => ({ point: point2d(rounded(x, DECIMALS), rounded(y, DECIMALS)) }));
    dxf.addLWPolyline(vertices, { layerName, flags: LWPolylineFlags.Closed });
  };
  draw("OUTLINE", cornersBetween(0, 0, widthMm, heightMm));
  for (const patch of patches) {
    const [dx, dy] = [patch.widthMm / 2, patch.heightMm / 2];
    draw("COPPER", cornersBetween(patch.xMm - dx, patch.yMm - dy, patch.xMm + dx, patch.yMm + dy));
  }
  return dxf.stringify();
}

/** Each patch is one flash of a rectangular aperture. */
export function writeCopperGerber({ patches }: Artwork): string {
  const sizeOf = ({ widthMm, heightMm }: Patch): string => `${widthMm.toFixed(DECIMALS)}X${heightMm.toFixed(DECIMALS)}`;
  const bySize = [...group(patches, sizeOf)];
  return gerberFile("Copper,L1,Top", [
    "%TA.AperFunction,EtchedComponent*%",
    ...bySize.map(([size], index) => `%AD${apertureName(index)}R,${size}*%`),
    ...bySize.flatMap(([, own], index) => [
      `${apertureName(index)}*`,
      ...own.map(({ xMm, yMm }) => `${coordinates([xMm, yMm])}D03*`),
    ]),
  ]);
}

export function writeOutlineGerber({ widthMm, heightMm }: Artwork): string {
  const corners = cornersBetween(0, 0, widthMm, heightMm);
  return gerberFile("Profile,NP", ["%TA.AperFunction,Profile*%", ...strokes(0.1, [...corners, corners[0]])]);
}

/** An arrow in ink on the back, since nothing in the copper says which way is up. */
export function writeArrowGerber({ widthMm, heightMm }: Artwork): string {
  const stepMm = Math.min(widthMm, heightMm, 150) / 10;
  const at = (right: number, up: number): Corner => [widthMm / 2 + right * stepMm, heightMm / 2 + up * stepMm];
  return gerberFile("Legend,Bot", strokes(stepMm / 5, [at(0, -2), at(0, 2)], [at(-1, 1), at(0, 2), at(1, 1)]));
}

function gerberFile(fileFunction: string, commands: readonly string[]): string {
  const opening = [
    "G04 Made with skinchart. Seen from the front, with y up*",
    `%TF.FileFunction,${fileFunction}*%`,
    "%TF.FilePolarity,Positive*%",
    "%TF.SameCoordinates,Panel*%", // The name is optional, but gerbonara needs one.
    `%FSLAX4${DECIMALS}Y4${DECIMALS}*%`,
    "%MOMM*%",
    "%LPD*%",
  ];
  return [...opening, ...commands, "M02*", ""].join("\n");
}

/** Numbers below 10 are reserved. */
function apertureName(index: number): string {
  return `D${10 + index}`;
}

function coordinates([xMm, yMm]: Corner): string {
  return `X${Math.round(xMm * 10 ** DECIMALS)}Y${Math.round(yMm * 10 ** DECIMALS)}`;
}

function strokes(widthMm: number, ...lines: readonly Corner[][]): string[] {
  const moves = lines.flatMap((line) => line.map((corner, i) => `${coordinates(corner)}${i === 0 ? "D02" : "D01"}*`));
  return [`%AD${apertureName(0)}C,${widthMm.toFixed(DECIMALS)}*%`, `${apertureName(0)}*`, "G01*", ...moves];
}
