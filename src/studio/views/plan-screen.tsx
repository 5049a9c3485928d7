import { type ReactNode, useCallback } from "react";
import { ScenarioForm } from "../forms/scenario-form.js";
import { Guard } from "../parts/guard.js";
import { useAnswer } from "../parts/hooks.js";
import { Tabs } from "../parts/tabs.js";
import type { Problem } from "../project/problem.js";
import { undo } from "../state/history.js";
import { live } from "../state/live.js";
import { isCurrent, setState, type State, useStudio } from "../state/store.js";
import { ChartView } from "./chart-view.js";
import { CompareView } from "./compare-view.js";
import { DecidePanel } from "./decide-panel.js";
import { stageText } from "./findings.js";
import { layerTitles } from "./layers.js";
import { MapView } from "./map-view.js";
import { ScenarioPanel } from "./scenario-panel.js";

const VIEWS = { plan: "Plan", "3d": "3D", chart: "Chart", compare: "Compare" };
const PROBE_PAUSE_MS = 80;

function LayerChoice(): ReactNode {
  const layer = useStudio((state) => state.layer);
  const titles = layerTitles(useStudio(({ result }) => result?.maps.skinSnrsDb.length ?? 0));
  return (
    <label className="inline">
      Layer
      <select value={layer in titles ? layer : "error"} onChange={(event) => setState({ layer: event.target.value })}>
        {Object.entries(titles).map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

function statusOf(state: State): string {
  const { problem, progress, result } = state;
  const share = progress ? `: ${stageText(progress).toLowerCase()}` : "";
  if (problem) return result ? "Out of date" : "";
  if (!isCurrent(state)) return `Preview${share || "…"}`;
  if (!result!.maps.previewed) return "";
  return progress ? `Full result${share}` : "Quick preview";
}

function Status(): ReactNode {
  return <span className="status">{useStudio(statusOf)}</span>;
}

function ProblemBanner({ problem: { message, key } }: { problem: Problem }): ReactNode {
  const canUndo = useStudio(({ past }) => past.length > 0);
  const hasForms = useStudio(({ settings }) => settings !== undefined);
  const inForm = hasForms && key !== undefined && !key.startsWith("vary") && !/is not a known key/.test(message);
  const panel = !inForm ? "text" : /^(stations|skins)\[/.test(key) ? "devices" : "settings";
  return (
    <div className="banner" role="alert">
      <p>{message}</p>
      <button onClick={() => setState({ panel })}>Show</button>
      {canUndo && <button onClick={undo}>Undo</button>}
    </div>
  );
}

export function PlanScreen(): ReactNode {
  const view = useStudio((state) => state.view);
  const backdrop = useStudio((state) => state.backdrop);
  const result = useStudio((state) => state.result);
  const problem = useStudio((state) => state.problem);
  const pointM = useStudio((state) => state.pointM);
  const project = result?.project;
  const ask = useCallback(() => live.run("probe", { project: project!, positionM: pointM! }), [project, pointM]);
  const { value } = useAnswer(project && pointM && ask, PROBE_PAUSE_MS);
  const probe = String(value?.positionM) === String(pointM) ? value : undefined;
  const isMap = view === "plan" || view === "3d";
  return (
    <ScenarioForm>
      <ScenarioPanel />
      <main>
        <div className="bar">
          <Tabs label="View" titles={VIEWS} current={view} onChoose={(own) => setState({ view: own })} />
          {isMap && <LayerChoice />}
          <Status />
        </div>
        {problem && <ProblemBanner problem={problem} />}
        <div className={problem ? "viewport stale" : "viewport"} role="tabpanel">
          <Guard key={view}>
            {backdrop && isMap && <MapView backdrop={backdrop} probe={probe} />}
            {result && view === "chart" && <ChartView cloud={result.maps.cloud} subject={project} />}
            {result && backdrop && view === "compare" && <CompareView result={result} backdrop={backdrop} />}
          </Guard>
        </div>
      </main>
      <DecidePanel probe={probe} />
    </ScenarioForm>
  );
}
