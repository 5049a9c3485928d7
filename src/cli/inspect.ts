import type { DataOptions } from "../dataset/options.js";
import { loadDataset } from "../node/datasets.js";
import { wrapped } from "./terminal.js";

export async function inspect(paths: readonly string[], options: DataOptions): Promise<void> {
  console.log(wrapped((await loadDataset(paths, options)).reading));
}
