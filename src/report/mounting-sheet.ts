// One printable page for whoever puts a skin up.
import { guessedHeightBehindM } from "../scene/surroundings.js";
import type { Site } from "../study/site.js";
import { carrierHz } from "../study/schema.js";
import type { DrawnFigure } from "./figure.js";
import { Html, markup } from "./html.js";
import type { Mounting } from "./mounting.js";
import { figureHtml } from "./page-parts.js";
import { fixed } from "./words.js";

const SHEET_STYLE = `
@page { margin: 14mm; }
body { max-width: 182mm; margin: 8mm auto; background: #fff; color: #1c1f23; font: 10.5pt/1.4 system-ui, Arial, sans-serif; }
h1 { font-size: 18pt; margin: 0 0 3mm; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 1.5mm 5mm 1.5mm 0; text-align: left; vertical-align: top; border-bottom: 1px solid #ccc; }
th { white-space: nowrap; }
.pair { display: grid; grid-template-columns: 5fr 6fr; gap: 5mm; margin: 6mm 0; }
figure { margin: 0; }
img { display: block; width: 100%; max-height: 90mm; object-fit: contain; }
figcaption, footer { color: #5a626b; font-size: 9pt; }
@media print { body { margin: 0 auto; } }
`;

const COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

const length = (valueM: number): string => `${fixed(valueM, 2)} m`;

function wallText({ wall }: Mounting): string {
  if (!wall) return "None is near: the panel needs a mast or a frame.";
  const { fromEndM, nearestEnd, lengthM, gapM, turnDeg } = wall;
  const turn = `Turn its face ${fixed(Math.abs(turnDeg), 1)}° to your ${turnDeg > 0 ? "right" : "left"}.`;
  return [
    `As you face the wall, the centre is ${length(fromEndM)} from its ${nearestEnd} end. The wall is ${length(lengthM)} long.`,
    `The panel's centre stands ${fixed(100 * gapM, 0)} cm off it.`,
    Math.abs(turnDeg) < 0.05 ? "Keep the two parallel." : turn,
  ].join(" ");
}

function rowsOf(site: Site, mounting: Mounting, hasArtwork: boolean): [string, string | undefined][] {
  const { number, panel, onGlobe, hasGround, centreHeightM, lowerEdgeHeightM, bearingDeg, azimuthDeg } = mounting;
  const [x, y, z] = panel.positionM.map(length);
  const [widthMm, heightMm, pitchMm] = [mounting.widthM, mounting.heightM, mounting.pitchM].map((own) => 1000 * own);
  const datum = hasGround ? "the ground" : "z = 0, since the scene has no ground here";
  const north = onGlobe ? "true north" : "north, which is the scene's +y";
  const guessedM = guessedHeightBehindM(site.surroundings, panel.positionM, panel.frame.normal);
  const mark = hasArtwork
    ? `The arrow on its back (skin-${number}-arrow.gbr) points up, as does +y in the DXF and Gerber files.`
    : "Mark the top edge when the panel is made.";
  return [
    ["Centre", `x = ${x}, y = ${y}, z = ${z} in the scene`],
    [
      "On the globe",
      onGlobe && `Latitude ${onGlobe.latitude.toFixed(7)}°, longitude ${onGlobe.longitude.toFixed(7)}° (WGS 84)`,
    ],
    ["Wall", wallText(mounting)],
    ["Height", `Centre ${length(centreHeightM)} and lower edge ${length(lowerEdgeHeightM)} above ${datum}`],
    [
      "Check first",
      guessedM === undefined
        ? undefined
        : `The map gives no height for this building. The design assumes ${length(guessedM)}.`,
    ],
    [
      "Facing",
      `Bearing ${fixed(bearingDeg, 1)}° (${COMPASS[Math.round(bearingDeg / 45) % 8]}), clockwise from ${north}. ` +
        `In the scenario this is azimuthDeg ${fixed(azimuthDeg, 1)}, from +x towards +y.`,
    ],
    [
      "Size",
      `${fixed(widthMm, 1)} mm wide and ${fixed(heightMm, 1)} mm high: ${panel.columns} columns and ${panel.rows} rows, ` +
        `${fixed(pitchMm, 3)} mm apart, for ${carrierHz(site.document.settings) / 1e9} GHz`,
    ],
    [
      "Which way up",
      `Plumb, with the top edge level and the pattern outwards. The first row of skin-${number}-phases.csv is the top. ${mark}`,
    ],
  ];
}

export function mountingSheet(
  site: Site,
  mounting: Mounting,
  hasArtwork: boolean,
  figures: readonly DrawnFigure[],
): string {
  const { number } = mounting;
  const rows = rowsOf(site, mounting, hasArtwork).map(
    ([name, text]) => text && markup`<tr><th>${name}</th><td>${text}</td></tr>\n`,
  );
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Mounting skin ${String(number)}</title>
<style>${new Html(SHEET_STYLE)}</style>
</head>
<body>
<h1>Mounting skin ${String(number)}</h1>
<table>${rows}</table>
<div class="pair">${figureHtml(figures, `skin-${number}-plan`)}${figureHtml(figures, `skin-${number}-phases`)}</div>
<footer>Distances come from the scene's model, so check them on site. Made with skinchart. ${site.surroundings.summary.attribution}</footer>
</body>
</html>
`.markup;
}
