import regular from "@fontsource/arimo/files/arimo-latin-400-normal.woff2?url";
import bold from "@fontsource/arimo/files/arimo-latin-700-normal.woff2?url";
import wasm from "@resvg/resvg-wasm/index_bg.wasm?url";
import { drawTasksWith } from "../../report/draw.js";

async function bytesAt(url: string): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}

export const drawTasks = drawTasksWith(bytesAt(wasm), [regular, bold].map(bytesAt));
