// Users' own links. test/fixtures/make_links.py wrote the matrices.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { combineLinks, vectorsOf } from "../src/channel/path-vectors.js";
import { openContainer } from "../src/formats/container.js";
import { valuesOf } from "../src/formats/strides.js";
import { answerOf, openLinks, runStudy, searchLinks, traceSite } from "../src/index.js";
import { loadLinks } from "../src/node/index.js";
import { degrees, fromDb, toDb } from "../src/numeric/units.js";
import { vec3At } from "../src/numeric/vec3.js";
import { inlinePool } from "../src/parallel/pool.js";
import { pathGain, pathsTo } from "../src/propagation/path-table.js";
import { prepareChannels } from "../src/study/channels.js";
import { linksSchema } from "../src/study/links-schema.js";
import { Counter } from "../src/study/progress.js";
import { studyTasks } from "../src/study/tasks.js";
import { relativeError, sourceOf } from "./support/datasets.js";
import { folderWith, siteOf, skinchart } from "./support/project.js";

const FACTORY = "../shared/data/csi/wisecom-ris-factory-60ghz";
const fixture = (name) => new Uint8Array(readFileSync(`test/fixtures/links/${name}`));
const workshop = { pool: inlinePool(studyTasks), counter: new Counter() };

function open(files, keys) {
  const description = typeof keys === "string" ? { name: "l.yaml", text: keys } : keys;
  return openLinks(description, (name) => (name in files ? sourceOf(name, files[name]) : undefined));
}

/** The links to the station, with one slope on each skin, at 23 dBm over −92 dBm. */
async function linksWith(links, profiles) {
  const slopes = profiles.map((slope) => [slope]);
  return (await links.prepare(slopes, fromDb(115), workshop))(profiles)[0];
}

function random(shape, level = 1e-4) {
  const data = new Float64Array(2 * shape.reduce((a, b) => a * b)).map((_, i) => level * Math.sin(i * i + 1));
  return { data, shape, complex: true };
}

const placed = (users) => ({ data: random([users], 30).data, shape: [users, 2] });
const ARRAYS = { H_d: random([30, 4]), H_in: random([30, 9]), H_out: random([4, 9]), pos: placed(30) };
const withValue = (array, index, value) => ({ ...array, data: array.data.with(index, value) });
const openArrays = (changes, keys = {}) => open({ "l.npz": { ...ARRAYS, ...changes } }, { file: "l.npz", ...keys });

