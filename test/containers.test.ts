// Files that NumPy, SciPy, h5py, hdf5storage and pandas wrote, element by element; and what people type.
import { describe, expect, test } from "vitest";
import { openContainer } from "../src/formats/container.js";
import { valuesOf } from "../src/formats/strides.js";
import { bytesOf, counting, load, open, sourceOf, transposed, valuesIn } from "./support/datasets.js";

const containerOf = (name) => openContainer(sourceOf(name, bytesOf(name)));
const arrayOf = (variable) => ({ data: valuesOf(variable), shape: variable.shape, complex: variable.complex });
const H = counting([6, 4, 5]);

test.each([
  ["H.npy", "H", H],
  ["fortran.npy", "fortran", counting([6, 2, 4, 5])],
  ["compressed.npz", "csi", counting([6, 4, 20])],
  ["groups.h5", "run/csi", counting([40, 4, 5])],
  ["groups.h5", "run/last", counting([4, 5, 40])],
  ["groups.h5", "run/plain", counting([4, 40, 5])],
  ["groups.h5", "half", counting([2, 3, 4], false)],
  ["groups.h5", "scalar", counting([1], false)],
  ["pandas.csv", "pandas", counting([6, 5])],
  ["savetxt-positions.txt", "positions", counting([6, 3], false)],
  ...["v5", "v73"].flatMap((version) => [
    [`${version}.mat`, "H", transposed(H, [1, 2, 0])],
    [`${version}.mat`, "pos", transposed(counting([6, 3], false), [1, 0])],
    [`${version}-nested.mat`, "run.csi", counting([6, 2, 4, 5])],
    [`${version}-nested.mat`, "run.gain", counting([1, 1], false)],
    [`${version}-nested.mat`, "cells{1}", counting([4, 5])],
    [`${version}-nested.mat`, "users(1).H", counting([4, 5])],
  ]),
])("%s holds %s", async (file, name, expected) => {
  expect(arrayOf((await containerOf(file)).variables.find((own) => own.name === name))).toEqual(expected);
});

test("every numeric type of NumPy is read, in both byte orders", async () => {
  const { variables } = await containerOf("types.npz");
  expect(variables).toHaveLength(26);
  for (const variable of variables)
    expect(arrayOf(variable)).toEqual(counting([2, 3, 4], variable.name.includes("_c")));
});

test.each([
  ["fortran.npy", undefined, "samples,arrays,antennas,subcarriers", [6, 2, 4, 5], [1, 0, 3, 2]],
  ["fortran.npy", undefined, "antennas,taps,samples,arrays", [6, 2, 4, 5], [3, 2, 1, 0]],
  ["v5-nested.mat", "run.csi", "subcarriers,samples,columns,rows", [6, 2, 4, 5], [1, 0, 2, 3]],
  ["v73-nested.mat", "run.csi", "samples,arrays,antennas,subcarriers", [6, 2, 4, 5], [1, 0, 3, 2]],
  ["groups.h5", "run/csi", "samples,antennas,subcarriers", [40, 4, 5], [0, 2, 1]],
  ["groups.h5", "/run/last", "antennas,subcarriers,samples", [4, 5, 40], [2, 1, 0]],
  ["groups.h5", "run/plain", "snapshots,samples,antennas", [4, 40, 5], [1, 0, 2]],
])("batches of %s %s as %s", async (file, variable, axes, shape, order) => {
  const dataset = await load(file, { variable: variable && [variable], axes: axes.split(",") });
  for (const step of [1, 3, 17, 40])
    expect(valuesIn(dataset, step)).toEqual([...transposed(counting(shape), order).data]);
});

test.each([
  ["v5.mat", undefined],
  ["v73.mat", undefined],
  ["parts.h5", undefined],
  ["v5-nested.mat", ["users.H"]],
  ["v73-nested.mat", ["users(:).H"]],
  ["v73-nested.mat", ["cells"]],
])("%s %s gives the same channels and positions as the others", async (file, variable) => {
  const dataset = await load(file, { variable });
  expect(dataset.signals).toEqual([{ kind: "subcarriers", width: 4, rows: 5 }]);
  expect(valuesIn(dataset)).toEqual([...transposed(H, [0, 2, 1]).data]);
  expect(dataset.positions).toEqual({ columns: 3, valuesM: counting([6, 3], false).data });
});

test("precision is kept, and a batch owns its memory", async () => {
  const [[double], [single]] = [await load("H.npy"), await load("fortran.npy", { kind: "features" })].map((own) =>
    own.read(1, 3),
  );
  expect([double.values.constructor, single.values.constructor]).toEqual([Float64Array, Float32Array]);
  expect(double.values.buffer.byteLength).toBe(2 * 20 * 16);
});

test("NumPy's dates are times, in their own unit", async () => {
  const { timesS } = await load("compressed.npz");
  expect(timesS![5] - Date.UTC(2024, 0) / 1000).toBeCloseTo(1.25, 5);
});

