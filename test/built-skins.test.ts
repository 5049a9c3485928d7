// Patterns, printing, mounting and bandwidth, against closed forms in free space.
import { describe, expect, test } from "vitest";
import { askew, bandVectors } from "../src/channel/built-skin.js";
import { cascadeVectors } from "../src/channel/cascade.js";
import { meanSnr } from "../src/channel/path-vectors.js";
import { efficiencyOf } from "../src/design/free-form.js";
import { radians } from "../src/numeric/units.js";
import { directionOf, normalise, scale } from "../src/numeric/vec3.js";
import { sceneOf } from "../src/scene/scene.js";
import { cellsOfBits, printed } from "../src/skin/build.js";
import { frameFacing, inFrame } from "../src/skin/panel.js";
import { MIRROR, phasesOf, slopeBetween } from "../src/skin/profile.js";
import { fanPhases, focusPhases } from "../src/skin/shapes.js";
import { siteOf, SMALL_SCENARIO } from "./support/project.js";
import { box, FREE_SPACE, ground, METAL, trace, WAVELENGTH_M } from "./support/world.js";

const HANDSET = { polarisation: "vertical", offsets: [[0, 0, 0]] } as const;
const MODEL = {
  wavelengthM: WAVELENGTH_M,
  transmitSnr: 1e12,
  handset: HANDSET,
  normalisePaths: false,
  coherent: false,
};
const panel = { positionM: [0, 0, 0], frame: frameFacing(0), columns: 64, rows: 32, spacingWavelengths: 0.25 };
const far = (azimuthDeg) => scale(directionOf(radians(azimuthDeg), 0), 500);
const patterned = (phasesRad, slope = MIRROR) => ({ ...slope, pattern: { name: "", phasesRad } });

function linkOf(stationM, usersM, rest = {}) {
  const station = {
    ...panel,
    positionM: stationM,
    columns: 1,
    rows: 1,
    pattern: "isotropic",
    polarisation: "vertical",
  };
  const [toUsers, toStation] = [usersM, [stationM]].map((targets) => trace(FREE_SPACE, panel.positionM, targets));
  return { panel, station, toUsers, toStation, ...rest };
}

const powersOf = (link, profile, model = MODEL) => Array.from(meanSnr(bandVectors(link, [profile], model)[0]));
const [STATION_M, USER_M] = [far(-30), far(13)];
const AIMED = slopeBetween(panel, normalise(STATION_M), normalise(USER_M));
const [PEAK] = powersOf(linkOf(STATION_M, [USER_M]), AIMED);

test("a ramp gives the same field as a slope and as a map, among other profiles", () => {
  const slope = { horizontal: 0.3, vertical: -0.2 };
  const [asSlope, , asMap] = cascadeVectors(
    linkOf([3, -1, 1], [[2, 1.5, -1]]),
    [slope, MIRROR, patterned(phasesOf(panel, slope))],
    MODEL,
  );
  const size = Math.hypot(...asSlope.values);
  expect(Array.from(asMap.values, (value) => value / size)).toEqual(
    Array.from(asSlope.values, (value) => expect.closeTo(value / size, 4)),
  );
});

test("the tiled sum of a large panel agrees with the exact one, near and far, past an edge and at the rim's part tiles", () => {
  const large = { ...panel, columns: 170, rows: 101 };
  const scene = sceneOf(box([9, 2, 12, 40], 30, METAL), ground(METAL));
  const usersM = [
    [0.8, 0.1, 3],
    [6, -3, 2],
    [30, -8, 1.5],
    [20, 12, 2],
    [50, 1, 5],
  ];
  const [toUsers, toStation] = [usersM, [[25, -20, 7]]].map((targets) =>
    trace(scene, [0, 0, 3], targets, { maxDepth: 2, diffraction: true }),
  );
  const link = { ...linkOf([25, -20, 4], usersM), panel: large, toUsers, toStation };
  const fan = patterned(
    fanPhases(large, [{ horizontal: -0.6, vertical: 0.05, spread: { horizontal: 1.4, vertical: 0.4 } }]),
  );
  const [exact, tiled] = [0, 1e-30].map(
    (negligibleSnr) => cascadeVectors(link, [fan], { ...MODEL, coherent: true, negligibleSnr })[0].values,
  );
  const errors = usersM.map(
    (_, user) =>
      Math.hypot(tiled[2 * user] - exact[2 * user], tiled[2 * user + 1] - exact[2 * user + 1]) /
      Math.hypot(exact[2 * user], exact[2 * user + 1]),
  );
  expect(Math.max(...errors)).toBeLessThan(0.03);
  expect(Math.max(...errors)).toBeGreaterThan(0);
});

