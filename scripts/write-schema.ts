// Writes the JSON Schema that editors use. A test fails when it is out of date.
import { writeFileSync } from "node:fs";
import { scenarioJsonSchema } from "../src/study/schema.js";

writeFileSync("scenario.schema.json", `${JSON.stringify(scenarioJsonSchema(), undefined, 2)}\n`);
