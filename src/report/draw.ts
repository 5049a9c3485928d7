// Figures as SVG and PNG. This is slow to load, so only the threads that draw import it.
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { type DrawnFigure, type Figure, FONT_FAMILY } from "./figure.js";
import { renderSvg } from "./svg.js";

/** Pixels for each SVG unit: over 300 dots an inch, at the width of a journal's column or page. */
const PNG_ZOOM = 2.25;

export type DrawTasks = { readonly draw: (figure: Figure) => Promise<DrawnFigure> };

/** From resvg's WebAssembly and the fonts, however the platform reads them. */
export function drawTasksWith(
  wasm: Promise<Uint8Array<ArrayBuffer>>,
  fonts: readonly Promise<Uint8Array>[],
): DrawTasks {
  const ready = Promise.all([initWasm(wasm), ...fonts]);
  return {
    async draw({ spec, ...figure }) {
      const [, ...fontBuffers] = await ready;
      const svg = await renderSvg(spec);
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
}
