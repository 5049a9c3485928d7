// Values in another unit or order than the scenario takes them in.
import { expect, test } from "vitest";
import { extrude } from "../src/scene/extrude.js";
import { ituMaterial } from "../src/scene/materials.js";
import { feature, mapOf, rectangle, siteOf } from "./support/project.js";

const scenario = ({ scene = "file: map.geojson", position = "[-5, 9, 8]", users = "file: p.csv" }) =>
  `scene: { ${scene} }\nstations: [{ position: ${position} }]\nusers: { ${users} }`;
const house = (scale, height) => mapOf(feature({ height }, rectangle(0, 0, 12 * scale, 9 * scale)));
const wall = (scale) => `v 0 0 0\nv ${12 * scale} 0 0\nv 0 0 ${8 * scale}\nf 1 2 3`;
const BERLIN = { "map.geojson": mapOf(feature({}, rectangle(13.4, 52.5, 13.4001, 52.5001))) };
const outcomeOf = (settings, files) =>
  siteOf(scenario(settings), { "map.geojson": house(1, 8), "p.csv": "x,y\n-9,-9", ...files }).then(
    () => "accepted",
    String,
  );

test.each([
  [{ position: "{ latitude: 13.4, longitude: 52.5, heightM: 20 }" }, BERLIN, "s.yaml:2: .* seem to be swapped"],
  [{ position: "[52.5001, 13.4002, 20]" }, BERLIN, "s.yaml:2: .* seems to be in degrees"],
  [{ users: "area: [13.3995, 52.4995, 13.4005, 52.5005]" }, BERLIN, "s.yaml:3: .* seems to be in degrees"],
  [{}, { ...BERLIN, "p.csv": "lat,lon\n13.4003,52.5" }, "p.csv:2: .* seem to be swapped"],
  [{}, { ...BERLIN, "p.csv": "X,Y\n13.4003,52.5" }, "p.csv:2: .* seems to be in degrees"],
  [{ scene: "file: map.geojson, origin: { latitude: 13.4, longitude: 52.5 }" }, BERLIN, "the other way round"],
  [{}, { "p.csv": "x,y,z\n1500,300,150\n1600,900,150" }, "p.csv:2: .* centimetres or millimetres"],
  [{}, { "p.csv": "x,y\n15000,3000" }, "p.csv:2: .* centimetres or millimetres"],
  [{ position: "[-5, 9, 8500]" }, {}, "s.yaml:2: .* over 1200 m high"],
  [{}, { "p.csv": "x,y,z\n-9,-9,1500" }, "p.csv:2: .* over 1200 m high"],
  [{}, { "map.geojson": house(100, 8) }, "about 1200 wide, so it seems to be in centimetres"],
  [{}, { "map.geojson": house(1, 800) }, "height is about 800, so it seems to be in centimetres"],
  [{ scene: "file: m.obj" }, { "m.obj": wall(100) }, "m.obj: most of the mesh's walls are over 400 high"],
  [{ scene: "file: m.obj" }, { "m.obj": wall(1e30) }, "over 100000 km from the origin"],
])("%j with %j is refused", async (settings, files, fault) =>
  expect(await outcomeOf(settings, files)).toMatch(new RegExp(fault)),
);

test.each([
  [{ position: "[52.5, 13.4, 20]" }, BERLIN],
  [{}, { "p.csv": "x,y,z\n1500,300,1.5" }],
  [{}, { "p.csv": "x (m),y\n1500,300" }],
  [{}, { "map.geojson": house(1, "800 m") }],
  [{ scene: "file: map.geojson, coordinates: local" }, { "map.geojson": house(100, 8) }],
  [{ scene: "file: m.obj, coordinates: local" }, { "m.obj": wall(100) }],
  [{ scene: "file: s.xml" }, { "s.xml": '<scene><shape type="cube"/></scene>' }],
])("%j with %j is meant", async (settings, files) => expect(await outcomeOf(settings, files)).toBe("accepted"));

test("a sliver of a building has no face without pieces", () => {
  const material = ituMaterial("concrete", 30e9, 0.1)!;
  // prettier-ignore
  const faces = extrude({ name: "sliver", rings: [[[0, 0], [1e-4, 0], [0, 1e-6]]], heightM: 5, material });
  expect(faces.map(({ pieces }) => pieces.length)).toEqual([1, 1, 1]);
});
