// How quickly the studio answers in Chromium, and its study beside the command line's. Arguments name the district's scenarios.
import { max, median } from "d3-array";
import type { Locator, Page } from "playwright-core";
import { launchBrowser, startStudio } from "../scripts/browser.js";
import { describeMachine, DISTRICT, printTable, scratchFolder, skinchart } from "./harness.js";

const EDITS = 7;
const VISITS = 3;
const browser = await launchBrowser();

/** Runs in the page: when the map was last painted, and the longest time that it could not answer. */
const WATCH = `
  Object.assign(globalThis, { paintedMs: 0, longestMs: 0, editedMs: 0 });
  const isMap = (node) => node.nodeName === "CANVAS" && node.parentElement?.className === "raster";
  new MutationObserver((changes) => {
    if (changes.some(({ addedNodes }) => [...addedNodes].some(isMap))) requestAnimationFrame(() => (paintedMs ||= performance.now()));
  }).observe(document, { childList: true, subtree: true });
  new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (longestMs = Math.max(longestMs, duration)))).observe({ type: "longtask" });
  addEventListener("keydown", ({ timeStamp }) => ([editedMs, paintedMs] = [timeStamp, 0]), true);`;

async function secondsToPaint(page: Page): Promise<number> {
  return (
    (await (
      await page.waitForFunction<number>("paintedMs && paintedMs - editedMs", undefined, { polling: 100 })
    ).jsonValue()) / 1000
  );
}

/** Every other edit comes while the full result of the last one is being computed. */
async function timeEdits(page: Page, targetOf: (edit: number) => Locator, key: string): Promise<string> {
  const seconds: number[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await targetOf(edit).focus();
    await page.waitForTimeout(edit % 2 === 0 ? 200 : 2000);
    await page.keyboard.press(key);
    seconds.push(await secondsToPaint(page));
  }
  return `${median(seconds)!.toFixed(2)} (${max(seconds)!.toFixed(2)})`;
}

async function visit(url: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(WATCH);
  await page.goto(url);
  return page;
}

const rows: string[][] = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["paper", "design", "realistic"]) {
  const { url, stop } = await startStudio(`examples/district/${name}.yaml`);
  const firstS: number[] = [];
  while (firstS.length < VISITS) {
    const page = await visit(url);
    firstS.push(await secondsToPaint(page));
    await page.close();
  }
  const page = await visit(url);
  await page.getByText("Full result", { exact: true }).waitFor();
  const fullS = (await page.evaluate<number>("performance.now()")) / 1000;
  const skin = page.getByRole("button", { name: "Skin 1", exact: true });
  await skin.focus();
  const codeword = await timeEdits(page, (edit) => page.getByRole("radio").nth(edit < 5 ? edit : edit + 1), "Space");
  const move = await timeEdits(page, () => skin, "ArrowDown");
  const longestS = (await page.evaluate<number>("longestMs")) / 1000;
  rows.push([`${name}.yaml`, median(firstS)!.toFixed(2), fullS.toFixed(1), codeword, move, longestS.toFixed(2)]);
  await page.close();
  stop();
}
console.log(`${describeMachine()}, Chromium ${browser.version()}\n`);
printTable(
  ["Seconds", "First result", "Full result", "Codeword (worst)", "Moved skin (worst)", "Longest freeze"],
  rows,
);

const { url, stop } = await startStudio(DISTRICT);
const page = await visit(url);
await secondsToPaint(page);
const startMs = performance.now();
await page.getByRole("button", { name: "Run the study" }).click();
await page.getByRole("button", { name: "Download: All files" }).waitFor();
const studioS = (performance.now() - startMs) / 1000;
await browser.close();
stop();
const { seconds } = skinchart("run", DISTRICT, "--out", scratchFolder(), "--no-cache");
console.log(
  `The study takes ${studioS.toFixed(1)} s in the studio and ${seconds.toFixed(1)} s in the terminal: ${(studioS / seconds).toFixed(2)} times as long.`,
);
