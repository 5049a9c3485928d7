import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readPhaseMap, writePhaseMap } from "../src/formats/phase-map.js";
import { readUnitCells } from "../src/formats/unit-cells.js";
import { wrappedRad } from "../src/skin/profile.js";

const DEG = Math.PI / 180;
const mapOf = (text: string) => readPhaseMap({ name: "map.csv", text });
const cellsOf = (text: string) => readUnitCells({ name: "cells.csv", text });
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

describe("phase maps", () => {
  const phasesRad = Float32Array.from([10, 20, 30, -40, 359.999, 60], (phaseDeg) => phaseDeg * DEG);
  const text = writePhaseMap(phasesRad, 3, 2);

  test("the file looks like the panel from the front", () => {
    expect(text.split("\n")).toEqual([expect.stringMatching(/^# /), "20.00,320.00,60.00", "10.00,30.00,0.00", ""]);
  });

  test("any map returns within 0.01°, and is written again as the same text", () => {
    const side = fc.integer({ min: 1, max: 6 });
    const phase = fc.oneof(fc.float({ min: -7, max: 7, noNaN: true }), fc.constantFrom(0, DEG, 2 * DEG, Math.PI));
    fc.assert(
      fc.property(side, side, fc.array(phase, { minLength: 36, maxLength: 36 }), (columns, rows, phases) => {
        const written = writePhaseMap(Float32Array.from(phases), columns, rows);
        const read = mapOf(written);
        expect([read.columns, read.rows]).toEqual([columns, rows]);
        read.phasesRad.forEach((own, atom) =>
          expect(Math.abs(wrappedRad(own - phases[atom]))).toBeLessThan(0.01 * DEG),
        );
        expect(writePhaseMap(read.phasesRad, columns, rows)).toBe(written);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each([
    ["semicolons and decimal commas", "20,0;320,0;60,0\r\n10,0;30,0;0,0\r\n;;\r\n"],
    ["spaces, as numpy.savetxt writes", "2.0e+01 -4.0e+01 6.0e+01\n1.0e+01 3.0e+01 0.0e+00\n"],
    ["pandas' header and index", ",0,1,2\n0,20,320,60\n1,10,30,360\n"],
  ])("reads %s", (_, own) => expect(mapOf(own)).toEqual(mapOf(text)));

  test.each([
    ["0.1,3.1\n6.2,1.5\n", /seem to be in radians/],
    ["# radians\n0.1,13.1\n26.2,1.5\n", /seem to be in radians/],
    ["10,20,30\n40,50\n70,80,90\n", /map.csv:2: .* only 2 of 3 cells/],
    ["10,20\n40,50,60\n70,80\n", /map.csv:2: .* 3 cells/],
    ["10,20\n40,5o\n70,80\n", /map.csv:2: the cell in column 2 is "5o"/],
    ["10,20\n#REF!,50\n70,80\n", /map.csv:2: the cell in column 1 is "#REF!"/],
    ["10,20\n,50\n70,80\n", /map.csv:2: the cell in column 1 is empty/],
    [text.replace(/10.00.*\n/, ""), /3 columns and 1 rows, but its comment says 3 and 2/],
    [text.replace("version 1", "version 2"), /newer skinchart/],
    ["", /no table of numbers/],
  ])("refuses %j", (own, message) => expect(() => mapOf(own)).toThrow(message));
});

describe("unit cells", () => {
  test.each([
    "phase (deg),loss (dB),patch (mm)\n90,0,1\n225,6.0206,2\n",
    "Size;Phase;S11\n1;90;0\n2;-135;-6,0206\n",
    "name,patch_m,phase_rad,magnitude\na,0.001,1.570796,1\nb,0.002,-2.356194,0.5\n",
    'L [um],Freq [GHz],"dB(S(1,1)) []","ang_deg(S(1,1)) [deg]"\n1000,30,0,90\n2000,30,-6.0206,-135\n',
    "side\tphase\t|S11|\ncm\t°\t-\n0.1\t90\t1\n0.2\t-135\t0.5\n",
  ])("reads %j", (text) => {
    const values = cellsOf(text).flatMap(({ phaseRad, amplitude, patchM }) => [phaseRad, amplitude, ...patchM!]);
    expect(values).toEqual(near([90 * DEG, 1, 1e-3, 1e-3, -135 * DEG, 0.5, 2e-3, 2e-3]));
  });

  test("loss and size are optional, and a patch may be oblong", () => {
    expect(cellsOf("phase\n0\n90\n")[1]).toEqual({ phaseRad: 90 * DEG, amplitude: 1 });
    expect(cellsOf("height,width,phase\n1,2,0\n0,0,90\n")[0].patchM).toEqual([2e-3, 1e-3]);
  });

  test("a table's frequency must be the carrier's, in any unit", () => {
    const at = (value) => () => readUnitCells({ name: "cells.csv", text: `phase,freq\n0,${value}\n90,${value}` }, 28e9);
    for (const value of [28, 27_900, 28e9]) expect(at(value)()).toHaveLength(2);
    expect(at(30)).toThrow('"freq" is 30, but the scenario is at 28 GHz');
  });

  test("the example fits a pitch of 2.5 mm", () => {
    const cells = cellsOf(readFileSync("examples/district/unit-cells.csv", "utf8"));
    expect(cells).toHaveLength(16);
    expect(Math.max(...cells.flatMap(({ patchM }) => patchM!))).toBeCloseTo(2.4e-3, 9);
  });

  test.each([
    ["phase,patch (m)\n0,1.2\n90,2.1\n", /is 2.1 m, which is no size.*\(mm\)/],
    ["phase,patch\n0,0.0012\n90,0.0021\n", /is 0.0021 mm, which is no size.*\(m\)/],
    ["phase,magnitude\n0,0.9\n90,1.2\n", /cells.csv:3: magnitude is 1.2, which is a gain/],
    ["phase,S11 (dB)\n0,0.9\n90,0.2\n", /cells.csv:2: .* gain/],
    ["phase,loss\n0,-0.9\n90,-0.2\n", /cells.csv:2: .* gain/],
    ["phase,loss (%)\n0,9\n90,2\n", /cannot be in percent/],
    ["phase,loss\n0,\n90,1\n", /cells.csv:2: loss is empty/],
    ["phase,size\n0,1\n90,2 mm\n", /cells.csv:3: size is "2 mm"/],
    ["phase\n90\n", /only one cell/],
    ["phase\n90\n450\n", /same for every cell/],
    [`phase\n${"90\n".repeat(4097)}`, /4097 cells, and the limit is 4096/],
    ["phase\n0\n3.14\n", /radians/],
    ["phase (rad)\n0\n180\n", /cells.csv:3: .* degrees/],
    ["0,1\n90,1\n", /no column is called phase/],
    ["phase,R (dB)\n0,-1\n90,-2\n", /"R \(dB\)" is unknown/],
    ["phase,height\n0,1\n90,2\n", /a width and a height/],
    ["phase,Freq (GHz)\n0,28\n90,30\n", /several values/],
  ])("refuses table %#", (text, message) => expect(() => cellsOf(text)).toThrow(message));
});
