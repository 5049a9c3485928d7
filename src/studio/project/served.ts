// The scenario that `skinchart studio` was started with. A static site has none.
import type { ServedProject } from "../../node/studio-server.js";
import type { Project } from "./project.js";

export async function servedListing(): Promise<ServedProject | null> {
  return (await fetch("project.json")).json() as Promise<ServedProject | null>;
}

export async function fetchProject({ id, name, text, paths }: ServedProject): Promise<Project> {
  const files = await Promise.all(
    paths.map(async (path, i) => [path, await (await fetch(`files/${i}`)).blob()] as const),
  );
  return { name, text, files: new Map(files), filesId: id };
}
