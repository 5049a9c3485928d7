import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { drawTasksWith } from "../report/draw.js";

function packageFile(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return readFile(createRequire(import.meta.url).resolve(path));
}

export const drawTasks = drawTasksWith(
  packageFile("@resvg/resvg-wasm/index_bg.wasm"),
  [400, 700].map((weight) => packageFile(`@fontsource/arimo/files/arimo-latin-${weight}-normal.woff2`)),
);