describe("tables", () => {
  test("numpy.savetxt's complex numbers", async () => {
    const dataset = await load("savetxt.csv");
    expect(valuesIn(dataset)).toEqual([...H.data].filter((_, i) => i % 40 < 10));
  });

  test.each([
    "1+2j,-3.5e1-4j\n5j,6",
    "1 + 2i;-35 - 4i\n0+5i;6+0i",
    "re0,im0,re1,im1\n1,2,-35,-4\n0,5,6,0",
    "id\th1_real\th2_real\th1_imag\th2_imag\r\n7\t1\t-35\t2\t-4\r\n8\t0\t6\t5\t0\r\n\t\t\t\t\r\n",
    "\ufeffRun 3\n\nre;im;re;im\n1,0;2;−35,0;-4\n0;5;6;0\n",
  ])("complex values in %j", async (text) => {
    const dataset = await open({ "a.csv": text });
    expect([dataset.signals, valuesIn(dataset)]).toEqual([
      [{ kind: "vectors", width: 2 }],
      [1, 2, -35, -4, 0, 5, 6, 0],
    ]);
  });

  test("positions and times in the same table never become features", async () => {
    const text =
      "name,time,rss1,X (mm),rss2,y_mm\na,2024-01-01 00:00:01.5,-60,1500,-70,250\nb,2024-01-01T01:00:02+01:00,-61,,-71,\n";
    const dataset = await open({ "a.csv": text });
    expect(valuesIn(dataset)).toEqual([-60, -70, -61, -71]);
    expect(dataset.positions).toEqual({ columns: 2, valuesM: Float64Array.of(1.5, 0.25, NaN, NaN) });
    expect(dataset.timesS![1] - dataset.timesS![0]).toBe(0.5);
    expect(dataset.reading.join(" ")).toContain("Not read: name.");
  });

  test.each([
    "1.5,2\n,\n5,6",
    "1.5;2\n;\n5;6\n;\n;\n",
    "1.5 2\nnan nan\n5 6\n",
    "x,y,z\n1.5,2,\nNaN,4,\n5,6,",
    ",0,1\n0,1.5,2.0\n1,,\n2,5.0,6.0",
    "UE positions (x y)\n1.5 2\nNaN NaN\n5 6",
    'Survey;;\nnote;y;x\n;m;m\n"a;\nb";2;1,5\nc;#N/A;#N/A\nd;6;5',
  ])("positions in %j", async (text) => {
    const dataset = await open({ "a.npz": { H: counting([3, 4]) } }, { positions: "p.csv" }, { "p.csv": text });
    expect(dataset.positions).toEqual({ columns: 2, valuesM: Float64Array.of(1.5, 2, NaN, NaN, 5, 6) });
  });

  test("empty last rows are unknown positions if there are samples for them", async () => {
    const { positions } = await open(
      { "a.npz": { H: counting([3, 4]) } },
      { positions: "p.csv" },
      { "p.csv": "1,2\n,\n,\n" },
    );
    expect([...positions!.valuesM]).toEqual([1, 2, NaN, NaN, NaN, NaN]);
  });

  test("a locator's columns must keep their places", async () => {
    const { signals: expected, resolved: hints } = await open({ "a.csv": "p,q,r\n1,2,3\n4,5,6" });
    expect((await open({ "b.csv": "p,q,r\n1,2,3" }, { expected, hints })).samples).toBe(1);
    await expect(open({ "b.csv": "p,r,q\n1,3,2" }, { expected, hints })).rejects.toThrow('"r" is column 2');
  });

  test("a row that is named as several axes", async () => {
    const dataset = await open(
      { "a.csv": "1,2,3,4,5,6,7,8" },
      { axes: ["samples", "antennas=2", "subcarriers", "complex"] },
    );
    expect(valuesIn(dataset)).toEqual([1, 2, 5, 6, 3, 4, 7, 8]);
  });

  test.each([
    ["a,b\n1,2\n3,4o\n5,6", 'a.csv:3: b is "4o", which is not a number'],
    ["1,2o\n3,4\n5,6", 'a.csv:1: column 2 is "2o"'],
    ["a,b,c\n1,2,3\n4,5,6\n7,8", 'a.csv:4: the row "7,8" has only 2 of 3 cells'],
    ["a,b\n1,2\n3,4\n5,6,7", 'a.csv:4: the row "5,6,7" has 3 cells'],
    ["a,b\n1,5,2,5\n3,5,4,5", 'a.csv:2: the row "1,5,2,5" has 4 cells'],
    ["lat,lon,a\n52.1,13.2,1\n52.2,13.2,2", "positions in a.csv is in degrees"],
    ["id,a,b\n1,2,3\n2,4,5\nTotal,6,8", 'a.csv:4: the row "Total" is no sample'],
    ["hello", "a.csv: no table of numbers"],
  ])("%j is refused", async (text, message) => {
    await expect(open({ "a.csv": text }).then(valuesIn)).rejects.toThrow(message);
  });
});

describe("bad files", () => {
  test.each([
    ["H.npy", 1000, "H.npy: H [6, 4, 5] stops in entry 3 of its first axis (counted from 1). The file is cut off"],
    ["compressed.npz", 2000, /directory is missing .* cut off/],
    ["v5.mat", 1000, "v5.mat: H ends early. The file is cut off"],
    ["v5-nested.mat", 800, "v5-nested.mat: run ends early. The file is cut off"],
    ["v73.mat", 9000, /^v73.mat: .* cut off/],
    ["espargos.tfrecords", 1300, "record 3 (counted from 1) ends early. The file is cut off"],
    ["H.npy", 0, "H.npy: it is empty"],
  ])("%s, cut to %i bytes", async (name, length, message) => {
    await expect(open({ [name]: bytesOf(name).subarray(0, length) })).rejects.toThrow(message);
  });

  test.each([
    ["compressed.npz", 1500, /^compressed.npz: csi.npy .* damaged/],
    ["v5-nested.mat", 700, /^v5-nested.mat: variable 1 .* damaged/],
    ["espargos.tfrecords", 900, "record 2 (counted from 1) fails its checksum"],
  ])("%s, with a bit flipped", async (name, at, message) => {
    const bytes = bytesOf(name);
    bytes[at] ^= 4;
    await expect(open({ [name]: bytes }).then(valuesIn)).rejects.toThrow(message);
  });

  test("a compression that the library lacks is refused, not misread", async () => {
    await expect(load("groups.h5", { variable: ["lzf"] }).then(valuesIn)).rejects.toThrow(/lzf cannot be read .* gzip/);
  });
});
