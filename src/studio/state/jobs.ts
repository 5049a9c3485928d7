// What a user starts, waits for, and may cancel.
import { stemOf } from "../../formats/byte-source.js";
import { edited } from "../project/edit.js";
import { EXAMPLES } from "../project/examples.js";
import { problemOf } from "../project/problem.js";
import { isSame } from "../project/project.js";
import type { OpenedMap } from "../workers/intake.js";
import type { ChannelJob } from "../workers/job-tasks.js";
import { freedProfiles } from "./devices.js";
import { openProject, setProject } from "./history.js";
import { type InputOf, type JobName, type OutputOf, runJob } from "./run-job.js";
import { getState, setState, shownProject } from "./store.js";

/** Gives undefined if it was cancelled, or failed and said why. */
async function perform<Name extends JobName>(
  title: string,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name> | undefined> {
  const running = getState().job;
  if (running) {
    setState({ failure: `${running.title} is still going. Wait for it, or cancel it.` });
    return undefined;
  }
  const controller = new AbortController();
  const job = { title, cancel: () => controller.abort() };
  setState({ job, failure: undefined });
  try {
    return await runJob(name, input, controller.signal, (progress) =>
      setState((state) => ({ job: state.job && { ...job, progress, leader: progress.leader ?? state.job.leader } })),
    );
  } catch (error) {
    setState({ failure: problemOf(error).message });
    return undefined;
  } finally {
    setState({ job: undefined });
  }
}

export async function openFiles(given: readonly File[]): Promise<void> {
  if (given.length === 0) return;
  const { project } = getState();
  const current = project.filesId === EXAMPLES[0].project.filesId ? undefined : project;
  const found = await perform("Reading the files", "intake", { given, current });
  if (!found) return;
  if ("project" in found) openProject(found.project);
  else if ("map" in found) setState({ screen: "block", map: found.map });
  else {
    setState({ screen: "channels", chart: undefined });
    await setChannels({ files: found.channels, reading: {}, charting: {} });
  }
}

export async function turnMap(up: OpenedMap["up"]): Promise<void> {
  const { name, files } = getState().map!;
  const map = await perform("Reading the mesh", "map", { name, files, up });
  if (map && getState().screen === "block") setState({ map });
}

export async function startOnBlock(): Promise<void> {
  const { name, files, block, up } = getState().map!;
  const project = await perform("Placing a station", "starter", { name, files, block, up });
  if (project) openProject(project);
}

export async function runStudy(): Promise<void> {
  const outcome = await perform("The study", "study", getState().project);
  if (outcome) setState({ outcome });
}

/** Skins with a fixed profile stay in place, unless it starts `afresh`. */
export async function runDesign(afresh: boolean): Promise<void> {
  const { project } = getState();
  const outcome = await perform("The design", "design", afresh ? edited(project, freedProfiles()) : project);
  if (!outcome) return;
  setState({ outcome, device: undefined });
  if (isSame(getState().project, project)) setProject(outcome.winner);
}

let reading = new AbortController();

export async function setChannels(channels: ChannelJob): Promise<void> {
  reading.abort();
  reading = new AbortController();
  setState({ channels, channelReading: undefined });
  try {
    const lines = await runJob("read", channels, reading.signal);
    if (lines) setState({ channelReading: { lines } });
  } catch (error) {
    setState({ channelReading: { problem: problemOf(error) } });
  }
}

export async function runChart(): Promise<void> {
  const chart = await perform("The chart", "chart", getState().channels!);
  if (chart) setState({ chart });
}

export function save(blob: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** These run beside a job, so that nobody must cancel one to save their work. */
export async function download(what: "scenario" | "workshop"): Promise<void> {
  const state = getState();
  const project = what === "scenario" ? state.project : shownProject(state);
  try {
    save((await runJob(what, project, new AbortController().signal))!, `${stemOf(project.name)}-${what}.zip`);
  } catch (error) {
    if (what === "scenario") save(new Blob([project.text]), project.name);
    setState({
      failure: `${what === "scenario" ? "Only the scenario's text is saved. " : ""}${problemOf(error).message}`,
    });
  }
}
