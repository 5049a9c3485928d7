import { createParser } from "@tracespace/parser";
import DxfParser from "dxf-parser";
import { decode } from "fast-png";
import { beforeAll, describe, expect, test } from "vitest";
import { cascadeVectors } from "../src/channel/cascade.js";
import { drawer } from "../src/node/write.js";
import { workshopFolder } from "../src/report/folders.js";
import { mountingOf, sitesGeoJson } from "../src/report/mounting.js";
import { WORKSHOP_NAMES, workshopOf } from "../src/report/workshop.js";
import { sceneOf } from "../src/scene/scene.js";
import { wallSpanAt } from "../src/scene/wall-span.js";
import { printed } from "../src/skin/build.js";
import { frameFacing } from "../src/skin/panel.js";
import { phasesOf } from "../src/skin/profile.js";
import { feature, mapOf, rectangle, siteOf } from "./support/project.js";
import { box, CONCRETE, FREE_SPACE, near, trace, WAVELENGTH_M } from "./support/world.js";

const scenario = (origin = "") => `scene: { file: map.geojson, coordinates: local${origin} }
radio: { frequencyGHz: 30 }
stations: [{ position: [30, 30, 8] }]
users: { area: [12, 0, 40, 30], count: 50 }
skins:
  - { position: [10.05, 17, 5], columns: 24, rows: 14, spacingWavelengths: 0.25 }
  - { position: [20, 5, 3], azimuthDeg: 120, columns: 3, rows: 5, spacingWavelengths: 0.25 }
`;
const FILES = { "map.geojson": mapOf(feature({ height: 12 }, rectangle(0, 0, 10, 20))) };
const PITCH_MM = 250 * WAVELENGTH_M;
const SLOPE = { horizontal: 0.31371, vertical: -0.17293 };
const FREE = { lossDb: 0 };
const PATCH_BY_PHASE_MM = { 0: [1, 2], 90: [2.2, 0.7], 180: [0, 0], 270: [1.5, 1.5] };
const ETCHED = {
  lossDb: 0,
  cells: Object.entries(PATCH_BY_PHASE_MM).map(([phaseDeg, [width, height]]) => ({
    phaseRad: (Number(phaseDeg) * Math.PI) / 180,
    amplitude: 1,
    patchM: [width / 1000, height / 1000] as const,
  })),
};

const printsOf = (panels, process) =>
  panels.map((panel) => ({ panel, print: printed(phasesOf(panel, SLOPE), process) }));
const gridOf = (csv) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));

let site, free, etched;
beforeAll(async () => {
  site = await siteOf(scenario(), FILES);
  const filesOf = (skins, process) =>
    workshopFolder({ ...site, skins, process }, [SLOPE, SLOPE], drawer({ threads: 1 }));
  free = await filesOf(site.skins, FREE);
  etched = await filesOf(site.skins.slice(0, 1), ETCHED);
}, 60_000);

test("the phase map, summed element by element, gives the predicted field", () => {
  // The panel faces east, so someone who looks at it has north on the right.
  const [panel] = site.skins;
  const stationM = [13, 16, 5.8];
  // prettier-ignore
  const usersM = [[12, 18.4, 4.1], [40, 36, -6], [10.6, 17.2, 4.9], [15, 15, 7]];
  const summed = (grid) =>
    usersM.flatMap((userM) => {
      const field = [0, 0];
      grid.forEach((cells, row) =>
        cells.forEach((phaseDeg, column) => {
          const atomM = [10.05, 17 + ((column - 11.5) * PITCH_MM) / 1000, 5 + ((6.5 - row) * PITCH_MM) / 1000];
          const legsM = [userM, stationM].map((end) => Math.hypot(...end.map((value, i) => value - atomM[i])));
          const cosines = [userM, stationM].map((end, leg) => (end[0] - atomM[0]) / legsM[leg]);
          const gain = 4 * Math.PI * 0.25 ** 2 * Math.sqrt(cosines[0] * cosines[1]);
          const amplitude = (gain * (WAVELENGTH_M / (4 * Math.PI)) ** 2) / (legsM[0] * legsM[1]);
          // Kirchhoff's j, times the −1 of metal.
          const turns = phaseDeg / 360 - (legsM[0] + legsM[1]) / WAVELENGTH_M - 0.25;
          field[0] += amplitude * Math.cos(2 * Math.PI * turns);
          field[1] += amplitude * Math.sin(2 * Math.PI * turns);
        }),
      );
      return field;
    });

  const station = { ...site.stations[0], positionM: stationM, columns: 1, rows: 1, pattern: "isotropic" };
  const [toUsers, toStation] = [usersM, [stationM]].map((targets) => trace(FREE_SPACE, panel.positionM, targets));
  const [{ values }] = cascadeVectors({ panel, station, toUsers, toStation }, [SLOPE], {
    ...site.model,
    transmitSnr: 1,
    negligibleSnr: 0,
  });
  const worstError = (grid) => {
    const gaps = summed(grid).map((value, i) => value - values[i]);
    const sizeAt = (own, user) => Math.hypot(own[2 * user], own[2 * user + 1]);
    return Math.max(...usersM.map((_, user) => sizeAt(gaps, user) / sizeAt(values, user)));
  };
  const grid = gridOf(free.get("skins/skin-1-phases.csv"));
  expect(worstError(grid)).toBeLessThan(2e-3);
  for (const wrong of [
    grid.toReversed(),
    grid.map((row) => row.toReversed()),
    grid.map((row) => row.map((phaseDeg) => -phaseDeg)),
  ])
    expect(worstError(wrong)).toBeGreaterThan(0.5);
});

