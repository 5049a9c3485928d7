// Figures as SVG and PNG. This is a task set: it is slow to load, so only the threads that draw import it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { type DrawnFigure, type Figure, FONT_FAMILY } from "../report/figure.js";
import { renderSvg } from "../report/svg.js";

/** Pixels for each SVG unit: over 300 dots an inch, at the width of a journal's column or page. */
const PNG_ZOOM = 2.25;

function packageFile(path: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(readFileSync(createRequire(import.meta.url).resolve(path)));
}

const ready = initWasm(packageFile("@resvg/resvg-wasm/index_bg.wasm"));
const fontBuffers = [400, 700].map((weight) =>
  packageFile(`@fontsource/arimo/files/arimo-latin-${weight}-normal.woff2`),
);

export const drawTasks = {
  async draw({ spec, ...figure }: Figure): Promise<DrawnFigure> {
    const svg = await renderSvg(spec);
    await ready;
    const renderer = new Resvg(svg, {
      fitTo: { mode: "zoom", value: PNG_ZOOM },
      imageRendering: 1, // An embedded picture keeps its pixels sharp.
      font: { fontBuffers, defaultFontFamily: FONT_FAMILY },
    });
    const image = renderer.render();
    const png = image.asPng();
    image.free();
    renderer.free();
    return { ...figure, svg, png };
  },
};
