// The formats that have a layout of their own: sounders' records, Sionna's arrays and path lists.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openDataset } from "../src/dataset/open.js";
import { loadDataset } from "../src/node/datasets.js";
import {
  bytesOf,
  counting,
  DATA,
  load,
  open,
  relativeError,
  sourceOf,
  transposed,
  valuesIn,
} from "./support/datasets.js";

describe("TFRecords", () => {
  const alone = { "a.tfrecords": bytesOf("dichasus/dichasus-a1.tfrecords") };

  test("DICHASUS is shifted, calibrated and assigned as NumPy does it", async () => {
    const dataset = await load("dichasus");
    const expected = await load("dichasus-calibrated.npy", { axes: ["samples", "arrays", "antennas", "subcarriers"] });
    expect(dataset.signals).toEqual(expected.signals);
    expect(relativeError(valuesIn(dataset, 2), valuesIn(expected))).toBeLessThan(1e-6);
    expect([dataset.positions!.valuesM, [...dataset.timesS!]]).toEqual([
      counting([5, 3], false).data,
      [0, 0.25, 0.5, 0.75, 1],
    ]);
    expect(dataset.placeOf(1, 3)).toEqual({
      file: `${DATA}/dichasus/dichasus-a2.tfrecords`,
      where: "csi, array 2, sample 1 (counted from 1)",
    });
  });

  test("alone it is one raw array, which a calibrated locator refuses", async () => {
    const dataset = await open(alone);
    expect([dataset.signals, valuesIn(dataset).slice(0, 4)]).toEqual([
      [{ kind: "subcarriers", width: 4, rows: 80 }],
      [41, -20.5, 121, -60.5],
    ]);
    await expect(open(alone, { hints: (await load("dichasus")).resolved })).rejects.toThrow(
      "Put reftx-offsets-a.json beside it",
    );
    expect(valuesIn(await load("dichasus/dichasus-a1.tfrecords", { hints: dataset.resolved }))).toEqual(
      valuesIn(dataset),
    );
  });

  test.each([
    [{ calibration: ["c.json"] }, '{"sto":[0],"cpo":[0]}', "c.json: sto has 1 value"],
    [{ spec: "c.json" }, '{"antennas":[{"assignments":[[0,4]]}]}', "has 4, but the recording has antennas 0 to 3"],
    [{ positions: ":rot" }, "", "They hold csi, pos-tachy, snr and time"],
  ])("%j is checked", async (options, json, message) => {
    await expect(open(alone, options, { "c.json": json })).rejects.toThrow(message);
  });

  test("opening leaves the channels of later records unread", async () => {
    const one = alone["a.tfrecords"];
    const whole = sourceOf("a.tfrecords", Buffer.concat(Array.from({ length: 100 }, () => one)));
    let bytes = 0;
    const dataset = await openDataset([
      { ...whole, read: (offset, length) => ((bytes += length), whole.read(offset, length)) },
    ]);
    expect([dataset.samples, dataset.positions!.valuesM.at(-1)]).toEqual([300, 9]);
    expect(bytes).toBeLessThan(whole.size / 10);
  });

  test("ESPARGOS is scaled by its rssi", async () => {
    const dataset = await load("espargos.tfrecords");
    expect(valuesIn(dataset)).toEqual(
      [...transposed(counting([3, 2, 4, 5]), [1, 0, 3, 2]).data].map((value) => 10 * value),
    );
    expect([...dataset.timesS!]).toEqual([10, 11, 12]);
  });
});

describe.each(["synthetic", "exact"])("Sionna with a %s array", (name) => {
  test("cir() gives a vector for each path that exists", async () => {
    const dataset = await load(`sionna-cir-${name}.npz`);
    expect([dataset.signals, dataset.listsUnreached]).toEqual([[{ kind: "vectors", width: 4 }], true]);
    expect([...dataset.read(0, 3)[0].offsets]).toEqual([0, 2, 3, 3]);
  });

  test("over a band, it gives what cfr() does", async () => {
    const [summed, cfr] = [
      await load(`sionna-cir-${name}.npz`, { bandwidth: 400e6, subcarriers: 8 }),
      await load(`sionna-cfr-${name}.npy`),
    ];
    expect([summed.signals, cfr.signals]).toEqual([cfr.signals, [{ kind: "subcarriers", width: 4, rows: 8 }]]);
    expect(relativeError(valuesIn(summed, 2), valuesIn(cfr))).toBeLessThan(1e-4);
  });
});

