import react from "@vitejs/plugin-react";
import { build } from "vite";

/** A static site that works under any path. */
export async function buildStudio(): Promise<void> {
  await build({
    configFile: false,
    root: "src/studio",
    base: "./",
    logLevel: "error",
    plugins: [react()],
    worker: { format: "es" },
    build: {
      outDir: "../../dist/studio",
      emptyOutDir: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 6000,
      license: { fileName: "licences.md" },
    },
  });
}
