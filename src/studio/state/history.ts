// Every change to the scenario, with undo and redo.
import { type Change, edited } from "../project/edit.js";
import { type FileSet, isSame, type Project, withFiles } from "../project/project.js";
import { getState, setState, shownProject } from "./store.js";

const MOST_STEPS = 200;

let lastGesture: unknown;

/** Changes that follow each other under one `gesture`, such as a drag, are one step. */
export function setProject(next: Project, gesture?: unknown): void {
  const { project, past } = getState();
  if (isSame(next, project)) return;
  const continues = gesture !== undefined && gesture === lastGesture;
  lastGesture = gesture;
  setState({ project: next, past: continues ? past : [...past, project].slice(-MOST_STEPS), future: [] });
}

/** An edit of the skins starts from the skins as they are shown, so the others keep a study's codewords. */
export function change(changes: readonly Change[], gesture?: unknown, files?: FileSet): void {
  const state = getState();
  if (state.typed === undefined)
    return setState({ failure: "The scenario's text is not valid YAML. Mend it under Text, or undo." });
  const next = edited(
    changes.some(([[section]]) => section === "skins") ? shownProject(state) : state.project,
    changes,
  );
  setProject(files ? withFiles(next, new Map([...next.files, ...files])) : next, gesture);
}

/** Opening is a step like any other, so the earlier work is one undo away. */
export function openProject(project: Project): void {
  setState({ screen: "plan", map: undefined, device: undefined, pointM: undefined, failure: undefined });
  setProject(project);
}

export function undo(): void {
  const { project, past, future } = getState();
  lastGesture = undefined;
  if (past.length > 0) setState({ project: past.at(-1)!, past: past.slice(0, -1), future: [project, ...future] });
}

export function redo(): void {
  const { project, past, future } = getState();
  lastGesture = undefined;
  if (future.length > 0) setState({ project: future[0], past: [...past, project], future: future.slice(1) });
}
