// How much does a wider array gain? Run with: node examples/library.mjs
import { buildSite, defineScenario, runStudy } from "skinchart";
import { filesIn } from "skinchart/node";

for (const columns of [2, 8]) {
  const scenario = defineScenario({
    scene: { file: "district/buildings.geojson" },
    stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90, columns }],
    users: { count: 1000 },
    skins: [{ position: [18.55, 64, 5.5] }],
    search: { codebook: { horizontal: 3 } },
  });
  const site = await buildSite(scenario, filesIn(import.meta.dirname));
  const { results } = await runStudy(site);
  const { errorM, gain } = results.configurations.find(({ name }) => name === "best");
  console.log(`${columns} columns: P90 ${errorM.p90.toFixed(1)} m; the skin's gain is ${gain.verdict}`);
}
