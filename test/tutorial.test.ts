// Runs docs/own-channels.md as it is written.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, skinchart } from "./support/project.js";

const page = readFileSync("docs/own-channels.md", "utf8");
const blocks = (language) =>
  Array.from(page.matchAll(new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``, "g")), ([, text]) => text);
const folder = folderWith({});
const numbers = (name) =>
  readFileSync(join(folder, name), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",").map(Number));
cpSync("examples/hall", folder, { recursive: true });
const runs = blocks("sh")
  .flatMap((text) => text.trim().split("\n"))
  .map((line) => skinchart(folder, ...line.split(" ").slice(2)));

test("the commands run, and the samples are found within their radii", () => {
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  const truth = numbers("today-truth.csv");
  const inside = numbers("today.csv").filter(
    ([x, y, radiusM], i) => radiusM < 1 && Math.hypot(x - truth[i][0], y - truth[i][1]) <= radiusM,
  );
  expect(inside.length).toBeGreaterThanOrEqual(30);
});

test("what the page shows of the output is what is printed", () => {
  const words = (text) => text.replaceAll(/\s+/g, " ").trim();
  const printed = words(runs.map(({ stdout }) => stdout).join(""));
  for (const text of blocks("text")) expect(printed).toContain(words(text));
});

test("the script gives the command's positions", () => {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/skinchart"));
  writeFileSync(join(folder, "script.mjs"), blocks("js")[0]);
  const output = execFileSync(process.execPath, ["script.mjs"], { cwd: folder, encoding: "utf8" });
  expect(output.trim().split(" ").map(Number)).toEqual(
    numbers("today.csv")[0].map((value) => expect.closeTo(value, 3)),
  );
});

test("locate replaces its own file, but no other", () => {
  const locate = (out) => skinchart(folder, "locate", "chart/locator.npz", "today.mat", "--out", out);
  expect(locate("today.csv").status).toBe(0);
  expect(locate("today-truth.csv").stderr).toMatch(/^error: today-truth.csv: this file was not written by skinchart/m);
});
