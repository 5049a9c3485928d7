// Cuts the writing of a folder short at every one of its steps.
import type * as Fs from "node:fs";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { swapFiles } from "../src/node/file-swap.js";
import { checkOutputFolder, writeOutputs } from "../src/node/output-folder.js";
import { folderWith } from "./support/project.js";

const fault = vi.hoisted(() => ({ stepsLeft: Infinity, isFatal: false }));

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof Fs>();
  const faulty =
    (name) =>
    (...input) => {
      const left = fault.stepsLeft--;
      if (left === 0 && name === "writeFileSync") fs.writeFileSync(input[0], input[1].slice(0, 2));
      if (left === 0 || (left < 0 && fault.isFatal)) throw Object.assign(new Error("no space"), { code: "ENOSPC" });
      return name === "writeFileSync" ? fs.writeFileSync(input[0], input[1]) : fs[name](...input);
    };
  const changing = ["mkdirSync", "writeFileSync", "renameSync", "rmSync"];
  return { ...fs, ...Object.fromEntries(changing.map((name) => [name, faulty(name)])) };
});

const KIND = { command: "run", names: ["figures/a.svg", "gone.csv", "added.csv", "results.json"] };
const OLD = { "figures/a.svg": "old a", "gone.csv": "old b", "results.json": "old c" };
const NEW = { "figures/a.svg": "new a", "added.csv": "new b", "results.json": "new c" };

const write = (folder, files, kind = KIND) => writeOutputs(folder, kind, new Map(Object.entries(files)));

function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => !name.startsWith(".") && statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

function withOld() {
  const folder = folderWith({});
  write(folder, OLD);
  return folder;
}

/** The error, if the work has that many steps. After a fatal fault, as after a kill, nothing more reaches the disk. */
function failAt(step, isFatal, work) {
  Object.assign(fault, { stepsLeft: step, isFatal });
  try {
    return void work();
  } catch (error) {
    return error as Error;
  } finally {
    fault.stepsLeft = Infinity;
  }
}

function expectNoMix(folder) {
  const found = contentsOf(folder);
  expect(new Set(Object.values(found).map((text) => text.slice(0, 3))).size).toBeLessThan(2);
  expect([OLD, NEW, undefined]).toContainEqual(found["results.json"] && found);
}

test("a kill at any step leaves no mix, and the next command finds a whole result, even if it is killed too", () => {
  const outcomes = new Set();
  for (let step = 0; failAt(step, true, write.bind(null, withOld(), NEW)); step++) {
    for (let second = 0; ; second++) {
      const folder = withOld();
      failAt(step, true, () => write(folder, NEW));
      expectNoMix(folder);
      const killedAgain = failAt(second, true, () => checkOutputFolder(folder, KIND));
      expectNoMix(folder);
      checkOutputFolder(folder, KIND);
      expect([OLD, NEW]).toContainEqual(contentsOf(folder));
      outcomes.add(contentsOf(folder)["results.json"]);
      expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([".skinchart.json"]);
      if (!killedAgain) break;
    }
  }
  expect([...outcomes]).toEqual(["old c", "new c"]);
});

test("a full disk at any step leaves a whole result at once, and says what to do", () => {
  const outcomes: object[] = [];
  for (let folder, error; (folder = withOld()), (error = failAt(outcomes.length, false, () => write(folder, NEW)));) {
    expect(error.message).toContain("cannot be written (no space). Make room");
    outcomes.push(contentsOf(folder));
  }
  // The last step only tidies up.
  expect(outcomes).toEqual([...Array(outcomes.length - 1).fill(OLD), NEW]);
});

test("of two writers at once, the later one wins whole", () => {
  const folder = withOld();
  const text = () => (write(folder, NEW), "{}");
  const swap = { old: Object.keys(OLD), files: new Map([["results.json", "lost"]]), seal: { name: "seal", text } };
  expect(() => swapFiles(folder, "run", swap)).toThrow("another skinchart run started on this folder");
  expect(contentsOf(folder)).toEqual(NEW);
});

test.each([
  ["a folder", (path) => mkdirSync(path)],
  ["a link to nothing", (path) => symlinkSync("absent", path)],
])("%s in place of an earlier file is not replaced", (_, make) => {
  const folder = withOld();
  rmSync(join(folder, "results.json"));
  make(join(folder, "results.json"));
  expect(() => write(folder, NEW)).toThrow("results.json: this file was not written by skinchart run");
});

test.each(["gone.csv", "results.json"])("%s is kept once it has been edited, until it is moved", (name) => {
  const folder = withOld();
  writeFileSync(join(folder, name), "mine");
  expect(() => write(folder, NEW)).toThrow(`${name}: this file has changed since skinchart run wrote it`);
  expect(contentsOf(folder)).toEqual({ ...OLD, [name]: "mine" });
  rmSync(join(folder, name));
  write(folder, NEW);
  expect(contentsOf(folder)).toEqual(NEW);
});

test("a name that another command has taken over is that command's", () => {
  const folder = withOld();
  for (const name of Object.keys(OLD)) rmSync(join(folder, name));
  write(folder, NEW, { ...KIND, command: "design" });
  expect(() => write(folder, OLD)).toThrow("not written by skinchart run");
});

test("numbered files of an earlier, larger result are removed", () => {
  const folder = folderWith({});
  const kindOf = (...names) => ({ command: "export", names, numbered: /^\d\.ply$/ });
  write(folder, { "0.ply": "", "1.ply": "" }, kindOf("0.ply", "1.ply"));
  write(folder, { "0.ply": "" }, kindOf("0.ply"));
  expect(existsSync(join(folder, "1.ply"))).toBe(false);
});
