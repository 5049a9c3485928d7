// The user's work in the browser's storage. A key starts with the version of its format.
import { sum } from "d3-array";
import { createStore, getMany, set, update } from "idb-keyval";
import type { ServedProject } from "../../node/studio-server.js";
import { isSame, type Project } from "../project/project.js";
import { fetchProject, servedListing } from "../project/served.js";
import { openProject } from "./history.js";
import { getState, setState, type State, useStudio } from "./store.js";

/** Each group is one record, so that an edit rewrites no result. */
const RECORDS = {
  "1/work": ["project", "past", "future"],
  "1/kept": ["kept"],
  "1/outcome": ["outcome"],
  "1/channels": ["channels", "chart"],
} as const satisfies Record<string, readonly (keyof State)[]>;
const SERVED = "1/served";

/** Larger files stay where they are on the disk, and must be opened again. */
const MOST_CHANNEL_BYTES = 200e6;

const store = createStore("skinchart-studio", "work");

function warn(error: unknown): void {
  setState({
    failure: `This browser cannot keep your work (${String(error)}). Download the scenario before you leave.`,
  });
}

/** The scenario that this tab last read or wrote. Any other in the store is another tab's work. */
let lastStored: Project | undefined;

function keepChanges(): void {
  useStudio.subscribe((state, before) => {
    const isLarge = sum(state.channels?.files.values() ?? [], ({ size }) => size) > MOST_CHANNEL_BYTES;
    const stored = isLarge ? { ...state, channels: undefined } : state;
    for (const [record, keys] of Object.entries(RECORDS)) {
      if (keys.every((key) => state[key] === before[key])) continue;
      const replace = (earlier: Partial<State> = {}): Partial<State> => {
        if (record === "1/work") keepOthersWork(earlier.project, state.project);
        return Object.fromEntries(keys.map((key) => [key, stored[key]]));
      };
      update(record, replace, store).catch(warn);
    }
  });
}

/** It becomes a step that undo leads to. */
function keepOthersWork(found: Project | undefined, own: Project): void {
  const isOthers = found && !(lastStored && isSame(found, lastStored));
  lastStored = own;
  if (isOthers) setState(({ past }) => ({ past: [...past, found] }));
}

/**
 * Brings back the last visit's work. A served scenario opens on top of it if it is new or has changed on the disk, or if
 * the studio was started anew while other work was open.
 */
export async function restoreWork(): Promise<void> {
  const [listing, [lastServed, ...records]] = await Promise.all([
    servedListing(),
    getMany<unknown>([SERVED, ...Object.keys(RECORDS)], store).catch((error: unknown) => (warn(error), [])),
  ]);
  setState(Object.assign({}, ...records) as Partial<State>);
  lastStored = getState().project;
  keepChanges();
  if (!listing) return;
  const { id, startedMs } = (lastServed ?? {}) as Partial<ServedProject>;
  if (listing.id !== id || (listing.startedMs !== startedMs && listing.name !== lastStored.name)) {
    const { failure } = getState();
    openProject(await fetchProject(listing));
    setState({ failure, ...(records[0] === undefined && { past: [] }) });
  }
  await set(SERVED, { id: listing.id, startedMs: listing.startedMs }, store).catch(warn);
}
