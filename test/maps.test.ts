import { describe, expect, test } from "vitest";
import { readPointList } from "../src/formats/point-list.js";
import { areaAround, type Building } from "../src/scene/building.js";
import { readLengthM, readLevels } from "../src/scene/heights.js";
import { spreadUsers } from "../src/scene/users.js";
import { pointsOf } from "../src/study/site-users.js";
import { feature, mapOf, rectangle, siteOf } from "./support/project.js";

const scenario = (rest = "users: { count: 50, area: [-50, -50, 50, 50] }") =>
  `scene: { file: map }\nstations: [{ position: [0, 0, 300] }]\n${rest}`;
async function cityOf(map) {
  const { outlinesWithin, summary } = (await siteOf(scenario(), { map })).surroundings;
  return { buildings: outlinesWithin([-1e4, -1e4, 1e4, 1e4]).roofs as readonly Building[], summary };
}

describe("GeoJSON", () => {
  test("gives heights, levels and guesses in any letter case, and counts them", async () => {
    const properties = [{ HEIGHT: "7,5 m" }, { "building:levels": 4, Material: "ITU-Brick" }, { height: null }];
    const { buildings, summary } = await cityOf(
      mapOf(...properties.map((own, i) => feature(own, rectangle(10 * i, 0, 10 * i + 5, 5)))),
    );
    expect(buildings.map(({ heightM, material }) => `${heightM} ${material.name}`)).toEqual([
      "7.5 concrete",
      "12 brick",
      "12 concrete",
    ]);
    expect(summary).toMatchObject({ buildings: 3, heightsFromLevels: 1, heightsGuessed: 1 });
  });

  test("takes outlines in either direction, open, repeated or crossed", async () => {
    const ring = rectangle(0, 0, 8, 6);
    const areas = async (own) =>
      (await cityOf(mapOf(feature({ height: 5 }, own)))).buildings.map(({ rings }) => [
        rings[0].length,
        ...areaAround(rings[0]),
      ]);
    for (const own of [ring.toReversed(), ring.slice(0, 4), [ring[0], ...ring]])
      expect(await areas(own)).toEqual([[4, 0, 0, 8, 6]]);
    expect(await areas([ring[0], ring[2], ring[1], ring[3]])).toHaveLength(2);
  });

  test("in degrees becomes metres from the map's centre", async () => {
    const { buildings, summary } = await cityOf(
      mapOf(feature({ height: 5 }, rectangle(12.9995, 51.9999, 13.0005, 52.0001))),
    );
    expect(summary.origin).toEqual({ latitude: expect.closeTo(52, 9), longitude: expect.closeTo(13, 9) });
    // At 52° north, a degree of WGS 84 is 68,678 m east and 111,267 m north.
    expect(areaAround(buildings[0].rings[0])).toEqual(
      [-34.339, -11.127, 34.339, 11.127].map((value) => expect.closeTo(value, 2)),
    );
  });

  test("of a whole map keeps the park out of the buildings", async () => {
    const lamp = { type: "Feature", geometry: { type: "Point", coordinates: [1, 1] } };
    const { summary } = await cityOf(
      mapOf(
        feature({ building: "yes" }, rectangle(0, 0, 5, 5)),
        feature({ leisure: "park" }, rectangle(6, 0, 30, 30)),
        lamp,
      ),
    );
    expect(summary).toMatchObject({ buildings: 1, dropped: { "not tagged as a building": 1, "not a polygon": 1 } });
  });
});

describe("OpenStreetMap XML", () => {
  const nodes = [...rectangle(0, 0, 4, 4).slice(0, 4), ...rectangle(1, 1, 3, 3).slice(0, 4)]
    .map(([x, y], i) => `<node id="${i + 1}" lon="${13 + x * 1e-4}" lat="${52 + y * 1e-4}"/>`)
    .join("\n");
  const tags = (own) =>
    Object.entries(own)
      .map(([k, v]) => `<tag k="${k}" v="${String(v)}"/>`)
      .join("");
  const way = (id, refs, own = {}) =>
    `<way id="${id}">${refs.map((ref) => `<nd ref="${ref}"/>`).join("")}${tags(own)}</way>`;
  const relation = (outers, own) =>
    `<relation id="1">${outers.map((id) => `<member type="way" ref="${id}" role="outer"/>`).join("")}<member type="way" ref="9" role="inner"/>${tags({ type: "multipolygon", ...own })}</relation>`;
  const osm = (...parts) => `<?xml version="1.0"?>\n<osm>${nodes}${way(9, [5, 6, 7, 8, 5])}${parts.join("")}</osm>`;

  test.each([
    [
      "in pieces",
      [way(1, [1, 2, 3]), way(2, [1, 4, 3]), relation([1, 2], { building: "yes", height: "9", name: "A &amp; B" })],
    ],
    [
      "tagged on the outer way",
      [way(1, [1, 2, 3, 4, 1], { building: "yes", height: "9", name: "A &amp; B" }), relation([1], {})],
    ],
  ])("gives a multipolygon %s its hole", async (_, parts) => {
    const { buildings } = await cityOf(osm(...parts));
    expect(buildings.map(({ name, rings, heightM }) => [name, rings.length, heightM])).toEqual([["A & B", 2, 9]]);
  });

  test("says what it left out, and guesses an unreadable height", async () => {
    const building = { building: "yes", height: "tall" };
    const { summary } = await cityOf(
      osm(
        way(1, [1, 2, 3, 1], building),
        way(2, [1, 2, 3], building),
        way(3, [1, 2, 77, 1], building),
        way(4, [1, 2, 4, 1], { building: "no" }),
      ),
    );
    expect(summary).toMatchObject({
      buildings: 1,
      heightsGuessed: 1,
      dropped: { "outline not closed": 1, "nodes or ways missing from the file": 1 },
    });
  });
});

