// Compiles kernels/ and embeds the result in a typed module, so that it loads with no fetch and no bundler plugin.
import { writeFileSync } from "node:fs";

export async function buildKernels(outPath: string): Promise<void> {
  const asc = await import("assemblyscript/asc");
  const outputs = new Map<string, Uint8Array | string>();
  const flags = "-O3 --noAssert --runtime stub --enable simd --use abort= --disableWarning 112 --bindings raw".split(
    " ",
  );
  const { error } = await asc.main(["kernels/index.ts", "--outFile", "kernels.wasm", ...flags], {
    stderr: process.stderr,
    writeFile: (name, contents) => void outputs.set(name, contents),
  });
  if (error) throw error;

  const signatures = String(outputs.get("kernels.d.ts")).matchAll(/export function (.*)/g);
  const source = `// Written by scripts/build-kernels.ts.
export interface Kernels {
  readonly memory: { readonly buffer: ArrayBuffer };
${Array.from(signatures, ([, signature]) => `  ${signature}`).join("\n")}
}
export const KERNELS_BASE64: string = "${Buffer.from(outputs.get("kernels.wasm")!).toString("base64")}";
`;
  writeFileSync(outPath, source);
}
