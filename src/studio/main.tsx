import { createRoot } from "react-dom/client";
import { problemOf } from "./project/problem.js";
import { setChannels } from "./state/jobs.js";
import { followEdits } from "./state/live.js";
import { restoreWork } from "./state/storage.js";
import { getState, setState } from "./state/store.js";
import { Studio } from "./views/studio.js";
import "@fontsource/arimo/latin-400.css";
import "@fontsource/arimo/latin-700.css";
import "./styles/base.css";
import "./styles/panels.css";
import "./styles/stage.css";

void restoreWork()
  .catch((error: unknown) =>
    setState({
      failure: `The scenario cannot be fetched (${problemOf(error).message}). Is skinchart studio still running?`,
    }),
  )
  .then(() => {
    followEdits();
    createRoot(document.querySelector("#studio")!).render(<Studio />);
    const { channels } = getState();
    return channels && setChannels(channels);
  });
