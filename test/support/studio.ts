// The studio in a real browser, as a user meets it.
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { BROWSER_PATH, launchBrowser } from "../../scripts/browser.js";

/** Chromium says this of its own compositor when it has no graphics card. */
const SOFTWARE_GL = /GL Driver Message.*GPU stall due to ReadPixels/;

let browser;

export function describeInBrowser(body) {
  if (!BROWSER_PATH)
    console.warn("Skipped: the studio's browser tests. Install Chromium, or name it in SKINCHART_BROWSER.");
  describe.skipIf(!BROWSER_PATH)("in a browser", () => {
    beforeAll(async () => {
      browser = await launchBrowser();
    });
    afterAll(() => browser.close());
    body();
  });
}

/** With empty storage. The test fails if the console says anything, or a request leaves the studio. */
export async function visit(url) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
  const page = await context.newPage();
  const complaints: string[] = [];
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => SOFTWARE_GL.test(message.text()) || complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  context.on(
    "request",
    (request) => request.url().startsWith(url) || request.url().startsWith("blob:") || complaints.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);

  const button = (name) => page.getByRole("button", { name, exact: true });
  const result = page.getByRole("region", { name: "Result", exact: true });
  const tab = (name) => page.getByRole("tab", { name, exact: true }).click();
  return {
    page,
    context,
    complaints,
    button,
    tab,
    /** The P90s with and without skins, once the result is of this kind and up to date. */
    figures: async (kind = /Quick preview|Full result/) => {
      await page.locator('.result[aria-busy="false"]').getByText(kind).waitFor();
      return (await result.locator("strong").allTextContents()).map(Number);
    },
    text: async () => {
      await tab("Text");
      const text = await page.getByLabel("The scenario's text").inputValue();
      await tab("Devices");
      return text;
    },
    open: async (files) => {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Open…").click()]);
      await chooser.setFiles(
        Object.entries(files).map(([name, content]) => ({
          name,
          mimeType: "",
          buffer: Buffer.from(content as string),
        })),
      );
    },
    download: async (name) => {
      const [download] = await Promise.all([page.waitForEvent("download"), button(`Download: ${name}`).click()]);
      const bytes = readFileSync(await download.path());
      return download.suggestedFilename().endsWith(".zip") ? unzipSync(bytes) : bytes;
    },
    fill: async (label, text) => {
      await page.getByLabel(label, { exact: true }).fill(text);
      await page.keyboard.press("Enter");
    },
  };
}
