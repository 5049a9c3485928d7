// Which variable, which axes, which positions; and how several files join.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dump } from "npyjs";
import { describe, expect, test } from "vitest";
import { datasetOf, openDataset } from "../src/dataset/open.js";
import { loadDataset } from "../src/node/datasets.js";
import { bytesOf, counting, DATA, load, open, sourceOf, transposed, valuesIn } from "./support/datasets.js";
import { folderWith, skinchart } from "./support/project.js";

const real = (shape) => counting(shape, false);
const npy = ({ data, shape, complex }) => new Uint8Array(dump(data, shape, complex ? { dtype: "c16" } : {}));

/** [count, side, side]: v·vᴴ + I for a different v each. */
function covariances(count, side, complex = true) {
  const data = [] as number[];
  for (let s = 1; s <= count; s++)
    for (let i = 0; i < side; i++)
      for (let j = 0; j < side; j++)
        data.push(Math.cos(s * (i - j)) + Number(i === j), ...(complex ? [Math.sin(s * (i - j))] : []));
  return { data: Float64Array.from(data), shape: [count, side, side], complex };
}
const COVARIANCE = { kind: "covariance", width: 4, rows: 4 };
const SUBCARRIERS = { kind: "subcarriers", width: 4, rows: 5 };

describe("without flags", () => {
  const distances = { ...real([7, 2, 2]), data: new Float64Array(28).map((_, i) => [0, 3, 3, 0][i % 4]) };
  test.each([
    [counting([7, 4]), [{ kind: "vectors", width: 4 }]],
    [counting([7, 4, 5]), [SUBCARRIERS]],
    [counting([7, 1, 4, 5]), [SUBCARRIERS]],
    [counting([7, 4, 4]), [{ kind: "subcarriers", width: 4, rows: 4 }]],
    [covariances(7, 4), [COVARIANCE]],
    [covariances(7, 4, false), [COVARIANCE]],
    [transposed(covariances(7, 4), [1, 2, 0]), [COVARIANCE]],
    [{ ...covariances(14, 4), shape: [7, 2, 4, 4] }, [COVARIANCE, COVARIANCE]],
    [real([7, 4, 4]), [{ kind: "features", width: 16, rows: 1 }]],
    [distances, [{ kind: "features", width: 4, rows: 1 }]],
  ])("case %#", (H, signals) => {
    const dataset = datasetOf({ H });
    expect([dataset.samples, dataset.signals]).toEqual([7, signals]);
  });

  test("covariances keep their rows and columns when the samples are last, and real ones become complex", () => {
    expect(valuesIn(datasetOf({ R: transposed(covariances(7, 4), [1, 2, 0]) }))).toEqual([...covariances(7, 4).data]);
    expect(valuesIn(datasetOf({ R: covariances(7, 4, false) }))).toEqual(
      [...covariances(7, 4, false).data].flatMap((re) => [re, 0]),
    );
  });

  test("the number of positions shows the axis of the samples, and the reading says so", () => {
    const dataset = datasetOf({ H: counting([4, 7, 5]), uePos: real([2, 7]), tx_pos: real([4, 3]), t: real([5]) });
    expect(dataset.resolved).toEqual({ variable: ["H"], axes: ["antennas", "samples", "subcarriers"] });
    expect([...dataset.positions!.valuesM.subarray(0, 4)]).toEqual([1, 8, 2, 9]);
    expect(dataset.timesS).toBeUndefined();
    expect(dataset.reading.join("\n")).toMatch(/samples are on axis 2.*\nNot read: tx_pos and t\./);
    expect(dataset.placeOf(0, 2)).toEqual({ file: "memory", where: "H, sample 3 (counted from 1)" });
  });

  test("positions without a telling name are suggested, not assumed", () => {
    const { positions, reading } = datasetOf({ H: counting([7, 4]), P: real([7, 2]) });
    expect([positions, reading.at(-1)]).toEqual([undefined, "If P holds the positions, give --positions :P."]);
  });

  test("the caller's array is never handed out", () => {
    const H = counting([7, 4]);
    datasetOf({ H }).read(0, 7)[0].values.fill(0);
    expect(H).toEqual(counting([7, 4]));
  });
});

test("a named axis of real and imaginary parts", () => {
  const H = transposed({ ...counting([7, 4]), shape: [7, 4, 2], complex: false }, [2, 0, 1]);
  expect(valuesIn(datasetOf({ H }, { axes: ["complex", "samples", "antennas"] }))).toEqual([...counting([7, 4]).data]);
});

test("units, from flags and from names", () => {
  const H = counting([4, 5]);
  const flagged = datasetOf(
    { H, p: real([4, 2]), q: real([4]) },
    { positions: "p", positionUnit: "cm", times: "q", timeUnit: "ms" },
  );
  expect([flagged.positions!.valuesM[1], flagged.timesS![3]]).toEqual([0.02, 0.004]);
  const named = datasetOf({ H, pos_mm: real([4, 2]), timeMs: real([4]) });
  expect([named.positions!.valuesM[1], named.timesS![3]]).toEqual([0.002, 0.004]);
});