test("a focus brings every meta-atom into phase in the near field", () => {
  const endsM = [
    [0.5, -0.2, 0],
    [0.4, 0.1, 0.1],
  ];
  const slope = slopeBetween(panel, ...endsM.map(normalise));
  const lens = focusPhases(
    panel,
    endsM.map((endM) => scale(inFrame(panel.frame, endM), 1 / WAVELENGTH_M)),
  );
  const [flat, focused] = [slope, patterned(lens, slope)].map(
    (profile) => powersOf(linkOf(endsM[0], [endsM[1]]), profile)[0],
  );
  const [one] = powersOf(linkOf(endsM[0], [endsM[1]], { panel: { ...panel, columns: 1, rows: 1 } }), MIRROR);
  expect(focused / one / (64 * 32) ** 2).toBeCloseTo(1, 1);
  expect(flat).toBeLessThan(0.2 * focused);
});

test("a fan lights the sines that it spans, with the power that spreading leaves", () => {
  const sines = [-0.5, -0.15, 0, 0.15, 0.5];
  const link = linkOf(
    far(0),
    sines.map((sine) => far((Math.asin(sine) * 180) / Math.PI)),
  );
  const [, , mirror] = powersOf(link, MIRROR);
  const shares = powersOf(
    link,
    patterned(fanPhases(panel, [{ ...MIRROR, spread: { horizontal: 0.6, vertical: 0 } }])),
  ).map((power) => (power / mirror) * 0.6 * 16);
  expect(shares.map((share) => (share > 0.5 && share < 1.8 ? "lit" : share < 0.05 ? "dark" : share))).toEqual([
    "dark",
    "lit",
    "lit",
    "lit",
    "dark",
  ]);
});

test("each of two sub-panels sends a quarter of the peak its own way", () => {
  const fans = [0.5, -0.25].map((horizontal) => ({ horizontal, vertical: 0, spread: MIRROR }));
  const link = linkOf(far(0), [far(0), far(30), far(-14.4775)]);
  const [, left, right] = powersOf(link, patterned(fanPhases(panel, fans))).map(
    (power) => power / powersOf(link, MIRROR)[0],
  );
  expect([left / Math.cos(radians(30)), right / Math.cos(radians(14.4775))]).toEqual([
    expect.closeTo(0.25, 2),
    expect.closeTo(0.25, 2),
  ]);
});

describe("printing", () => {
  test.each([1, 2, 3])("with %i bits keeps sinc² of the beam", (bits) => {
    const process = { cells: cellsOfBits(bits), lossDb: 0 };
    const expected = (Math.sin(Math.PI / 2 ** bits) / (Math.PI / 2 ** bits)) ** 2;
    expect(efficiencyOf(process)).toBeCloseTo(expected, 3);
    expect(powersOf(linkOf(STATION_M, [USER_M], { process }), AIMED)[0] / PEAK).toBeCloseTo(expected, 1);
  });

  test("loses the decibels that it is given", () =>
    expect(powersOf(linkOf(STATION_M, [USER_M], { process: { lossDb: 3 } }), AIMED)[0] / PEAK).toBeCloseTo(
      10 ** -0.3,
      5,
    ));

  test("takes the nearest cell round the circle, with its amplitude", () => {
    const cells = [
      { phaseRad: 3, amplitude: 0.5 },
      { phaseRad: -1, amplitude: 1 },
    ];
    expect(printed(Float32Array.of(-3, 0.9), { cells, lossDb: 0 })).toMatchObject({
      cells: Uint16Array.of(0, 1),
      amplitudes: Float32Array.of(0.5, 1),
    });
  });
});