test("heights and levels read as people write them", () => {
  expect(["12", "12.13 m", "3m", "10 ft", `5'6"`, "-3", "12000", "high"].map(readLengthM)).toEqual([
    12,
    12.13,
    3,
    3.048,
    expect.closeTo(1.6764, 9),
    undefined,
    undefined,
    undefined,
  ]);
  expect([4, "2,4", "3-5", "2.5", "-3", "x"].map(readLevels)).toEqual([4, 4, 5, 2.5, undefined, undefined]);
});

describe("spread users", () => {
  // Four houses that share walls around a yard, but for a 10 cm slit.
  const map = mapOf(
    ...[
      [0, 0, 30, 10],
      [0, 20, 30, 30],
      [0, 10, 10, 20],
      [20, 10, 30, 19.9],
    ].map(([a, b, c, d]) => feature({ height: 9 }, rectangle(a, b, c, d))),
  );
  const usersOf = async (rest) =>
    (await siteOf(scenario(`users: { area: [-10, -10, 40, 40], count: 777${rest} }`), { map })).users;
  const within = (users, low, high) =>
    pointsOf(users).filter(([x, y]) => Math.min(x, y) > low && Math.max(x, y) < high).length;

  test("are as many as asked, evenly in the streets, and the closed yard is counted", async () => {
    const users = await usersOf("");
    expect([pointsOf(users).length, within(users, 0, 30)]).toEqual([777, 0]);
    expect(pointsOf(users).filter(([x]) => x < 15).length / 777).toBeCloseTo(0.5, 1);
    expect(users.inCourtyards / 777).toBeCloseTo(100 / 1600, 1);
  });

  test.each([
    [500, 4, 50],
    [200, 2, 50],
    [50, 0.1, 30],
    [100, 100, 1],
    [100, 90, 1000],
  ])("reach both ends of %f by %f m, %i of them", (width, depth, count) => {
    const east = spreadUsers([0, 0, width, depth], count, () => "street", false).points.map(([x]) => x / width);
    expect([east.length, east.reduce((a, b) => a + b) / count]).toEqual([count, expect.closeTo(0.5, 1)]);
  });

  test("stand in the yard on request", async () => {
    const users = await usersOf(", courtyards: true");
    expect(users.inCourtyards).toBeGreaterThan(20);
    expect([within(users, 0, 30), within(users, 10, 20)]).toEqual([users.inCourtyards, users.inCourtyards]);
  });
});

describe("a point list", () => {
  const read = (text) => [...readPointList({ name: "p.csv", text }).values];

  test.each([
    "x,y,z\n1.5,-2,3\n4,5,6\n",
    "id,x,y,z\n-,m,m,m\n#1,1.5,-2,3\n#2,4,5,6",
    "x (cm),y_mm,z\n-,-,-\n150,-2000,3\n400,5000,6",
    "x,y,z\nmm,mm,cm\n1500,-2000,300\n4000,5000,600",
    "X;Y;Z\r\n1,5;-2;3\r\n\r\n;;\r\n4;5;6",
    "Users of x and y\n\nid\tz (m)\ty [m]\tx_m\na\t3\t-2\t1.5\nb\t6\t5\t4",
    "# x y z\n  1.5   -2  3\n# second\n 4 5 6e0",
    '"note","x","y","z",\n"a, b","1,5",−2,3,\nnote,x,y,z\n,4, 5 ,6,',
  ])("reads %j", (text) => expect(read(text)).toEqual([1.5, -2, 3, 4, 5, 6]));

  test.each([
    ["1,2,3\n4,5,6", "p.csv:1: no header names the columns x and y"],
    ["x,y,z\n1,2,3\n\n4,n/a,6", 'p.csv:4: y is "n/a", which is not a number'],
    ["x,y,z\n1,5,2,5,3", 'p.csv:2: the row "1,5,2,5,3" has 5 cells'],
    ['x,y,z\n"1,500",2,3', "decimals or thousands"],
    ["x,y,z\n1,2", 'p.csv:2: z is ""'],
    ["x,y\n#N/A,2\n3,4", 'p.csv:2: x is "#N/A"'],
    ["x,y\nyd,yd\n3,4", 'p.csv:2: x is "yd"'],
    ["name,x,y\na,1,2\nb,3,4\nTotal,4,6", 'p.csv:4: the row "Total" is no sample'],
    ["lat,lon\n52°31',13", "Give it in degrees"],
    ["x,y,x\n1,2,3", "two columns are called x"],
    ["x,y,z\n", "no point follows"],
  ])("refuses %j", (text, message) => expect(() => read(text)).toThrow(message));
});