test.each([`${DATA}/positions.npy`, `${DATA}/v73.mat`, `${DATA}/v5.mat:pos`, `${DATA}/v5-nested.mat:users.pos`])(
  "--positions %s",
  async (positions) => expect((await load("H.npy", { positions })).positions!.valuesM).toEqual(real([6, 3]).data),
);

test.each([
  [{ H: counting([7, 4]), G: counting([7, 4]) }, {}, /H .* or G .* could be the channels. Choose with --variable H/],
  [{ H: counting([7, 4]), G: counting([7, 4]) }, { variable: ["HH"] }, /called "HH". Did you mean H\?/],
  [
    { H: counting([7, 7, 4]), pos: real([7, 2]) },
    {},
    "--axes samples,antennas,subcarriers or --axes antennas,samples,subcarriers",
  ],
  [{ H: counting([7, 2, 4, 5]) }, {}, "such as --axes samples,arrays,antennas,subcarriers"],
  [
    { H: counting([7, 4]), pos: real([6, 2]) },
    {},
    "pos in a.npz has 6 rows, but no axis of H (complex128 [7, 4]) has that length",
  ],
  [
    { H: counting([7, 4]), pos: real([4, 2]) },
    { axes: ["samples", "antennas"] },
    "has 4 rows, but there are 7 samples",
  ],
  [{ H: counting([7, 4]), pos: real([7, 2]), loc: real([7, 3]) }, {}, "Choose with --positions a.npz:pos"],
  [{ H: counting([7, 4]), p: real([7, 5]) }, { positions: "a.npz:p" }, "p (float64 [7, 5]) cannot be positions"],
  [
    { H: counting([2, 4]), pos: { ...real([2, 2]), data: Float64Array.of(1, 2, 3, Infinity) } },
    {},
    "infinite for sample 2",
  ],
  [{ H: counting([2, 4]), time: { ...real([2]), data: Float64Array.of(1, NaN) } }, {}, "is NaN for sample 2"],
  [{ H: counting([7, 4]) }, { positions: "b.npy" }, "b.npy: there is no such file"],
  [{ H: counting([7, 4]) }, { axes: ["samples", "antenna"] }, "Did you mean antennas?"],
  [{ H: counting([7, 4, 5]) }, { axes: ["samples", "antennas"] }, "it has 3 axes"],
  [{ H: counting([7, 4, 4]) }, { axes: ["samples", "antennas", "antennas"] }, "it is not Hermitian"],
  [{ H: counting([7, 4, 4]) }, { kind: "covariance" }, "holds no Hermitian matrices"],
  [{ H: counting([7, 4]) }, { bandwidth: 1e8 }, "--bandwidth does not apply"],
  [{ H: counting([0, 4]) }, { variable: ["H"] }, "its channels are empty"],
])("refusal %#", async (arrays, options, message) => {
  await expect(open({ "a.npz": arrays }, options)).rejects.toThrow(message);
});