describe("matrices", () => {
  test.each([
    ["v5.mat", {}],
    ["v73.mat", {}],
    ["by-row.h5", { skins: [{ order: "by-row" }, { order: "by-row" }] }],
  ])("%s gives the channels that NumPy does", async (file, keys) => {
    const links = await open({ [file]: fixture(file) }, { file, ...keys });
    const profiles = [
      { horizontal: 0.3, vertical: -0.2 },
      { horizontal: -0.5, vertical: 0.1 },
    ];
    const [expected] = (await openContainer(sourceOf("channels.npy", fixture("channels.npy")))).variables;
    const { values } = combineLinks(await linksWith(links, profiles), true);
    expect(relativeError(values, valuesOf(expected))).toBeLessThan(1e-6);
    expect(links.reading.at(-1)).toContain("no direct link for 1 user");
  });

  test("a large oblong panel is read in batches, and each slope steers where it says", async () => {
    // Every user's wave has a ramp of its own, which one codeword undoes.
    const [users, columns, rows] = [40, 300, 200];
    const slopes = [0, 1, 2, 3].map((i) => ({ horizontal: 0.1 * i, vertical: -0.2 * (i % 2) }));
    const data = new Float32Array(2 * users * columns * rows);
    for (let i = 0; i < data.length / 2; i++) {
      const { horizontal, vertical } = slopes[Math.floor(i / (columns * rows)) % 4];
      const phaseRad = Math.PI * (horizontal * (i % columns) + vertical * (Math.floor(i / columns) % rows));
      [data[2 * i], data[2 * i + 1]] = [1e-6 * Math.cos(phaseRad), 1e-6 * Math.sin(phaseRad)];
    }
    const H_out = { data: new Float32Array(2 * columns * rows).fill(1), shape: [2, columns * rows] };
    const H_in = { data, shape: [users, columns * rows], complex: true };
    const skins = [{ fromUsers: "H_in", toStation: "H_out", rows, order: "by-row" }];
    const links = await openArrays({ H_d: random([users, 2]), H_in, H_out, pos: placed(users) }, { skins });
    const counter = new Counter(({ total }) => expect(total).toBe(2));
    const channelsOf = await links.prepare([slopes], 1, { ...workshop, counter });
    for (const [codeword, slope] of slopes.entries()) {
      for (let user = 0; user < users; user++) {
        const [re, im] = vectorsOf(channelsOf([slope])[0][1], user);
        expect(Math.hypot(re, im) / (1e-6 * columns * rows)).toBeCloseTo(Number(user % 4 === codeword), 4);
      }
    }
  });

  test.each([
    [{ H_in: withValue(ARRAYS.H_in, 2 * 9 * 17 + 3, NaN) }, {}, /H_in, sample 18 \(counted from 1\) holds NaN/],
    [{ H_d: withValue(ARRAYS.H_d, 9, Infinity) }, {}, /H_d, sample 2 \(counted from 1\) holds Infinity/],
    [{ H_out: withValue(ARRAYS.H_out, 9, NaN) }, {}, /H_out holds NaN/],
    [{ pos: withValue(ARRAYS.pos, 9, NaN) }, {}, /pos in l.npz has no position for sample 5/],
    [{ H_in: random([29, 9]) }, {}, /H_in .* has no axis of 30 users, but pos in l.npz has 30 rows/],
    [{ H_out: random([5, 9]) }, {}, /H_out \(complex128 \[5, 9\]\) do not fit together/],
    [{ H_in: random([30, 9, 2, 2]) }, {}, /H_in .* cannot be fromUsers/],
    [{ H_in: random([30, 4]), H_out: random([4, 4]) }, {}, /H_out .* order is unclear. Set axes.toStation/],
    [{ H_in: random([30, 6]), H_out: random([4, 6]) }, {}, /skins\[0\].columns is not set, but H_out .* has 6 meta/],
    [{}, { skins: [{ columns: 2 }] }, /skins\[0\].columns is 2, but H_out .* has 9 meta-atoms/],
    [{ H_los: random([30, 4]) }, {}, /H_d .* or H_los .* could be meant as the direct link. Set direct/],
    [{ extra: random([30, 9]) }, {}, /Set skins/],
    [{}, { skins: [{ fromUsers: "H_inn", toStation: "H_out" }] }, /Did you mean H_in\?/],
    [{}, { skins: [{}, {}] }, /skins\[0\].fromUsers is not set, .* the data has 1 skin/],
    [{}, { axes: { direct: ["antennas", "users"] } }, /with axes.direct as \[antennas, users\], has no axis of 30/],
    [{}, { station: { columns: 4 } }, /station is .* for path lists/],
    [{}, { measurement: { covariance: "paths" } }, /measurement.covariance is "paths"/],
    [{}, { chart: { dimensions: 3 } }, /has no heights/],
    [{}, { chart: { anchors: 0.01 } }, /labels 0 of 30 points/],
    [{}, { formatVersion: 2 }, /newer skinchart/],
    [{ H_d: random([30, 4], 1) }, {}, /would arrive 11\d dB over the noise.* set snrDb/],
    [{ H_d: random([30, 4], 1e-9), H_in: random([30, 9], 1e-9) }, {}, /dB under the noise/],
  ])("bad input %# is refused", async (changes, keys, message) => {
    const search = async () => searchLinks(await openArrays(changes, keys), { threads: 1 });
    await expect(search()).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  });

  test("axes settles equal lengths, and snrDb the level of normalised data", async () => {
    const H_d = { data: new Float64Array(240).fill(1), shape: [30, 4], complex: true };
    const keys = { axes: { toStation: ["elements", "antennas"] }, snrDb: 10 };
    const links = await openArrays({ H_d, H_in: random([30, 4]), H_out: random([4, 4]) }, keys);
    expect(links.reading[1]).toContain("H_out as [4 elements, 4 antennas]");
    expect(links.noisePowerDbm).toBeCloseTo(23 + toDb(2) - 10, 9);
  });

  test("a cut-off file is refused by its variable's name", async () => {
    const cut = { "l.mat": fixture("v5.mat").slice(0, 4000) };
    await expect(open(cut, { file: "l.mat" })).rejects.toThrow(/H_I_RIS1 ends early/);
  });

  test("the page's links file runs from the command line, and the page names every key", () => {
    const page = readFileSync("docs/links.md", "utf8");
    const keys = [linksSchema, linksSchema.shape.skins.unwrap().element].flatMap(({ shape }) => Object.keys(shape));
    expect(keys.filter((key) => !new RegExp(`\\b${key}\\b`).test(page))).toEqual([]);
    const folder = folderWith({ "l.yaml": /```yaml\n([^]*?)```/.exec(page)![1], "links.h5": fixture("by-row.h5") });
    const { stdout, stderr } = skinchart(folder, "search", "l.yaml", "--out", "out", "--quiet", "--threads", "2");
    expect(stderr).toBe("");
    expect(stdout).toContain("G1 as [2 userAntennas, 9 elements, 24 users]");
    const read = (name) => readFileSync(join(folder, "out", name), "utf8");
    const { configurations, sweep, assumptions } = JSON.parse(read("results.json"));
    expect(configurations.map(({ name }) => name)).toEqual(["none", "specular", "best", "skin-1", "skin-2"]);
    expect([sweep.length, assumptions.covariance, assumptions.snapshots]).toEqual([6, "coherent", 100_000]);
    expect(read("points.csv").split("\n")[4]).toContain("noPath");
    expect(read("report.html").match(/<figure>/g)!.length).toBeGreaterThanOrEqual(7);
    expect(existsSync(join(folder, "out/locator.npz"))).toBe(true);
  });
});