describe("path lists", () => {
  // The paths of make_data.py: amplitude, phase, azimuth and elevation of departure, and delay.
  const PATHS = [[1e-3, 90, 30, -10, 1e-7], [1e-4, 0, -20, 0, 2e-7], [1e-2, 180, 0, -30, 3e-7]]; // prettier-ignore
  const [sin, cos] = [Math.sin, Math.cos].map((own) => (angleDeg) => own((angleDeg * Math.PI) / 180));
  /** Facing +x, the antennas lie at y = ∓λ/4, each pair from the top down. */
  const wave = ([amplitude, phaseDeg, azimuth, elevation], turnDeg = 0) =>
    [
      [-1, 1],
      [-1, -1],
      [1, 1],
      [1, -1],
    ].flatMap(([y, z]) => {
      const angleDeg = phaseDeg + turnDeg + 90 * (y * cos(elevation) * sin(azimuth) + z * sin(elevation));
      return [amplitude * cos(angleDeg), amplitude * sin(angleDeg)];
    });
  const SMALL = { array: [2, 2], facing: [0] };
  const WISECOM = "90 1e-7 -30 210 10 30 -10\n0 2e-7 -50 0 0 -20 0\n<ue>\n<ue>\n180 3e-7 -10 180 0 0 -30\n";
  const TABLE =
    "user,x,y,power (dBm),phase_deg,delayNs,aod_az,aod_zenith\n10,7,8,-10,180,300,0,120\n1,1,2,-30,90,100,30,100\n1,,,-50,0,200,-20,90\n2,4,5,,,,,\n";
  const wisecom = (options) =>
    open({ "Info_BM.txt": WISECOM }, options, { "UE_pos.txt": "UE positions (x y z)\n1 2 3\n4 5 6\n7 8 9" });

  describe.each([
    ["DeepMIMO v3", (options) => load("deepmimo3", { stations: [1], ...options })],
    ["DeepMIMO v4", (options) => load("deepmimo4", { stations: [1], ...options })],
    ["WiSeCom", wisecom],
    ["a table", (options) => open({ "paths.csv": TABLE }, options)],
  ])("%s", (_, openWith) => {
    test("each path is a plane wave over the array", async () => {
      const dataset = await openWith(SMALL);
      expect([...dataset.read(0, 3)[0].offsets]).toEqual([0, 2, 2, 3]);
      expect(
        relativeError(
          valuesIn(dataset, 2),
          PATHS.flatMap((path) => wave(path)),
        ),
      ).toBeLessThan(1e-6);
      expect([dataset.positions.valuesM[2 * dataset.positions.columns], dataset.listsUnreached]).toEqual([7, true]);
    });

    test("a delay turns the phase across the band", async () => {
      const dataset = await openWith({ ...SMALL, bandwidth: 1e6, subcarriers: 4 });
      const expected = [-2, -1, 0, 1].flatMap((k) => wave(PATHS[2], -360 * k * 0.25e6 * PATHS[2][4]));
      expect(relativeError(dataset.read(2, 3)[0].values, expected)).toBeLessThan(1e-6);
    });
  });

  test("DeepMIMO's stations are arrays, whether in .mat or .npz; one file is one station", async () => {
    const [v3, v4] = [await load("deepmimo3"), await load("deepmimo4")];
    expect([v3.signals.length, [...v3.read(0, 3)[1].offsets]]).toEqual([2, [0, 1, 1, 3]]);
    expect(relativeError(valuesIn(v4), valuesIn(v3))).toBeLessThan(1e-6);
    expect((await load("deepmimo3/BS2_UE_0-2.mat")).resolved.stations).toEqual([2]);
    expect((await open({ "renamed.mat": bytesOf("deepmimo3/BS2_UE_0-2.mat") })).samples).toBe(2);
  });

  test("the array faces the strongest paths, and for a locator as it did before", async () => {
    const { resolved, signals } = await wisecom({});
    expect(resolved).toEqual({ stations: [1], array: [8, 4], spacing: 0.5, facing: [16] });
    const other = { "b.txt": "0 0 0 0 0 120 0\n<ue>\n0 0 0 0 0 100 0" };
    expect((await open(other)).resolved.facing).toEqual([110]);
    expect((await open(other, { expected: signals, hints: resolved })).resolved).toEqual(resolved);
    await expect(open(other, { expected: signals })).rejects.toThrow("Give --facing");
  });

  test.each([
    [() => load("deepmimo3", { stations: [3] }), "the data has station 1 and station 2"],
    [() => wisecom({ array: [0, 4] }), "--array is 0x4"],
    [() => wisecom({ bandwidth: 100 }), "Give it in hertz"],
    [() => wisecom({ axes: ["samples"] }), "--axes does not apply"],
    [() => open({ "a.txt": WISECOM.slice(0, -8) }), /^a.txt:5: .* link 3/],
    [() => open({ "a.csv": TABLE.replace("power (dBm)", "level") }), "Call its column powerDb"],
    [() => open({ "a.csv": "1,x,2\nx,3,4\n5,6,x\nsample,powerDb,azimuth\n,,\n" }), "a.csv: no path follows"],
    [() => open({ "a.csv": TABLE.replace(" (dBm)", "") }), "Call its column powerDb"],
    [() => open({ "a.csv": TABLE.replace("-20,90", ",90") }), "a.csv:4: this path lacks"],
    [
      () => open({ "power_t001_tx000_r000.npz": bytesOf("deepmimo4/power_t001_tx000_r000.npz") }),
      "phase_t001_tx000_r000.npz belongs beside it",
    ],
  ])("refusal %#", async (attempt, message) => {
    await expect(attempt()).rejects.toThrow(message);
  });
});

const PUBLIC = "../shared/data/csi";

test.skipIf(!existsSync(PUBLIC)).each([
  ["dichasus-cf0x-delayspreads", 20973, 1],
  ["deepmimo-v3-newyork-3p5", 5148, 3],
  ["wisecom-ris-factory-60ghz", 280, 1],
  ["wisecom-street-73ghz/ds2", 1428, 1],
  ["wisecom-street-73ghz/ds9", 1120, 1],
])("the public set %s opens with no flag", async (name, samples, arrays) => {
  const dataset = await loadDataset([`${PUBLIC}/${name}`]);
  expect([dataset.samples, dataset.signals.length, dataset.positions!.valuesM.length]).toEqual([
    samples,
    arrays,
    3 * samples,
  ]);
  expect(dataset.read(0, samples).every(({ values }) => values.every(Number.isFinite))).toBe(true);
});
