import type { ReactNode } from "react";
import { z } from "zod";
import { scenarioSchema } from "../../study/schema.js";
import { change } from "../state/history.js";
import { useStudio } from "../state/store.js";
import { type Form, FormContext } from "./schema-form.js";
import { propertiesOf, type Shape } from "./shapes.js";

export const SCENARIO_SHAPE: Shape = z.toJSONSchema(scenarioSchema, { io: "input" });
export const SECTION_SHAPES = propertiesOf(SCENARIO_SHAPE);

const onChange: Form["onChange"] = (key, value) => change([[key, value]]);

const onFile: Form["onFile"] = (key, file) =>
  // A copy, because the browser will not read a file that has changed since it was chosen.
  void file
    .arrayBuffer()
    .then((bytes) => change([[key, file.name]], undefined, new Map([[file.name, new Blob([bytes])]])));

/** The fields within it edit the scenario. */
export function ScenarioForm({ children }: { children: ReactNode }): ReactNode {
  const values = useStudio(({ typed }) => typed);
  const problem = useStudio((state) => state.problem);
  return <FormContext value={{ values, problem, onChange, onFile }}>{children}</FormContext>;
}