describe("mounting", () => {
  test("a mirror that turns by an angle turns its beam by twice that", () => {
    const link = linkOf(far(-20), [far(20), far(24)]);
    const [planned, turned] = [link, askew(link, [0, radians(2), 0], [0, 0], WAVELENGTH_M)].map((own) =>
      powersOf(own, MIRROR),
    );
    expect(turned[1] / planned[0]).toBeCloseTo(1, 1);
    expect(turned[0]).toBeLessThan(0.05 * planned[0]);
  });

  test("a panel that is moved gives what a panel traced at that place does", () => {
    const [stationM, userM] = [
      [2, -1, 0.3],
      [1.5, 1, -0.2],
    ];
    const from = (positionM) => [userM, stationM].map((endM) => trace(FREE_SPACE, positionM, [endM]));
    const [toUsers, toStation] = from([0, 0.02, -0.01]);
    const moved = askew(linkOf(stationM, [userM]), [0, 0, 0], [0.02, -0.01], WAVELENGTH_M);
    const [[own], [traced]] = [moved, { ...linkOf(stationM, [userM]), toUsers, toStation }].map((link) =>
      cascadeVectors(link, [MIRROR], MODEL),
    );
    expect(Math.hypot(own.values[0] - traced.values[0], own.values[1] - traced.values[1])).toBeLessThan(
      0.03 * Math.hypot(...traced.values),
    );
  });
});

test("a wide band averages the squinting beam, and a mirror's not at all", () => {
  const model = { ...MODEL, bandShare: 0.3 };
  const swings = Array.from({ length: 100 }, (_, i) => Math.PI * 16 * AIMED.horizontal * 0.3 * ((i + 0.5) / 100 - 0.5));
  const expected = swings.reduce((sum, swing) => sum + (Math.sin(swing) / swing) ** 2 / 100, 0);
  expect(powersOf(linkOf(STATION_M, [USER_M]), AIMED, model)[0] / PEAK).toBeCloseTo(expected, 2);
  const mirrored = linkOf(far(-20), [far(20)]);
  expect(powersOf(mirrored, MIRROR, model)[0] / powersOf(mirrored, MIRROR)[0]).toBeCloseTo(1, 3);
});

test("only a path that no beam could make heard is left out", () => {
  const link = linkOf(STATION_M, [USER_M]);
  const [kept, dropped] = [0.9, 10].map(
    (factor) => powersOf(link, AIMED, { ...MODEL, negligibleSnr: factor * PEAK })[0],
  );
  expect([kept, dropped]).toEqual([PEAK, 0]);
});

describe("in a scenario", () => {
  const withProfile = (profile, more = "", files = {}) =>
    siteOf(SMALL_SCENARIO.replace("rows: 20", `rows: 20, profile: ${profile}`) + more, files);

  test.each([
    ["{ horizontal: 0.2, spread: { horizontal: 0.5 } }", "spread"],
    ["{ from: [40, 9.1, 8.5], to: [30, 70, 1.5], focus: true }", "focus"],
    ["{ subPanels: [{ horizontal: 0.2 }, { vertical: -0.1, spread: { horizontal: 0.3 } }] }", "sub-panels"],
  ])("%s is a pattern", async (profile, name) => {
    const [{ pattern }] = (await withProfile(profile)).skins[0].codebook;
    expect([pattern!.name, pattern!.phasesRad.length, new Set(pattern!.phasesRad).size > 5]).toEqual([name, 400, true]);
  });

  test.each([
    ["{ file: p.csv }", "", /2 columns and 2 rows, but the skin 20 and 20/],
    ["{ file: q.csv }", "", /profile.file is "q.csv", which cannot be read/],
    ["{ file: p.csv, horizontal: 0.1 }", "", /stand alone/],
    ["{ focus: true }", "", /focus needs from and to/],
    ["{ from: [40, 9.1, 8.5], to: { azimuthDeg: 10 }, focus: true }", "", /only between positions/],
    ["specular", "build: { bits: 2, cells: p.csv }", /build.bits is 2, but build.cells/],
  ])("%s %s is refused", (profile, more, message) =>
    expect(withProfile(profile, more, { "p.csv": "0,90\n180,270\n" })).rejects.toThrow(message),
  );
});
