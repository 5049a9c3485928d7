// Tables as people and spreadsheets save them.
import { describe, expect, test } from "vitest";
import { readPointList } from "../src/formats/point-list.js";
import { counting, open, valuesIn } from "./support/datasets.js";

const pointsIn = async (text) => [...readPointList({ name: "p.csv", text }).values].filter((_, i) => i % 3 < 2);
const positionsIn = async (text) => {
  const { positions } = await open({ "H.npz": { H: counting([3, 4]) } }, { positions: "p.csv" }, { "p.csv": text });
  return [...positions!.valuesM];
};
const POSITIONS = [1250.75, -2, 3.5, 4, 5, 6];

describe.each([
  ["a point list", pointsIn],
  ["a table of positions", positionsIn],
])("%s", (_, read) => {
  test.each([
    'x,y\n"1,250.75",-2\n3.5,4\n5,6',
    "x;y\n1.250,75;-2\n3,5;4\n5;6",
    "x\ty\n1\u00a0250,75\t-2\n3,5\t4\n5\t6",
    "x;y\n1'250.75;-2\n3.5;4\n5;6",
    "```csv\nx,y\n1250.75,-2\n3.5,4\n5,6\n```\n",
  ])("reads %j", async (text) => expect(await read(text)).toEqual(POSITIONS));

  test.each(["x;y\n1,250;2\n3,5;4\n5;6", "x;y\n1.250;2\n3;4\n5;6", "x;y\n1.250;2\n3.5;4,5\n5;6"])(
    "takes three digits for decimals in %j",
    async (text) => expect((await read(text))[0]).toBe(1.25),
  );

  test.each([
    ["x;y\n3,5;4\n1.250;2\n5;6", 'p.csv:3: the "." in "1.250" may mark thousands, as the file also has "3,5"'],
    ["x\ty\n1,250\t2\n1,250.75\t4\n5\t6", 'p.csv:2: the "," in "1,250" may mark thousands'],
    ["x;y\n1,25.75;2\n3;4\n5;6", 'p.csv:2: x is "1,25.75", which is not a number'],
  ])("refuses %j", (text, message) => expect(read(text)).rejects.toThrow(message));
});

test.each(["Survey,", "sep=,"])("%j above a table without a header is a title", async (title) =>
  expect(await positionsIn(`${title}\n1250.75,-2\n3.5,4\n5,6`)).toEqual(POSITIONS),
);

test("faulty rows above a repeated header are not lost", () =>
  expect(positionsIn("x,y\n1,oops\nx,y\n1,2\n3,4")).rejects.toThrow('p.csv:2: y is "oops"'));

const featuresWith = (title, cells, options = {}) =>
  open({ "f.csv": `${title},a,b\n${cells.map((cell, i) => `${cell},${i},7`).join("\n")}` }, options);

test.each(["(61.5)", "61.5-", "-61 dBm"])("a column of cells such as %s is not passed over", (cell) =>
  expect(featuresWith("rssi", [cell, cell]).then(valuesIn)).rejects.toThrow(`f.csv:2: rssi is "${cell}"`),
);

test.each(["room 1", "192.168.100.200"])("a column of cells such as %s is text", async (cell) =>
  expect(valuesIn(await featuresWith("place", [cell, cell]))).toEqual([0, 7, 1, 7]),
);

test.each(["2024-05-07", "2024/05/07", "07.05.2024"])("the day %s is in May", async (day) => {
  const { timesS } = await featuresWith("time", [`${day} 14:30:05`, `${day} 14:30:06.5`]);
  expect([...timesS!]).toEqual([5, 6.5].map((seconds) => Date.UTC(2024, 4, 7, 14, 30) / 1000 + seconds));
});

test("a spreadsheet's days are not taken for seconds", async () => {
  const days = [45429.60422454, 45429.60423611];
  await expect(featuresWith("time", days)).rejects.toThrow("seems to be a spreadsheet's days");
  expect([...(await featuresWith("time", days, { timeUnit: "s" })).timesS!]).toEqual(days);
  expect([...(await featuresWith("time", [45429, 45429.1])).timesS!]).toEqual([45429, 45429.1]);
});

test("a variable in the wrong case is suggested", () => {
  const arrays = { F1: counting([3, 4]), direct: counting([3, 4]) };
  return expect(open({ "a.npz": arrays }, { variable: ["DIRECT"] })).rejects.toThrow("Did you mean direct?");
});