// With every end at one height and one bounce at most, no path turns its polarisation, which a list could not tell.
const SEARCH = `radio: { txPowerDbm: 60 }
chart: { method: kernel, anchors: 0.3 }
search: { codebook: { horizontal: 3, centre: { horizontal: -0.4, vertical: -0.1 } }, freshDraws: 2 }
`;
const SCENE = `scene: { file: map.geojson }
stations: [{ position: [40, 9.1, 5], azimuthDeg: 100, columns: 4, rows: 2 }]
users: { area: [25, 20, 80, 110], count: 60, heightM: 5 }
skins: [{ position: [18.55, 64, 5], azimuthDeg: 0, columns: 8, rows: 6 }]
propagation: { maxDepth: 1, diffraction: false }
${SEARCH}`;
const LISTS = `direct: d.txt
positions: pos.csv
station: { azimuthDeg: 100, columns: 4, rows: 2 }
skins: [{ fromUsers: u.txt, toStation: s.txt, azimuthDeg: 0, columns: 8, rows: 6 }]
${SEARCH}`;

/** A traced table as a ray tracer lists it, perhaps from its other end. */
function listOf(table, reversed) {
  const angles = ([x, y, z]) => [Math.atan2(y, x), Math.asin(z)].map(degrees);
  const line = (path) => {
    const [re, im] = pathGain(table, path, 0, 0);
    const phaseDeg = degrees(Math.atan2(im, re)) - 360 * 30e9 * table.delaysS[path];
    const ends = [table.arrivals, table.departures].map((own) => angles(vec3At(own, path) as never));
    return [phaseDeg, table.delaysS[path], toDb(re ** 2 + im ** 2) + 30, ...(reversed ? ends.reverse() : ends).flat()];
  };
  const link = (_, target) => pathsTo(table, target).map((path) => `${line(path).join(" ")}\n`);
  return Array.from(table.offsets.subarray(1), link)
    .map((lines) => `${lines.join("")}<ue>\n`)
    .join("");
}

