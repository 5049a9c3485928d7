// Scene files in memory.
import { readSceneFile } from "../../src/formats/scene-file.js";

export const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);

export function readScene(name, content, beside = {}, up?) {
  const open = async (path) => {
    if (!Object.hasOwn(beside, path)) throw new Error("no such file");
    return { name: path, bytes: bytesOf(beside[path]) };
  };
  return readSceneFile({ name, bytes: bytesOf(content) }, open, up);
}

export async function meshesOf(...file: Parameters<typeof readScene>) {
  const scene = await readScene(...file);
  if (scene.kind !== "mesh") throw new Error("read as a map");
  for (const { vertices, triangles } of scene.meshes) {
    if (!vertices.every(Number.isFinite) || triangles.some((corner) => 3 * corner >= vertices.length))
      throw new Error("unsound mesh");
  }
  return scene.meshes;
}
