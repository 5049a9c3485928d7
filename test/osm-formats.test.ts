import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildCity } from "../src/scene/city.js";
import { extrude } from "../src/scene/extrude.js";
import { localFrame } from "../src/scene/geography.js";
import { ituMaterial } from "../src/scene/materials.js";
import { areaOfRegions } from "../src/scene/polygons.js";
import { areaVector } from "../src/scene/scene.js";
import {
  ANSWERS,
  geometryOf,
  jsonOf,
  message,
  NODES,
  pbfOf,
  rawBlob,
  RELATION,
  wayOf,
  WAYS,
  xmlOf,
} from "./support/osm-samples.js";
import { bytesOf, readScene } from "./support/scene-files.js";

const material = { ...ituMaterial("concrete", 30e9, 0.2)!, scatteringCoefficient: 0.4 };

async function cityOf(content, settings = {}) {
  const scene = await readScene("map", content);
  if (scene.kind !== "map") throw new Error("read as a mesh");
  return buildCity(scene.map, { levelHeightM: 3, defaultHeightM: 12, material, frequencyHz: 30e9, ...settings });
}

describe("one map", () => {
  test("has its block, its yard and its house", async () => {
    const { buildings, summary } = await cityOf(xmlOf(ANSWERS["out body"]));
    expect(buildings.map(({ name, rings, heightM }) => [name, rings.length, heightM])).toEqual([
      ["relation 7", 2, 9],
      ["Café", 1, 6],
    ]);
    expect(summary).toMatchObject({ buildings: 2, parts: 0, origin: { latitude: -34, longitude: -58 } });
  });

  test.each([
    ...Object.entries(ANSWERS).flatMap(([query, elements]) => [
      [`JSON of ${query}`, jsonOf(elements)],
      [`XML of ${query}`, xmlOf(elements)],
    ]),
    ["dense PBF", pbfOf()],
    ["plain, raw PBF", pbfOf({ dense: false, pack: rawBlob })],
  ])("is the same as %s", async (_, content) => {
    expect(await cityOf(content)).toEqual(await cityOf(xmlOf(ANSWERS["out body"])));
  });

  test("is built once where a relation repeats its outer way", async () => {
    const twin = { ...RELATION, members: [{ type: "way", ref: WAYS[3].id, role: "outer" }] };
    const { buildings, summary } = await cityOf(jsonOf([...NODES, WAYS[3], twin]));
    expect([buildings.length, summary.buildings, summary.dropped]).toEqual([1, 2, { "mapped twice": 1 }]);
  });

  test("counts the outlines that a query clipped or gave no corners", async () => {
    const clipped = { ...WAYS[3], id: 1, geometry: [null, ...geometryOf(WAYS[3]).slice(1)] };
    const bare = { type: "way", id: 2, tags: { "building:part": "yes" } };
    expect((await cityOf(jsonOf([...ANSWERS["out geom"], clipped, bare]))).summary.dropped).toEqual({
      "nodes or ways missing from the file": 1,
      "nodes or ways missing from the file (part)": 1,
    });
  });

  const remark = "runtime error: Query timed out";
  test.each([
    [jsonOf(ANSWERS["out body"], { remark }), /^map:\d+: Overpass stopped early .*timed out/],
    [xmlOf(ANSWERS["out body"], `<remark> ${remark} </remark>`), /^map:17: Overpass stopped early/],
    [jsonOf([{ ...NODES[0], lat: 91 }]), /^map:10: the map has {"lat":91,"lon":-58} where a position/],
    [pbfOf().slice(0, -3), /cut off/],
    [pbfOf().with(-1, 0), /block at byte \d+ is damaged \(its checksum/],
    [pbfOf({ feature: "HistoricalInformation" }), /needs the feature "HistoricalInformation"/],
    [pbfOf({ pack: (content) => message([7, "Bytes", content]) }), /compressed with zstd/],
    [pbfOf({ pack: () => message([2, "Varint", 2 ** 31], [3, "Bytes", bytesOf("x")]) }), /limit is 33554432/],
    [pbfOf().with(1, 9), /limit is 65536/],
    ["PK archive", /^map:1: the file starts with "PK archive". Give a map as/],
  ])("refusal %#", (content, fault) => expect(cityOf(content)).rejects.toThrow(fault));
});

/** Each strip is its tags, then its west and east ends; all reach from y = 0 to 10 unless a north is given. */
function stripsOf(...strips) {
  const features = strips.map(([properties, west = 0, east = 10, north = 10]) => ({
    type: "Feature",
    properties,
    // prettier-ignore
    geometry: { type: "Polygon", coordinates: [[[west, 0], [east, 0], [east, north], [west, north]]] },
  }));
  return JSON.stringify({ type: "FeatureCollection", features });
}
const prismsOf = ({ buildings }) =>
  buildings.map(({ baseM, heightM, rings }) => `${baseM}–${heightM} m on ${areaOfRegions([rings]).toFixed(1)} m²`);

describe("a building", () => {
  test.each([
    [{ height: 9, min_height: "4 m", "building:min_level": 1 }, 4, 9],
    [{ "building:levels": 5, "building:min_level": 2 }, 6, 15],
    [{ "building:levels": 5, "building:min_level": -2, min_height: "0.0" }, 0, 15],
    [{ min_height: 20 }, 20, 23],
    [{ "building:levels": 4, "roof:levels": 1 }, 0, 13.5],
    [{ "building:levels": 4, "roof:levels": 1, "roof:height": 4 }, 0, 14],
    [{ "building:levels": 4, "roof:levels": 1, "roof:shape": "flat" }, 0, 15],
    [{ height: 10, "roof:height": 4 }, 0, 10],
    [{ building: "roof" }, 3.7, 4],
    [{ building: "roof", height: 8 }, 7.7, 8],
    [{ building: "roof", height: 18, min_height: 16 }, 16, 18],
  ])("tagged %j reaches from %d to %d m", async (tags, baseM, heightM) => {
    expect((await cityOf(stripsOf([tags]))).buildings).toMatchObject([{ baseM, heightM }]);
  });

  test("that ends below its base is refused in GeoJSON, and counted in OpenStreetMap", async () => {
    const tags = { building: "yes", height: "3", min_height: "5" };
    await expect(cityOf(stripsOf([tags]))).rejects.toThrow("starts at 5 m and ends at 3 m");
    const { summary } = await cityOf(jsonOf([...NODES, { ...WAYS[3], tags }]));
    expect(summary.dropped).toEqual({ "base not below the top": 1 });
  });

  test("that is raised has an underside that faces down", async () => {
    const [building] = (await cityOf(stripsOf([{ height: 9, min_height: 4 }]))).buildings;
    const pieces = extrude(building).flatMap((face) => face.pieces);
    expect(new Set(pieces.flat().map(([, , z]) => z))).toEqual(new Set([4, 9]));
    const underside = pieces.filter((piece) => piece.every(([, , z]) => z === 4));
    expect(underside.map((piece) => areaVector(piece)[2] / 2)).toEqual([-50, -50]);
  });

  test("takes a custom material before an ITU one, which scatters like the default", async () => {
    const own = { ...material, name: "own" };
    const map = stripsOf([{ material: "Brick" }], [{ material: "Clay" }], [{ material: "glass" }]);
    const { buildings } = await cityOf(map, {
      customMaterials: new Map([
        ["brick", own],
        ["clay", own],
      ]),
    });
    expect(buildings.map((building) => building.material)).toMatchObject([
      own,
      own,
      { name: "glass", scatteringCoefficient: 0.4 },
    ]);
  });
});

describe("parts", () => {
  const hall = [{ building: "yes", height: 10, material: "brick" }, 0, 30];
  const part = (tags, ...ends) => [{ "building:part": "yes", ...tags }, ...ends];

  test("replace what they cover, and take what they lack from their building", async () => {
    const city = await cityOf(stripsOf(part({ height: 40 }, 0, 10), hall, part({ min_height: 4 }, 10, 15)));
    expect(prismsOf(city)).toEqual(["0–10 m on 150.0 m²", "0–40 m on 100.0 m²", "4–10 m on 50.0 m²"]);
    expect(city.buildings.map((building) => building.material.name)).toEqual(["brick", "brick", "brick"]);
    expect(city.summary).toMatchObject({ buildings: 1, parts: 2, heightsGuessed: 0 });
  });

  test.each([
    ["leave no sliver", part({ height: 5 }, 0.1, 30, 9.9), ["0–5 m on 296.0 m²"]],
    ["leave no thin tail", part({ height: 5 }, 0, 20, 9.9), ["0–10 m on 100.0 m²", "0–5 m on 198.0 m²"]],
    ["on the roof cut no shaft", part({ min_height: 10, height: 15 }), ["0–10 m on 300.0 m²", "10–15 m on 100.0 m²"]],
    ["outside any building stand alone", part({}, 40, 50), ["0–10 m on 300.0 m²", "0–12 m on 100.0 m²"]],
    [
      "may be tagged as buildings too",
      part({ building: "yes", height: 5 }),
      ["0–10 m on 200.0 m²", "0–5 m on 100.0 m²"],
    ],
  ])("%s", async (_, own, prisms) => expect(prismsOf(await cityOf(stripsOf(hall, own)))).toEqual(prisms));

  test("may be multipolygons", async () => {
    const outline = wayOf(9, [0, 1, 2, 3, 0], { building: "yes", height: "4" });
    const ring = { ...RELATION, tags: { type: "multipolygon", "building:part": "yes", height: "9" } };
    const { buildings } = await cityOf(jsonOf([...NODES, ...WAYS.slice(0, 3), outline, ring]));
    expect(buildings.map(({ rings, heightM }) => [rings.length, heightM])).toEqual([
      [1, 4],
      [2, 9],
    ]);
  });
});

test("local metres turn back into degrees", () => {
  const { toMetres, toLonLat } = localFrame({ latitude: 60, longitude: 25 });
  expect(toLonLat(toMetres([25.01, 59.99]))).toEqual([expect.closeTo(25.01, 9), expect.closeTo(59.99, 9)]);
});

// Public maps that are not part of the repository. The counts are what osmium assembles.
test.skipIf(!existsSync("../shared/data/osm")).each([
  ["berlin-mitte.osm", 530],
  ["austin-capitol.osm", 312],
  ["helsinki-centre.osm.pbf", 446],
])("%s has %i buildings, if the map is there", async (name, count) => {
  expect((await cityOf(readFileSync(`../shared/data/osm/${name}`))).summary.buildings).toBe(count);
});
