// Meshes as scenes: their faces, their ground and their materials.
import { describe, expect, test } from "vitest";
import { traceSite } from "../src/index.js";
import { exportedFiles } from "../src/study/export.js";
import { pointsOf } from "../src/study/site-users.js";
import { siteOf, SMALL_SCENARIO } from "./support/project.js";
import { near } from "./support/world.js";

const objOf = (...parts) =>
  parts
    .map(([material, ...polygons]) =>
      [
        `o ${material}`,
        `usemtl ${material}`,
        ...polygons.flatMap((own) => [
          ...own.map((at) => `v ${at.join(" ")}`),
          `f ${own.map((_, i) => i - own.length).join(" ")}`,
        ]),
      ].join("\n"),
    )
    .join("\n");

/** Walls and a gabled roof, with no floor. */
function house(west, south, east, north, baseM, eavesM) {
  const ring = [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
  ];
  const walls = ring.map((from, i) => [
    [...from, baseM],
    [...ring[(i + 1) % 4], baseM],
    [...ring[(i + 1) % 4], eavesM],
    [...from, eavesM],
  ]);
  const [a, b] = [west, east].map((x) => [x, (south + north) / 2, eavesM + 2]);
  const [p, q, r, s] = ring.map((at) => [...at, eavesM]);
  return [...walls, [p, q, b, a], [r, s, a, b], [s, p, a], [q, r, b]];
}

const hillM = (x, y) => 3 * Math.sin(x / 15) + y / 10;
const terrain = Array.from({ length: 100 }, (_, cell) => {
  const [x, y] = [10 * (cell % 10), 10 * Math.floor(cell / 10)];
  const at = (dx, dy) => [x + dx, y + dy, hillM(x + dx, y + dy)];
  return [
    [at(0, 0), at(10, 0), at(10, 10)],
    [at(0, 0), at(10, 10), at(0, 10)],
  ];
}).flat();

const scenario = (station = "[5, 5, 30]", rest = "") =>
  `scene: { file: s.obj${rest} }\nstations: [{ position: ${station} }]\nusers: { count: 400, area: [0, 0, 100, 100] }\n`;
const within = (users, low, high) => pointsOf(users).filter(([x, y]) => Math.min(x, y) > low && Math.max(x, y) < high);

describe("users on a mesh", () => {
  const hillside = objOf(["concrete", ...terrain], ["itu_brick", ...house(40, 40, 60, 60, -5, 16)]);

  test("follow the terrain, and keep out of buildings", async () => {
    const { users } = await siteOf(scenario(), { "s.obj": hillside });
    expect([pointsOf(users).length, within(users, 40, 60)]).toEqual([400, []]);
    for (const [x, y, z] of pointsOf(users)) expect(Math.abs(z - hillM(x, y) - 1.5)).toBeLessThan(0.2);
  });

  test("stand between the houses of a scene with no ground, not on their roofs", async () => {
    const { users } = await siteOf(scenario(), { "s.obj": objOf(["brick", ...house(20, 20, 80, 80, 0, 9)]) });
    expect([within(users, 20, 80), new Set(pointsOf(users).map(([, , z]) => z))]).toEqual([[], new Set([1.5])]);
  });

  test("stay out of a closed courtyard", async () => {
    const wings = [
      [20, 20, 80, 35],
      [20, 65, 80, 80],
      [20, 35, 35, 65],
      [65, 35, 80, 65],
    ].flatMap(([a, b, c, d]) => house(a, b, c, d, -5, 20));
    const { users } = await siteOf(scenario(), { "s.obj": objOf(["concrete", ...terrain, ...wings]) });
    expect([within(users, 20, 80), users.inCourtyards > 30]).toEqual([[], true]);
  });

  test("need a station that is not shut in", async () => {
    await expect(siteOf(scenario("[50, 50, 12]"), { "s.obj": hillside })).rejects.toThrow(
      "which is inside a building or under the ground. Raise it above 18 m",
    );
  });
});

describe("a mesh's materials and faults", () => {
  const sheet = [
    [0, 0, 0],
    [100, 0, 0],
    [100, 100, 0],
    [0, 100, 0],
  ];
  const sceneOf = async (obj, rest = "") => (await siteOf(scenario(undefined, rest), { "s.obj": obj })).surroundings;

  test("a custom material gets its numbers, and an unknown one is named", async () => {
    const rest = ", materials: { Tiles: { relativePermittivity: 6, conductivity: 1.669, thicknessM: 0.02 } }";
    const { scene, summary } = await sceneOf(objOf(["tiles", sheet], ["RedPaint", ...house(9, 9, 20, 20, 0, 5)]), rest);
    expect(scene.materials).toMatchObject([{ permittivity: near([6, -1], 4), thicknessM: 0.02 }, { name: "concrete" }]);
    expect(summary.unknownMaterials).toEqual(["RedPaint"]);
  });

  test("a material outside its band is refused by name", async () => {
    await expect(sceneOf(objOf(["mat-itu_wet_ground.001", sheet]))).rejects.toThrow(
      /s\.obj.*"mat-itu_wet_ground.001".*1 to 10 GHz, not for 30 GHz/,
    );
  });

  test("a triangle with no area is named, and is a fault if there is nothing else", async () => {
    const line = [
      [0, 0, 1],
      [1, 1, 1],
      [2, 2, 1],
    ];
    expect((await sceneOf(objOf(["glass", sheet, line]))).summary.dropped).toEqual({
      'triangles with no area, such as number 3 of "glass"': 1,
    });
    await expect(sceneOf(objOf(["glass", line]))).rejects.toThrow("the scene has only triangles with no area");
  });
});

test("a map exported as Mitsuba XML traces as the map did", async () => {
  const yaml = SMALL_SCENARIO.replace("diffraction: false", "rangeDb: 30").replace("count: 300", "count: 60");
  const site = await siteOf(yaml);
  const files = Object.fromEntries(Array.from(exportedFiles(site), ([name, content]) => [`out/${name}`, content]));
  const points = `x,y,z\n${pointsOf(site.users).join("\n")}`;
  const again = await siteOf(yaml.replace("map.geojson", "out/scene.xml").replace("count: 60", "file: p.csv"), {
    ...files,
    "p.csv": points,
  });
  const [before, after] = await Promise.all(
    [site, again].map(async (own) => Array.from((await traceSite(own, { threads: 1 })).gains[0], Math.log10)),
  );
  // The export's ground has a rim, which diffracts faintly into places that had no path.
  const lit = (levels) => levels.filter((_, point) => before[point] > -14);
  expect(lit(before).length).toBeGreaterThan(40);
  expect(lit(after)).toEqual(near(lit(before), 1));
});