test("the picture has a pixel for each meta-atom, laid out as the CSV is", () => {
  const [, encoded] = /data:image\/png;base64,([^"]+)/.exec(free.get("skins/skin-1-phases.svg"))!;
  const { width, height, data } = decode(Buffer.from(encoded, "base64"));
  expect([width, height]).toEqual([24, 14]);
  gridOf(free.get("skins/skin-1-phases.csv"))
    .flat()
    .forEach((phaseDeg, pixel) =>
      expect(Math.cos(2 * Math.PI * (data[pixel] / 256 - phaseDeg / 360))).toBeCloseTo(1, 3),
    );
});

describe("artwork", () => {
  const plain = (tree) => JSON.parse(JSON.stringify(tree));
  const byPlace = (patches) => patches.toSorted((a, b) => Math.round(a[0] - b[0]) || a[1] - b[1]);
  const expectedPatches = () =>
    byPlace(
      gridOf(etched.get("skins/skin-1-phases.csv"))
        .flatMap((cells, row) =>
          cells.map((phase, column) => [
            (column + 0.5) * PITCH_MM,
            (13.5 - row) * PITCH_MM,
            ...PATCH_BY_PHASE_MM[phase],
          ]),
        )
        .filter(([, , width]) => width > 0),
    ).map((patch) => near(patch, 4));
  // prettier-ignore
  const OUTLINE = [[0, 0], [24, 0], [24, 14], [0, 14]].map((corner) => near(corner.map((own) => own * PITCH_MM), 4));

  function gerberOf(layer) {
    const parser = createParser();
    parser.feed(etched.get(`skins/skin-1-${layer}.gbr`));
    const { done, children } = plain(parser.results());
    expect(done).toBe(true);
    const node = (type) => children.find((own) => own.type === type);
    expect(node("units").units).toBe("mm");
    let shape;
    return children.flatMap(({ type, code, graphic, coordinates }) => {
      if (type === "toolChange") shape = children.find((own) => own.shape && own.code === code).shape;
      if (type !== "graphic") return [];
      const at = [coordinates.x, coordinates.y].map((digits) => digits / 10 ** node("coordinateFormat").format[1]);
      return [{ graphic, at, shape }];
    });
  }

  test("a DXF reader finds every patch and the outline, in millimetres", () => {
    const { header, entities, tables } = plain(new DxfParser().parseSync(etched.get("skins/skin-1.dxf")));
    expect(header.$INSUNITS).toBe(4);
    expect(Object.keys(tables.layer.layers)).toEqual(expect.arrayContaining(["OUTLINE", "COPPER"]));
    expect(entities.every(({ type, shape }) => type === "LWPOLYLINE" && shape)).toBe(true);
    const ringsOn = (name) =>
      entities.filter(({ layer }) => layer === name).map(({ vertices }) => vertices.map(({ x, y }) => [x, y]));
    expect(ringsOn("OUTLINE")).toEqual([OUTLINE]);
    const patches = ringsOn("COPPER").map(([[x0, y0], , [x1, y1]]) => [(x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0]);
    expect(patches.length).toBeGreaterThan(200);
    expect(byPlace(patches)).toEqual(expectedPatches());
  });

  test("a Gerber reader finds the same, and an arrow that points up", () => {
    const flashes = gerberOf("copper");
    expect(flashes.every(({ graphic }) => graphic === "shape")).toBe(true);
    expect(byPlace(flashes.map(({ at, shape }) => [...at, shape.xSize, shape.ySize]))).toEqual(expectedPatches());
    expect(gerberOf("outline").map(({ at }) => at)).toEqual([...OUTLINE, OUTLINE[0]]);
    const [tail, tip, barb, joint] = gerberOf("arrow").map(({ at }) => at);
    expect(joint).toEqual(tip);
    expect(tip[1]).toBeGreaterThan(Math.max(tail[1], barb[1]));
  });

  test("is written only for cells with patches, under names that are listed", () => {
    expect([...free.keys()].filter((name) => /dxf|gbr/.test(name))).toEqual([]);
    expect(new Set(etched.keys())).toEqual(new Set(WORKSHOP_NAMES.filter((name) => /sites|skin-1\D/.test(name))));
    expect(WORKSHOP_NAMES).toContain("skins/skin-16.dxf");
  });

  test("patches that are far too small for the pitch are refused", () => {
    const loose = printsOf([{ ...site.skins[0], spacingWavelengths: 2 }], ETCHED);
    expect(() => workshopOf(site, loose, ETCHED)).toThrow("for another pitch or frequency");
  });

  test("patches that would overlap are refused", () => {
    const tight = printsOf([{ ...site.skins[0], spacingWavelengths: 0.2 }], ETCHED);
    expect(() => workshopOf(site, tight, ETCHED)).toThrow(/patch is 2.2 mm across, but .* 1.9986 mm apart/);
  });
});

describe("mounting", () => {
  test("the sheet says where, how high and which way", () => {
    const [onWall, onMast] = [1, 2].map((number) => free.get(`skins/skin-${number}-mounting.html`));
    for (const words of [
      "x = 10.05 m, y = 17.00 m, z = 5.00 m",
      "3.00 m from its right end. The wall is 20.00 m long",
      "Centre 5.00 m and lower edge 4.98 m above the ground",
      "Bearing 90.0° (east)",
      "60.0 mm wide and 35.0 mm high",
    ])
      expect(onWall).toContain(words);
    expect(onWall.match(/<img src="data:/g)).toHaveLength(2);
    expect(onWall).not.toContain("Latitude");
    expect(onMast).toMatch(/needs a mast[^]*Bearing 330.0° \(north-west\).*azimuthDeg 120.0/);
  });

  test("a panel at an angle to its wall is turned the right way", () => {
    const { wall } = mountingOf(site, { ...site.skins[0], frame: frameFacing(Math.PI / 18) }, 1);
    expect(wall!.turnDeg).toBeCloseTo(10, 9);
  });

  test("a wall runs on over flush faces, and ends at a gap or an inner corner", () => {
    // prettier-ignore
    const houses = [[0, 0, 10, 8], [0, 8, 10.02, 20], [0, 22, 10, 30], [10, -5, 20, 3]];
    const scene = sceneOf(houses.flatMap(([west, south, east, north]) => box([west, south, east, north], 9, CONCRETE)));
    expect(wallSpanAt(scene, [10.05, 7, 4], 1)).toMatchObject({ leftM: expect.closeTo(4), rightM: expect.closeTo(13) });
  });

  test("sites are in local metres, or in degrees where the scene has an origin", async () => {
    const local = JSON.parse(free.get("skins/sites.geojson"));
    expect(local).toMatchObject({ formatVersion: 1, units: expect.stringContaining("local metres") });
    expect(local.features[1]).toMatchObject({ geometry: { coordinates: [20, 5] }, properties: { skin: 2, z: 3 } });

    const placed = await siteOf(scenario(", origin: { latitude: 0, longitude: 11 }"), FILES);
    const { features } = JSON.parse(sitesGeoJson(placed, [mountingOf(placed, placed.skins[1], 1)]));
    // The lengths of a degree at the equator.
    expect(features[0].geometry.coordinates).toEqual(near([11 + 20 / 111_319.5, 5 / 110_574.3], 7));
  });
});
