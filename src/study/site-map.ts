import type { FootprintMap } from "../formats/footprints.js";
import { readGeoJson } from "../formats/geojson.js";
import { InputError, quote, type TextFile } from "../formats/input-error.js";
import { assembleBuildings } from "../formats/osm-buildings.js";
import { readOsmXml } from "../formats/osm-xml.js";
import { buildCity, type City } from "../scene/city.js";
import { describeOutOfBand, ituMaterial, type Material, type MaterialName } from "../scene/materials.js";
import { refuse, type ScenarioDocument } from "./scenario.js";
import type { TextOpener } from "./site.js";

export function materialAt(document: ScenarioDocument, key: "ground" | "material", name: MaterialName): Material {
  const { radio, scene } = document.settings;
  const frequencyHz = radio.frequencyGHz * 1e9;
  return (
    ituMaterial(name, frequencyHz, scene.thicknessM) ??
    refuse(document, ["scene", key], `but ${describeOutOfBand(name, frequencyHz)}`)
  );
}

export async function loadCity(document: ScenarioDocument, openText: TextOpener): Promise<City> {
  const { scene, radio } = document.settings;
  const material = materialAt(document, "material", scene.material);
  const map = readMap(await openText(["scene", "file"], scene.file));
  return buildCity(map, { ...scene, material, frequencyHz: radio.frequencyGHz * 1e9 });
}

function readMap(file: TextFile): FootprintMap {
  const start = file.text.trimStart().slice(0, 40);
  if (start.startsWith("{")) return readGeoJson(file);
  if (start.startsWith("<")) return assembleBuildings(readOsmXml(file));
  const found = start === "" ? "the file is empty." : `the file starts with ${quote(start)}.`;
  throw new InputError(
    { file: file.name, line: 1 },
    `${found} Give a map as GeoJSON or OpenStreetMap XML, saved as UTF-8.`,
  );
}