async function exported(extra = "", uplink = false) {
  const coverage = await traceSite(await siteOf(SCENE + extra), { threads: 1 });
  const { stations, skins } = coverage.paths;
  const { positionsM } = coverage.site.users;
  const files = {
    "d.txt": listOf(stations[0], uplink),
    "u.txt": listOf(skins[0].toUsers, uplink),
    "s.txt": listOf(skins[0].toStations, !uplink),
    "pos.csv": `x,y,z\n${coverage.visibility.map((_, user) => vec3At(positionsM, user).join()).join("\n")}`,
  };
  return { coverage, files };
}

describe("path lists", () => {
  test.each(["downlink", "uplink"])("a traced scene's %s lists give its channels, phase and all", async (listed) => {
    const coherent = "measurement: { covariance: coherent }\n";
    const { coverage, files } = await exported(coherent, listed === "uplink");
    expect(coverage.paths.skins[0].toStations.delaysS.length).toBeGreaterThan(1);
    const links = await open(files, `${LISTS}${coherent}listed: ${listed}`);
    const slopes = coverage.site.skins[0].codebook;
    const traced = await prepareChannels(coverage, [slopes], workshop);
    const found = await links.prepare([slopes], coverage.site.model.transmitSnr, workshop);
    for (const slope of slopes) {
      for (const link of [0, 1])
        expect(relativeError(found([slope])[0][link].values, traced([slope])[0][link].values)).toBeLessThan(0.01);
    }
  });

  test("and its search, with the same draws", async () => {
    const { coverage, files } = await exported();
    const { results: traced } = await runStudy(coverage.site, { threads: 1 });
    const { results } = await searchLinks(await open(files, LISTS), { threads: 1 });
    const scores = ({ configurations, sweep }: Pick<typeof results, "configurations" | "sweep">) =>
      [...configurations.slice(0, 3), ...sweep!].map(({ errorM }) => errorM.mean);
    expect(relativeError(scores(results), scores(traced))).toBeLessThan(0.002);
    // The skin matters, or agreement would say nothing of it.
    expect(relativeError(scores(results).slice(0, 1), scores(traced).slice(2, 3))).toBeGreaterThan(0.02);
    expect(results.search!.codebooks).toEqual(traced.search!.codebooks);
  });

  test("an ideal covariance is also scored with noise", async () => {
    const links = await open((await exported()).files, `${LISTS}measurement: { snapshots: ideal }`);
    const { results } = await searchLinks(links, { threads: 1 });
    const [ideal, noisy] = ["best", "best-realistic"].map((own) =>
      results.configurations.find(({ name }) => name === own),
    );
    expect(noisy!.errorM.mean).not.toBe(ideal!.errorM.mean);
    expect(answerOf(results).realistic).toMatch(/^With real noise/);
  });

  test("lists that are cut off, swapped or missing are refused", async () => {
    const { files } = await exported();
    const cut = files["u.txt"].split("<ue>\n").slice(0, 7).join("<ue>\n");
    await expect(open({ ...files, "u.txt": cut }, LISTS)).rejects.toThrow(
      /u.txt: it lists \d links, but positions in pos.csv has 60/,
    );
    await expect(open({ ...files, "s.txt": files["u.txt"] }, LISTS)).rejects.toThrow(/s.txt: .* Check which leg/);
    await expect(open(files, LISTS.replace("s.txt", "t.txt"))).rejects.toThrow(/l.yaml:4: skins\[0\].toStation is/);
    await expect(open(files, `${LISTS}axes: {}`)).rejects.toThrow(/axes is .* for matrices/);
  });

  test.skipIf(!existsSync(FACTORY))("the factory's folder opens as it is", async () => {
    const { users, skins, reading } = await loadLinks(FACTORY);
    expect([users.count, skins.map(({ reached }) => reached)]).toEqual([280, [true]]);
    expect(reading[2]).toContain("facing -81°");
  });
});