describe("several files", () => {
  const files = (...shapes) => Object.fromEntries(shapes.map((shape, i) => [`${"abc"[i]}.npy`, npy(counting(shape))]));
  const withPositions = (own, count, options = {}) =>
    open(own, { positions: "p.npy", ...options }, { "p.npy": npy(real([count, 2])) });

  test("the positions tell arrays from samples", async () => {
    const [arrays, samples] = [
      await withPositions(files([7, 4], [7, 5]), 7),
      await withPositions(files([4, 7], [4, 6]), 13),
    ];
    expect([arrays.samples, arrays.signals.map(({ width }) => width)]).toEqual([7, [4, 5]]);
    expect(valuesIn(samples, 5)).toEqual([7, 6].flatMap((count) => [...transposed(counting([4, count]), [1, 0]).data]));
    expect(samples.placeOf(0, 8)).toEqual({ file: "b.npy", where: "b, sample 2 (counted from 1)" });
  });

  test("so do positions that each file has", async () => {
    const part = (shift) => ({
      H: counting([7, 4]),
      time: real([7]),
      pos: { ...real([7, 2]), data: real([7, 2]).data.map((x) => x + shift) },
    });
    expect((await open({ "a.npz": part(0), "b.npz": part(0) })).signals).toHaveLength(2);
    const { samples, positions, timesS } = await open({ "a.npz": part(0), "b.npz": part(100) });
    expect([samples, positions!.valuesM[14], timesS!.length]).toEqual([14, 101, 14]);
    await expect(open({ "a.npz": part(0), "b.npz": { H: counting([7, 4]) } })).rejects.toThrow(
      "b.npz: it has no positions",
    );
  });

  test("otherwise --join does", async () => {
    await expect(open(files([7, 4], [7, 4]))).rejects.toThrow("Give --join arrays or --join samples");
    expect((await open(files([7, 4], [7, 4]), { join: "samples" })).samples).toBe(14);
    await expect(open(files([7, 4], [6, 4]), { join: "arrays" })).rejects.toThrow(/^b.npy: it ends with b, sample 6/);
    await expect(open(files([7, 4], [6, 5]), { join: "samples" })).rejects.toThrow(
      /^b.npy: .* 5 antennas, but .* 4 antennas/,
    );
  });

  test("KU Leuven's folder has a file for each sample, and millimetres", async () => {
    const samples = Array.from({ length: 11 }, (_, i) => [
      `channel_measurement_${i}.npy`,
      npy({ ...counting([4, 5]), data: new Float64Array(40).fill(i) }),
    ]);
    const labels = {
      "user_positions.npy": npy(real([11, 3])),
      "antenna_positions.npy": npy(real([4, 3])),
      README: "text",
    };
    const dataset = await loadDataset([folderWith({ ...Object.fromEntries(samples), ...labels })]);
    expect([dataset.signals, dataset.positions!.valuesM[1]]).toEqual([[SUBCARRIERS], 0.002]);
    expect(valuesIn(dataset).filter((_, i) => i % 40 === 0)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  });
});

describe("for a locator", () => {
  const fitted = datasetOf({ H: counting([4, 5, 7]), pos: real([7, 2]) });
  const locating = { expected: fitted.signals, hints: fitted.resolved };

  test.each([
    [[4, 5, 9], 9],
    [[9, 4, 5], 9],
    [[4, 5], 1],
    [[1, 4, 5], 1],
  ])("%j has %i samples, with or without hints", (shape, samples) => {
    for (const options of [locating, { expected: fitted.signals }]) {
      const dataset = datasetOf({ other: counting(shape) }, options);
      expect([dataset.samples, dataset.signals]).toEqual([samples, fitted.signals]);
    }
  });

  test("the hints choose the variable", () => {
    expect(datasetOf({ Y: counting([4, 5, 9]), H: counting([4, 5, 8]) }, locating).samples).toBe(8);
  });

  test("data of another kind or shape is not bent to fit", () => {
    const expected = [{ kind: "vectors", width: 4 }];
    const hints = { axes: ["samples", "antennas", "snapshots"] };
    expect(datasetOf({ R: covariances(7, 4) }, { expected, hints }).signals).toEqual([COVARIANCE]);
    expect(datasetOf({ H: counting([9, 5, 4]) }, locating).signals).toEqual([
      { kind: "subcarriers", width: 5, rows: 4 },
    ]);
  });
});

test.each([
  [false, [50_000, 16]],
  [true, [16, 50_000]],
])("opening a large array and reading a batch touches little of it (samples last: %s)", async (_, shape) => {
  const whole = sourceOf("a.npz", { H: { data: new Float64Array(1_600_000), shape, complex: true } });
  let bytes = 0;
  const source = { ...whole, read: (offset, length) => ((bytes += length), whole.read(offset, length)) };
  const axes = shape.map((length) => (length === 16 ? "antennas" : "samples"));
  expect((await openDataset([source], { axes })).read(20_000, 20_200)[0].values).toHaveLength(6400);
  expect(bytes).toBeLessThan(whole.size / 50);
});

describe("skinchart inspect", () => {
  const folder = folderWith({
    "a.mat": bytesOf("v73.mat"),
    "b.npy": bytesOf("fortran.npy"),
    "c.npy": bytesOf("H.npy").subarray(0, 900),
  });

  test("lists the variables, and how they are read", () => {
    const { stdout, status } = skinchart(folder, "inspect", "a.mat", "--position-unit", "cm");
    expect(stdout).toMatch(
      /a.mat: MATLAB v7.3\n.*\n +H +complex double +\[4, 5, 6\] +magnitude 1.118 to 134.2\n +pos +double +\[3, 6\] +1 to 18\n +note +text/,
    );
    expect(stdout.replaceAll("\n", " ")).toMatch(/read as \[antennas, subcarriers, samples\].* in cm/);
    expect(status).toBe(0);
  });

  test("names the flag that is needed, and takes it", () => {
    const flag = /--axes\s+([\w,]+)/.exec(skinchart(folder, "inspect", "b.npy").stdout)![1];
    expect(skinchart(folder, "inspect", "b.npy", "--axes", flag).stdout.replaceAll("\n", " ")).toContain(
      "6 samples, with 2 arrays",
    );
  });

  test("fails on what cannot be listed", () => {
    mkdirSync(join(folder, "other"));
    writeFileSync(join(folder, "other/notes.md"), "");
    for (const [path, message] of [
      ["c.npy", "cut off"],
      ["other", "holds no .npy"],
      ["d.npy", "no such file"],
    ])
      expect(skinchart(folder, "inspect", path)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});
