// Paths that are kept: in paths.npz, and in the cache.
import { describe, expect, test } from "vitest";
import { readNpz, writeNpz } from "../src/formats/npz.js";
import { traceSite } from "../src/index.js";
import { readPaths, writePaths } from "../src/study/paths-file.js";
import { DISTRICT_MAP, siteOf, SMALL_SCENARIO } from "./support/project.js";

const YAML = SMALL_SCENARIO.replace("count: 300", "count: 40").replace("diffraction: false", "diffraction: true");

describe("paths.npz", async () => {
  const site = await siteOf(YAML);
  const { paths } = await traceSite(site, { threads: 1 });
  const file = { name: "p.npz", bytes: writePaths(site, paths) };

  test("reads back whole", () => expect(readPaths(site, file)).toEqual(paths));

  test.each([
    ["8.5]", "9.5]", "p.npz: stations has [40, 9.1, 8.5] in row 0, where this scenario needs [40, 9.1, 9.5] in row 0"],
    ["count: 40", "count: 41", "p.npz: users has 40 rows, where this scenario needs 41 rows"],
    ["diffraction: true", "diffraction: false", "p.npz: diffraction has 1, where this scenario needs 0"],
  ])("is refused once %s becomes %s", async (from, to, message) => {
    const other = await siteOf(YAML.replace(from, to));
    expect(() => readPaths(other, file)).toThrow(message);
  });

  test("is refused when cut off", () => {
    expect(() => readPaths(site, { ...file, bytes: file.bytes.subarray(0, 9000) })).toThrow(/^p.npz: .* cut off/);
  });
});

test("an array in Fortran order reads in row-major order", () => {
  const bytes = writeNpz({ a: { data: Float64Array.of(1, 4, 2, 5, 3, 6), shape: [2, 3] } });
  const flipped = Buffer.from(Buffer.from(bytes).toString("latin1").replace("False", "True "), "latin1");
  expect([...readNpz({ name: "a.npz", bytes: flipped }).read("a", [2, 3])]).toEqual([1, 2, 3, 4, 5, 6]);
});

describe("the cache", async () => {
  const entries = new Map<string, Uint8Array>();
  let stored = 0;
  const cache = {
    get: async (key) => entries.get(key),
    set: async (key, bytes) => {
      entries.set(key, bytes);
      stored++;
    },
  };
  /** How many sources had to be traced. The paths must be those of a fresh trace. */
  async function tracedFor(yaml, files = {}) {
    const [site, before] = [await siteOf(yaml, files), stored];
    expect((await traceSite(site, { threads: 1, cache })).paths).toEqual((await traceSite(site, { threads: 1 })).paths);
    return stored - before;
  }
  await traceSite(await siteOf(YAML), { threads: 1, cache });

  test("spares all tracing when the chart, the codebook or the seed changes", async () => {
    expect(await tracedFor(`${YAML.replace("horizontal: 3", "horizontal: 5")}chart: { anchors: 0.3 }\nseed: 9`)).toBe(
      0,
    );
  });

  test("traces again what a change touches", async () => {
    expect(await tracedFor(YAML.replace("64, 5.5", "60, 5.5"))).toBe(1);
    expect(await tracedFor(`${YAML}radio: { frequencyGHz: 28 }`)).toBe(3);
    expect(await tracedFor(YAML, { "map.geojson": DISTRICT_MAP.replace("7.5", "7.6") })).toBe(3);
    expect(await tracedFor(YAML, { "map.geojson": DISTRICT_MAP.replace("concrete", "brick") })).toBe(3);
  });

  test("never lets a damaged entry change a result", async () => {
    for (const bytes of entries.values()) bytes[Math.floor(bytes.length / 3)] ^= 64;
    expect(await tracedFor(YAML)).toBe(3);
  });
});
