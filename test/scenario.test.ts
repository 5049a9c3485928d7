import { describe, expect, test } from "vitest";
import { InputError, parseScenario } from "../src/index.js";
import { checkFeasible } from "../src/study/feasibility.js";
import { DISTRICT_MAP, feature, mapOf, rectangle, siteOf, SMALL_SCENARIO } from "./support/project.js";

const settingsOf = (text) => parseScenario({ name: "s.yaml", text }).settings;
const faultOf = (yaml, files = {}) =>
  siteOf(yaml, files)
    .then(checkFeasible)
    .then(
      () => "accepted",
      (error) => (error instanceof InputError ? error.message : error),
    );

test("a map and a station are enough, and the defaults are a real measurement", async () => {
  const site = await siteOf("scene: { file: map.geojson }\nstations: [{ position: [40, 9.1, 8.5] }]");
  expect(site.document.settings.measurement).toMatchObject({ snapshots: 100_000, fades: 100, powerErrorDb: 1 });
  expect(10 * Math.log10(site.model.transmitSnr)).toBeCloseTo(23 + 92, 9);
  expect(site.stations[0].frame.normal[1]).toBeGreaterThan(0.99);
});

test("a skin faces out of its wall, and two points give it a slope", async () => {
  const { skins } = await siteOf(
    SMALL_SCENARIO.replace(
      "5.5], columns",
      "5.5], profile: { from: [57.45, 63, 5.5], to: { azimuthDeg: 180, elevationDeg: -30 } }, columns",
    ),
  );
  expect(skins[1].frame.normal[0]).toBeCloseTo(-1, 12);
  expect(skins[1].codebook).toEqual([{ horizontal: expect.closeTo(0.6, 9), vertical: expect.closeTo(-0.5, 9) }]);
});

test.each([
  [
    "other letter case",
    (text) => text.replace("maxDepth", "max_depth").replace("stations", "Stations").replace("ideal", "IDEAL"),
  ],
  ["CR alone", (text) => text.replaceAll("\n", "\r")],
  ["CRLF and empty lines", (text) => text.replaceAll("\n", "\r\n\r\n")],
  [
    "numbers in quotes, and no for false",
    (text) => text.replace("count: 300", 'count: "300"').replace("9.1", '"9,1"').replace("false", "no"),
  ],
  ["a section left empty", (text) => `${text}radio:\n`],
])("a scenario with %s reads as the clean one", (_, change) => {
  expect(settingsOf(change(SMALL_SCENARIO))).toEqual(settingsOf(SMALL_SCENARIO));
});

