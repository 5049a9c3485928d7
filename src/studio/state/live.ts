// Keeps the maps in step with the scenario: a preview at once, and the full result when the edits pause.
import { checkDocument, readYaml } from "../../formats/yaml-document.js";
import { type OpenPool, workersOn } from "../../parallel/pool.js";
import type { Progress } from "../../study/progress.js";
import { scenarioSchema } from "../../study/schema.js";
import { problemOf } from "../project/problem.js";
import { isSame, type Project } from "../project/project.js";
import type { liveTasks } from "../workers/live-tasks.js";
import liveWorker from "../workers/live-worker.js?worker&url";
import { runJob } from "./run-job.js";
import { getState, isCurrent, type Result, setState, shownProject, useStudio } from "./store.js";

const PAUSE_MS = 1000;
const MOST_FULL_RESULTS = 8;

/** A preview that has run this long is tracing a city, and is not worth waiting for once its paths are out of date. */
const PATIENCE_MS = 2000;

const startWorker = (): OpenPool<typeof liveTasks> => workersOn(liveWorker, 1, 1);

export let live = startWorker();

let fullResults: Result[] = [];
let previewing: { readonly startMs: number; readonly pathsKey: string } | undefined;
let scoring = new AbortController();

function fullResultOf(project: Project): Result | undefined {
  const { outcome, kept } = getState();
  const known = [...(outcome ? [{ project: outcome.winner, maps: outcome.maps }] : []), ...fullResults, ...kept];
  return known.find((own) => !own.maps.previewed && isSame(own.project, project));
}

/** Whether the text is a scenario, as far as that shows without its files. */
function checkText(project: Project): boolean {
  let typed: unknown;
  try {
    const document = readYaml(project);
    typed = document.settings ?? {};
    setState({ typed, isScenario: true, settings: checkDocument(document, scenarioSchema).settings });
    return true;
  } catch (error) {
    setState({ typed, isScenario: false, problem: problemOf(error), progress: undefined });
    return false;
  }
}

let wanted: Project | undefined;

function pathsKey(): string {
  const { project, settings } = getState();
  const { scene, stations, users, propagation, radio } = settings ?? {};
  return JSON.stringify([project.filesId, scene, stations, users, propagation, radio?.frequencyGHz]);
}

/** One at a time, and always of the latest scenario. */
async function previewLatest(): Promise<void> {
  if (previewing) {
    if (performance.now() - previewing.startMs < PATIENCE_MS || previewing.pathsKey === pathsKey()) return;
    void live.close();
    live = startWorker();
    return;
  }
  for (let done: Project | undefined; wanted && wanted !== done;) {
    const project = (done = wanted);
    previewing = { startMs: performance.now(), pathsKey: pathsKey() };
    try {
      await preview(project);
    } catch (error) {
      if (wanted === project) setState({ problem: problemOf(error), progress: undefined });
    }
  }
  previewing = undefined;
  scoreAfterPause();
}

async function preview(project: Project): Promise<void> {
  const { backdrop, ...layout } = await live.run("layOut", { project, knownId: getState().layout?.backdropId });
  // Another scene's maps would lie on the wrong streets.
  setState({ layout, ...(backdrop && { backdrop, result: undefined, pointM: undefined }) });
  if (wanted !== project) return;
  setState({ problem: undefined });
  const full = fullResultOf(project);
  const maps = full?.maps ?? (await live.run("preview", project, showProgress));
  setState({ result: { project, maps }, progress: undefined });
}

function showProgress(progress: Progress): void {
  setState({ progress });
}

function scoreAfterPause(): void {
  scoring.abort();
  const { signal } = (scoring = new AbortController());
  setTimeout(() => {
    const state = getState();
    if (signal.aborted || state.job || state.screen !== "plan" || !isCurrent(state) || !state.result?.maps.previewed)
      return;
    const { project } = state.result;
    runJob("score", project, signal, (progress) => signal.aborted || showProgress(progress)).then(
      (maps) => {
        if (!maps || signal.aborted) return;
        fullResults = [{ project, maps }, ...fullResults].slice(0, MOST_FULL_RESULTS);
        setState({ result: fullResults[0], progress: undefined });
      },
      (error: unknown) => setState({ failure: problemOf(error).message, progress: undefined }),
    );
  }, PAUSE_MS);
}

function refresh(): void {
  scoring.abort();
  wanted = checkText(getState().project) ? { ...shownProject(getState()) } : undefined;
  void previewLatest();
}

export function followEdits(): void {
  useStudio.subscribe((state, before) => {
    if (state.project !== before.project || state.outcome !== before.outcome) refresh();
    else if (!state.job !== !before.job || state.screen !== before.screen) {
      scoreAfterPause();
      setState({ progress: undefined });
    }
  });
  refresh();
}
