import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { strFromU8, strToU8, zipSync } from "fflate";
import sirv from "sirv";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startStudio } from "../scripts/browser.js";
import { DISTRICT_MAP, folderWith, skinchart, SMALL_SCENARIO } from "./support/project.js";
import { describeInBrowser, visit } from "./support/studio.js";

const SCENARIO = `# My own comment\n${SMALL_SCENARIO.replace("map.geojson", "../maps/map.geojson")}chart: { method: st-sne }\n`;
const HALL = readFileSync("examples/hall/survey.mat");
const rounded = ({ errorM }) => Number(errorM.p90.toFixed(1));
const scoresOf = (json) => ({ ...JSON.parse(String(json)), timingsS: 0, scenario: 0 });

/** Runs a command on downloaded files, and gives its results. */
function inTerminal(files, ...words) {
  const folder = folderWith(files);
  expect(skinchart(folder, ...words, "--out", "again", "--quiet").stderr).toBe("");
  return scoresOf(readFileSync(join(folder, "again/results.json")));
}

describeInBrowser(() => {
  let served;
  beforeAll(async () => {
    served = await startStudio(
      join(folderWith({ "plans/s.yaml": SCENARIO, "maps/map.geojson": DISTRICT_MAP }), "plans/s.yaml"),
    );
  });
  afterAll(() => served.stop());

  test("from a plain file server, it opens on the district, and every view and layer draws", async () => {
    const server = createServer(sirv("dist")).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { page, figures, tab, button } = await visit(
      `http://127.0.0.1:${(server.address() as { port: number }).port}/studio/`,
    );
    expect(await page.evaluate("crossOriginIsolated")).toBe(false);
    const [own, none] = await figures("Quick preview");
    expect(own).toBeLessThan(none);
    // The paper's study gives these for mirrors and for no skin.
    expect(await figures("Full result")).toEqual([24.8, 36.8]);

    const pictures = new Set();
    for (const label of [
      "Gain over no skin",
      "Signal",
      "Line of sight",
      "Footprint of skin 1",
      "Footprint of skin 2",
      "Position error",
    ]) {
      await page.getByLabel("Layer").selectOption({ label });
      pictures.add(await page.locator(".raster canvas").evaluate((canvas) => canvas.toDataURL()));
    }
    expect(pictures.size).toBe(6);

    await page.getByRole("application").press("ArrowUp");
    await page.getByRole("img", { name: "Angular spectrum" }).or(page.getByText("Look-alikes")).first().waitFor();
    expect(await page.locator("circle.lookalike").count()).toBe(10);
    await tab("3D");
    await page.getByText(/^Grid \d+ m/).waitFor();
    const before = await button("Station 1").boundingBox();
    await page.getByRole("application").press("ArrowLeft");
    await expect.poll(() => button("Station 1").boundingBox()).not.toEqual(before);

    await tab("Chart");
    await page.getByRole("application", { name: /^True positions/ }).press("ArrowUp");
    await page.getByText(/\d+ points selected/).waitFor();
    await button("St-SNE").click();
    await page.getByText(/St-SNE on .* step 101/).waitFor();
  });

  test("a moved skin snaps to its wall, and the download gives the same study in the terminal", async () => {
    const { page, figures, button, text, download, tab } = await visit(served.url);
    const first = await figures("Full result");
    await button("Keep for comparing").click();
    const { x, y } = await button("Skin 1").boundingBox();
    await page.mouse.move(x + 16, y + 16);
    await page.mouse.down();
    await page.mouse.move(x + 30, y + 55, { steps: 4 });
    await page.mouse.up();
    const [eastM, northM, heightM] = parse(await text()).skins[0].position;
    expect([eastM, northM < 59, heightM]).toEqual([18.55, true, 5.5]);
    const moved = await figures("Full result");
    expect([moved[0] === first[0], moved[1]]).toEqual([false, first[1]]);
    await tab("Compare");
    expect(await page.getByRole("row").nth(1).textContent()).toContain(`${first[0].toFixed(1)} m`);
    await page.getByText("Error saved by B over A").waitFor();

    await button("Run the study").click();
    const folder = await download("All files");
    const scenario = await download("Scenario");
    expect(strFromU8(scenario["scenario.yaml"])).toContain("# My own comment");
    const results = inTerminal(scenario, "run", "scenario.yaml");
    expect(scoresOf(strFromU8(folder["results.json"]))).toEqual(results);
    const [none, specular, best] = results.configurations.map(rounded);
    expect([moved, await figures("Full result")]).toEqual([
      [specular, none],
      [best, none],
    ]);
    expect(strFromU8((await download("Report")) as Buffer)).toContain(
      (await page.locator(".headline").textContent()).replaceAll("\u00a0", " "),
    );
    await tab("Plan");
    await button("Skin 1").press("PageUp");
    expect(parse(await text()).skins.map(({ profile }) => profile)).toEqual(results.configurations[2].profiles);
    expect(Object.keys(await download("Workshop files"))).toContain("skins/skin-2-mounting.html");
  });

  test("keys move, turn and set everything; undo, redo and a reload keep the work", async () => {
    const { page, figures, button, text, fill } = await visit(served.url);
    await figures();
    await button("Skin 2").press("ArrowDown");
    await page.getByRole("radio").first().press("Space");
    await page.getByRole("img", { name: "Beam" }).waitFor();
    await button("Station 1").press("q");
    await fill("Tilt", "7,5");
    await button("Add a skin").press("Enter");
    const edited = await text();
    expect(parse(edited)).toMatchObject({
      stations: [{ azimuthDeg: 95, tiltDeg: "7,5" }],
      skins: [{}, { position: [61.45, 65, 5.5], profile: { horizontal: -0.2, vertical: 0 } }, {}],
    });
    await figures();
    await button("Keep for comparing").click();
    await page.keyboard.press("Control+z");
    expect(parse(await text()).skins).toHaveLength(2);

    await page.reload();
    await figures();
    await button("Redo").click();
    expect(await text()).toBe(edited);
    await page.getByRole("tab", { name: "Plan", exact: true }).press("ArrowLeft");
    await button("Open Design 1").waitFor();
    for (let step = 0; step < 5; step++) await button("Undo").click();
    expect([await text(), await button("Undo").isDisabled()]).toEqual([SCENARIO, true]);
  });

  test("a map goes from a picked block to a design, which the terminal repeats", async () => {
    const { page, figures, button, text, download, open, fill, tab } = await visit(served.url);
    await open({ "<img src=x>.geojson": DISTRICT_MAP });
    await page.getByText("<img src=x>.geojson").waitFor();
    await fill("Length", "80");
    await button("Plan this block").click();
    await page.getByText("<img src=x>.yaml").waitFor();
    const [, south, , north] = parse(await text()).users.area;
    expect(north - south).toBe(80);

    await tab("Settings");
    for (const section of ["Users", "Propagation", "Chart", "Search"])
      await page.locator("summary", { hasText: section }).click();
    await fill("Count", "300");
    await fill("Fresh draws", "2");
    await page.getByLabel("Diffraction").selectOption("off");
    await page.getByLabel("Method").first().selectOption("knn");
    await tab("Text");
    await page
      .getByLabel("The scenario's text")
      .fill(`${await page.getByLabel("The scenario's text").inputValue()}design: { runs: 2, heightsM: [3, 3] }\n`);
    await fill("Skins", "1");
    await figures();
    await button("Design skins").click();
    await page.getByText(/Best so far/).waitFor();
    const folder = await download("All files");
    expect(Object.keys(folder)).toContain("skins/skin-1-phases.csv");
    const designed = await figures("Full result");
    expect(parse(await text()).skins).toMatchObject([{ profile: { file: "skins/skin-1-phases.csv" } }]);
    for (const [files, scenario] of [
      [await download("Scenario"), "scenario.yaml"],
      [folder, "designed.yaml"],
    ]) {
      const [none, , own] = inTerminal(files, "run", scenario).configurations.map(rounded);
      expect([own, none]).toEqual(designed);
    }
  });

  test("channels are charted as in the terminal, and come back after a reload", async () => {
    const { page, button, download, open, fill, tab } = await visit(served.url);
    await open({ "survey.mat": HALL });
    await fill("Anchors", "0.3");
    await button("Chart the channels").click();
    const folder = await download("All files");
    expect(scoresOf(strFromU8(folder["results.json"]))).toEqual(
      inTerminal({ "survey.mat": HALL }, "chart", "survey.mat", "--anchors", "0.3"),
    );
    await fill("Seed", "2");
    await page.getByText("Before your edits").waitFor();
    await page.reload();
    await tab("Chart channels");
    await page.getByText(/Half the samples are located within/).waitFor();
    await button("From a cold start").click();
    await page.getByText(/St-SNE on .* step 750/).waitFor();
  });

  test("a zip keeps its folders, a mesh's files come back in the download, and a second tab loses nothing", async () => {
    const { page, context, figures, button, text, open, download } = await visit(served.url);
    const exported = folderWith({ "s.yaml": SMALL_SCENARIO, "map.geojson": DISTRICT_MAP });
    skinchart(exported, "export", "s.yaml", "--out", "e");
    const meshes = readdirSync(join(exported, "e/meshes")).map((name) => [
      `meshes/${name}`,
      readFileSync(join(exported, "e/meshes", name)),
    ]);
    const own = {
      ...Object.fromEntries(meshes),
      "plan/city.xml": strToU8(readFileSync(join(exported, "e/scene.xml"), "utf8").replaceAll("meshes/", "../meshes/")),
      "plan/mesh.yaml": strToU8(SCENARIO.replace("../maps/map.geojson", "city.xml")),
    };
    await open({ "mine.zip": zipSync(own) });
    await page.getByText("mesh.yaml").waitFor();
    const [none, specular] = inTerminal(await download("Scenario"), "run", "scenario.yaml").configurations.map(rounded);
    expect(await figures("Full result")).toEqual([specular, none]);

    const other = await context.newPage();
    await other.goto(served.url);
    await other.getByRole("button", { name: "Station 1", exact: true }).press("q");
    await other.locator('.result[aria-busy="false"]').waitFor();
    await button("Station 1").press("e");
    await figures();
    await button("Undo").click();
    expect(parse(await text()).stations[0].azimuthDeg).toBe(95);
  });

  test("work stored in version 1 opens", async () => {
    const { page, figures, button, text } = await visit(served.url);
    const before = await figures("Full result");
    const texts = [`${SCENARIO}# now`, `${SCENARIO}seed: 2`];
    await page.evaluate(
      async ([[now, earlier], map]) => {
        const projectOf = (own) => ({
          name: "s.yaml",
          text: own,
          files: new Map([["../maps/map.geojson", new Blob([map])]]),
          filesId: "1",
        });
        const finished = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = (await finished(indexedDB.open("skinchart-studio"))) as IDBDatabase;
        const record = { project: projectOf(now), past: [projectOf(earlier)], future: [] };
        await finished(database.transaction("work", "readwrite").objectStore("work").put(record, "1/work"));
      },
      [texts, DISTRICT_MAP],
    );
    await page.reload();
    expect([await figures("Full result"), await text()]).toEqual([before, texts[0]]);
    await button("Undo").click();
    expect(await text()).toBe(texts[1]);
  });

  test("a job can be cancelled, and the studio goes on", async () => {
    const { page, figures, button } = await visit(served.url);
    await button("Examples").click();
    await button("The district, with real noise").click();
    await page.getByText("design.yaml").waitFor();
    await figures();
    await button("Run the study").click();
    await page.getByText(/Best so far: .* with codewords/).waitFor();
    await button("Cancel").click();
    await button("Undo").click();
    await figures("Full result");
    expect(
      await page
        .getByRole("alert")
        .or(page.getByRole("region", { name: "Answer" }))
        .count(),
    ).toBe(0);
  });

  test("bad files, bad values and a failed worker show their cause, and the work stays", async () => {
    const { page, context, complaints, figures, button, text, open, fill } = await visit(served.url);
    const before = await figures("Full result");
    for (const [files, cause] of [
      [{ "cut.geojson": DISTRICT_MAP.slice(0, 300) }, /cut\.geojson:\d+: /],
      [{ "a.yaml": SMALL_SCENARIO.replace("map.geojson", "other.osm") }, /a\.yaml:1: .*other\.osm.*does not have it/],
      [{ "a.yaml": SCENARIO }, /map\.geojson.*does not have it/],
      [
        { "a.yaml": `${SCENARIO}world: { scene: { file: later/map.geojson } }`, "map.geojson": DISTRICT_MAP },
        /name is also that of/,
      ],
      [{ "a.yaml": "scene: [" }, /not valid YAML/],
      [{ "a.zip": zipSync({ "a.yaml": new Uint8Array(99) }).slice(0, 40) }, /a\.zip: it cannot be unpacked/],
      [{ "photo.jpg": "x" }, /photo\.jpg: .*kind of file/],
    ]) {
      await open(files);
      await page.getByRole("alert").getByText(cause).waitFor();
      await button("Dismiss").click();
    }
    expect(await text()).toBe(SCENARIO);

    await button("Edit Station 1").click();
    await fill("Position z", "2");
    await fill("Position y", "5");
    await page
      .locator(".field", { hasText: "Position" })
      .getByText(/inside the building/)
      .waitFor();
    expect(await button("Run the study").isDisabled()).toBe(true);
    await page.getByRole("alert").getByRole("button", { name: "Undo" }).click();
    await button("Undo").first().click();
    expect(await figures("Full result")).toEqual(before);

    await context.route(/job-worker/, (route) =>
      route.fulfill({ contentType: "text/javascript", body: "throw new Error('broken')" }),
    );
    await button("Run the study").click();
    await page.getByText(/A worker stopped/).waitFor();
    expect(complaints.splice(0).filter((own) => !own.includes("broken"))).toEqual([]);
    await context.unroute(/job-worker/);
    await open({ "empty.npy": "" });
    await page
      .getByRole("alert")
      .getByText(/empty\.npy/)
      .waitFor();
    expect(await button("Chart the channels").isDisabled()).toBe(true);
  });
});
