// The user's work in the browser's storage. A key starts with the version of its format.
import { sum } from "d3-array";
import { createStore, getMany, set } from "idb-keyval";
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
const SERVED_ID = "1/served";

/** Larger files stay where they are on the disk, and must be opened again. */
const MOST_CHANNEL_BYTES = 200e6;

const store = createStore("skinchart-studio", "work");

function warn(error: unknown): void {
  setState({
    failure: `This browser cannot keep your work (${String(error)}). Download the scenario before you leave.`,
  });
}

function keepChanges(): void {
  useStudio.subscribe((state, before) => {
    const isLarge = sum(state.channels?.files.values() ?? [], ({ size }) => size) > MOST_CHANNEL_BYTES;
    const stored = isLarge ? { ...state, channels: undefined } : state;
    for (const [record, keys] of Object.entries(RECORDS)) {
      if (keys.some((key) => state[key] !== before[key]))
        set(record, Object.fromEntries(keys.map((key) => [key, stored[key]])), store).catch(warn);
    }
  });
}

/** Brings back the last visit's work. A served scenario opens on top of it if it is new, or has changed on the disk. */
export async function restoreWork(): Promise<void> {
  const [listing, [servedId, ...records]] = await Promise.all([
    servedListing(),
    getMany<unknown>([SERVED_ID, ...Object.keys(RECORDS)], store).catch((error: unknown) => (warn(error), [])),
  ]);
  setState(Object.assign({}, ...records) as Partial<State>);
  keepChanges();
  if (!listing || listing.id === servedId) return;
  const { failure } = getState();
  openProject(await fetchProject(listing));
  setState({ failure, ...(records[0] === undefined && { past: [] }) });
  await set(SERVED_ID, listing.id, store).catch(warn);
}
