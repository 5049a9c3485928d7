// The one way in for a scene: picks the reader by the file's content and name.
import type { FootprintMap } from "./footprints.js";
import { readGeoJson } from "./geojson.js";
import { asText, type BinaryFile, InputError, quote } from "./input-error.js";
import type { Mesh } from "./mesh.js";
import { assembleBuildings } from "./osm-buildings.js";
import { readOsmXml } from "./osm-xml.js";

export type SceneFile = { kind: "map"; map: FootprintMap } | { kind: "mesh"; meshes: Mesh[] };

/** `open` reads a file relative to this one's folder. */
export async function readSceneFile(
  file: BinaryFile,
  _open: (relativePath: string) => Promise<BinaryFile>,
  _up?: "y" | "z",
): Promise<SceneFile> {
  const text = asText(file);
  const start = text.text.trimStart().slice(0, 40);
  if (start.startsWith("{")) return { kind: "map", map: readGeoJson(text) };
  if (start.startsWith("<")) return { kind: "map", map: assembleBuildings(readOsmXml(text)) };
  const found = start === "" ? "the file is empty." : `the file starts with ${quote(start)}.`;
  throw new InputError(
    { file: file.name, line: 1 },
    `${found} Give a map as GeoJSON or OpenStreetMap XML, saved as UTF-8.`,
  );
}