describe("bad input names its file, line, value and fix", () => {
  test.each([
    ["maxDepth", "maxDeph", "s.yaml:8: propagation.maxDeph is not a known key. Did you mean maxDepth?"],
    ["stations", "station", "s.yaml:2: station is not a known key. Did you mean stations?"],
    [
      "[40, 9.1, 8.5]",
      "[40, 8, 5]",
      's.yaml:3: stations[0].position is [40,8,5], which is inside the building "tower". Raise it above 8 m, or move it outside the nearest wall, to [40, 9.05, 5].',
    ],
    [
      "[40, 9.1, 8.5]",
      "[40, 9.1]",
      "s.yaml:3: stations[0].position is [40,9.1], but it needs at least 3 items. Give [x, y, z] in metres",
    ],
    [
      "[40, 9.1, 8.5]",
      "[40000, 9100, 8500]",
      "s.yaml:3: stations[0].position is [40000,9100,8500], which is far from the buildings",
    ],
    [
      "[18.55, 64, 5.5]",
      "[18.55, 64, 0]",
      "s.yaml:6: skins[0].position is [18.55,64,0], which is not above the ground",
    ],
    [
      "azimuthDeg: 0",
      "azimuthDeg: 180",
      "s.yaml:6: skins[0].azimuthDeg is 180, so the panel faces its own wall. Use 0",
    ],
    ["[61.45, 66, 5.5]", "[55, 66, 5.5]", "s.yaml:7: skins[1].azimuthDeg is not set, and no wall lies within 1 m"],
    [
      "azimuthDeg: 0",
      "profile: { from: [0, 64, 5], to: [30, 64, 5] }",
      "s.yaml:6: skins[0].profile.from is [0,64,5], which is not in front",
    ],
    [
      "azimuthDeg: 0",
      "profile: { horizonal: 0.1 }",
      "s.yaml:6: skins[0].profile.horizonal is not a known key. Did you mean horizontal?",
    ],
    ["[0, 0, 80, 110]", "[34, 1, 46, 8]", "s.yaml:4: users.area is [34,1,46,8], so there is no outdoor point"],
    [
      "[0, 0, 80, 110]",
      "[0, 80, 0, 110]",
      "s.yaml:4: users.area is [0,80,0,110], but it encloses nothing. Give [west, south, east, north]",
    ],
    [
      "maxDepth: 2, diffraction: false",
      "maxDepth: 5",
      "s.yaml:8: propagation.maxDepth is 5, but with diffraction the limit is 4",
    ],
    ["maxDepth: 2", "maxDepth: 50", "s.yaml:8: propagation.maxDepth is 50, but it must be at most 6"],
    [
      "[40, 9.1, 8.5]",
      "{ latitude: 52, longitude: 13, heightM: 9 }",
      "but the scene is not tied to the globe. Set scene.origin",
    ],
    [
      "map.geojson",
      "map.geojson, material: cheese",
      's.yaml:1: scene.material is "cheese", but no material has that name. Define it under scene.materials',
    ],
    ["count: 300", "count: 5", "s.yaml:4: users.count is 5, but a chart needs at least 20 points"],
    ["count: 300", "heightM: 1,5", "s.yaml:4: users.5 is not a known key. Inside { }, a comma ends the value"],
    ["count: 300", "file: gone.csv", 's.yaml:4: users.file is "gone.csv", which cannot be read'],
    ["ideal", "4", "s.yaml:9: measurement.snapshots is 4, but the covariance of 8 antennas"],
    [
      "ideal",
      "exact",
      's.yaml:9: measurement.snapshots is "exact", but it has none of the allowed forms. Give the number',
    ],
    [
      "search:",
      "radio: { frequencyGHz: 30e9 }\nsearch:",
      "s.yaml:10: radio.frequencyGHz is 30000000000, but it must be at most 450. The carrier in gigahertz",
    ],
    ["search:", "chart: { anchors: 15 }\nsearch:", "s.yaml:10: chart.anchors is 15, but it must be below 1. The share"],
    [
      "search:",
      "chart: { anchors: 0.004 }\nsearch:",
      "s.yaml:10: chart.anchors is 0.004, which labels 1 of 300 points",
    ],
    ["search:", "chart: { perplexity: 400 }\nsearch:", "s.yaml:10: chart.perplexity is 400, but"],
    [
      "3 }, freshDraws: 3",
      "200 }, method: exhaustive",
      's.yaml:10: search.method is "exhaustive", but there are 40000 combinations',
    ],
    [
      "map.geojson",
      "map.geojson, ground: wet_ground",
      's.yaml:1: scene.ground is "wet_ground", but ITU-R P.2040 defines wet_ground for 1 to 10 GHz, not for 30 GHz. Use one of: concrete',
    ],
    [
      "map.geojson",
      "map.geojson, coordinates: lonlat",
      "map.geojson:2: the buildings are about 17 wide, which cannot be degrees. Set scene.coordinates to local.",
    ],
    ["scene: { file: map.geojson }", "", "scene is missing. Name the map"],
    ["count: 300 }", "count: 300", "is not valid YAML"],
    ["scene:", "formatVersion: 2\nscene:", "s.yaml:1: formatVersion is 2, but it must be 1."],
  ])("%s → %s", async (from, to, message) => {
    expect(await faultOf(SMALL_SCENARIO.replace(from, to))).toContain(message);
  });

  test.each([
    [DISTRICT_MAP.slice(0, 700), /^map.geojson:5: the JSON stops short .* cut off/],
    [DISTRICT_MAP.replace('"height": 7,', '"height": 7,,'), /^map.geojson:4: this is not JSON/],
    [DISTRICT_MAP.replace("7.5", '"tall"'), /^map.geojson:5: the height of "market" is "tall". Give a height/],
    [
      DISTRICT_MAP.replace('6.5, "material": "concrete"', '6.5, "material": "cheese"'),
      /^map.geojson:3: the material of "south-west" is "cheese". Use one of/,
    ],
    [DISTRICT_MAP.replace("[47.0, 9.0]", "[47.0, null]"), /^map.geojson:2: the coordinates hold \[47,null\]/],
    [mapOf(feature({ name: "line" }, rectangle(0, 0, 9, 0))), /^map.geojson:2: the outline of "line" encloses no area/],
    [mapOf(feature({}, rectangle(30.27, -97.74, 30.2702, -97.7398))), /longitude first: swap/],
    [mapOf(), /^map.geojson: the map holds no building/],
    ['<osm>\n<node id="1" lat="1" lon="2"/>\n<way id="2"><nd', /^map.geojson:3: .* cut off/],
    ["", /^map.geojson:1: the file is empty/],
  ])("map %#", async (map, message) => expect(await faultOf(SMALL_SCENARIO, { "map.geojson": map })).toMatch(message));

  test("points that are all indoors", async () => {
    const fault = await faultOf(SMALL_SCENARIO.replace("count: 300", "file: p.csv"), { "p.csv": "x,y\n40,4\n41,5" });
    expect(fault).toContain("p.csv:2: the point is [40,4], which is inside a building");
  });
});
