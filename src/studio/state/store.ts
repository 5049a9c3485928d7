// All that the page knows. The other files of this folder change it; views only read it.
import { create } from "zustand";
import type { Vec3 } from "../../numeric/vec3.js";
import type { Backdrop } from "../../study/backdrop.js";
import type { Maps } from "../../study/maps.js";
import type { Progress } from "../../study/progress.js";
import type { Scenario } from "../../study/schema.js";
import { EXAMPLES } from "../project/examples.js";
import type { Problem } from "../project/problem.js";
import { isSame, type Project } from "../project/project.js";
import type { OpenedMap } from "../workers/intake.js";
import type { ChannelJob, ChartOutcome, Outcome } from "../workers/job-tasks.js";
import type { Layout } from "../workers/live-tasks.js";

export interface Device {
  readonly kind: "stations" | "skins";
  readonly index: number;
}

export interface Result {
  readonly project: Project;
  readonly maps: Maps;
}

interface Kept extends Result {
  readonly title: string;
}

interface Job {
  readonly title: string;
  readonly progress?: Progress;
  /** The search's best, which stays while later stages run. */
  readonly leader?: Progress["leader"];
  readonly cancel: () => void;
}

export interface State {
  readonly screen: "plan" | "block" | "channels";
  readonly view: "plan" | "3d" | "chart" | "compare";
  readonly panel: "devices" | "settings" | "text";
  /** A key of `layerTitles`. */
  readonly layer: string;

  readonly project: Project;
  readonly past: readonly Project[];
  readonly future: readonly Project[];
  /** The text's values as they are typed; undefined while it is not YAML. */
  readonly typed?: unknown;
  readonly isScenario?: boolean;
  /** Of the last text that was a scenario. */
  readonly settings?: Scenario;
  readonly problem?: Problem;

  readonly layout?: Layout;
  readonly backdrop?: Backdrop;
  /** What the maps show, which may be of an earlier scenario. */
  readonly result?: Result;
  /** Of the preview, or of the full result that follows it. */
  readonly progress?: Progress;
  readonly device?: Device;
  readonly pointM?: Vec3;

  readonly job?: Job;
  readonly outcome?: Outcome;
  readonly kept: readonly Kept[];
  /** Why the last file or job failed. */
  readonly failure?: string;

  readonly map?: OpenedMap;
  readonly channels?: ChannelJob;
  readonly channelReading?: { readonly lines?: readonly string[]; readonly problem?: Problem };
  readonly chart?: ChartOutcome;
}

export const useStudio = create<State>(() => ({
  screen: "plan",
  view: "plan",
  panel: "devices",
  layer: "error",
  project: EXAMPLES[0].project,
  past: [],
  future: [],
  kept: [],
}));

export const { getState, setState } = useStudio;

/** The scenario, with the codewords that its study chose if there is one. */
export function shownProject({ project, outcome }: State): Project {
  return outcome?.kind === "study" && isSame(outcome.source, project) ? outcome.winner : project;
}

export function isCurrent(state: State): boolean {
  return state.result !== undefined && isSame(state.result.project, shownProject(state));
}
