import { InputError, quote, type TextFile } from "../formats/input-error.js";
import {
  checkDocument,
  describePath,
  type Document,
  type KeyPath,
  readYaml,
  valueAt,
} from "../formats/yaml-document.js";
import { type Scenario, type ScenarioInput, scenarioSchema } from "./schema.js";

/** A checked scenario that remembers where each of its values stood. */
export type ScenarioDocument = Document<Scenario>;

export function parseScenario(file: TextFile): ScenarioDocument {
  return checkDocument(readYaml(file), scenarioSchema);
}

/** The same checks and defaults, for a scenario made in code. */
export function defineScenario(scenario: ScenarioInput): ScenarioDocument {
  return checkDocument({ settings: scenario, placeOf: () => ({ file: "scenario" }) }, scenarioSchema);
}

/** Refuses a value that fits the schema but not the rest of the scenario. `why` continues "key is value, ". */
export function refuse(document: Document<unknown>, path: KeyPath, why: string): never {
  const value = valueAt(document.settings, path);
  const state = value === undefined ? "is not set" : `is ${quote(value)}`;
  throw new InputError(document.placeOf(path), `${describePath(path)} ${state}, ${why}`);
}
