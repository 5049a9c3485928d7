import { type DragEvent, type ReactNode, useEffect, useState } from "react";
import { FileButton } from "../parts/file-button.js";
import { Guard } from "../parts/guard.js";
import { IconButton } from "../parts/icons.js";
import { Tabs } from "../parts/tabs.js";
import { EXAMPLES } from "../project/examples.js";
import { openProject, redo, undo } from "../state/history.js";
import { download, openFiles } from "../state/jobs.js";
import { getState, setState, useStudio } from "../state/store.js";
import { BlockScreen } from "./block-screen.js";
import { ChannelsScreen } from "./channels-screen.js";
import { DownloadButton, JobBar } from "./findings.js";
import { PlanScreen } from "./plan-screen.js";

/** In a text field, the keys stay the field's own. */
function onShortcut(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isTyping = (event.target as Element).matches("textarea, input:not([type])");
  if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || getState().screen !== "plan")
    return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
}

function ScenarioTools(): ReactNode {
  const name = useStudio(({ project }) => project.name);
  const canUndo = useStudio(({ past }) => past.length > 0);
  const canRedo = useStudio(({ future }) => future.length > 0);
  const hasSkins = useStudio(({ settings, problem }) => !problem && Boolean(settings?.skins.length));
  return (
    <>
      <button popoverTarget="examples">Examples</button>
      <div id="examples" className="menu" popover="auto">
        {EXAMPLES.map(({ title, project }) => (
          <button key={title} popoverTarget="examples" popoverTargetAction="hide" onClick={() => openProject(project)}>
            {title}
          </button>
        ))}
      </div>
      <IconButton icon="undo" label="Undo" disabled={!canUndo} onClick={undo} />
      <IconButton icon="redo" label="Redo" disabled={!canRedo} onClick={redo} />
      <span className="file-name">{name}</span>
      <DownloadButton onClick={() => void download("scenario")}>Scenario</DownloadButton>
      <DownloadButton disabled={!hasSkins} onClick={() => void download("workshop")}>
        Workshop files
      </DownloadButton>
    </>
  );
}

export function Studio(): ReactNode {
  const screen = useStudio((state) => state.screen);
  const map = useStudio((state) => state.map);
  const failure = useStudio((state) => state.failure);
  const [isDropping, setDropping] = useState(false);
  useEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    if (event.type === "drop") void openFiles([...event.dataTransfer.files]);
  };
  return (
    <div className="studio" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <header className="bar top">
        <h1>
          <img src="icon.svg" alt="" />
          skinchart
        </h1>
        <Tabs
          label="Task"
          titles={{ plan: "Plan a block", channels: "Chart channels" }}
          current={screen === "channels" ? "channels" : "plan"}
          onChoose={(own) => setState({ screen: own })}
        />
        <FileButton multiple onFiles={(files) => void openFiles(files)}>
          Open…
        </FileButton>
        {screen === "plan" && <ScenarioTools />}
      </header>
      <Guard key={screen}>
        {screen === "plan" && <PlanScreen />}
        {screen === "block" && <BlockScreen map={map!} />}
        {screen === "channels" && <ChannelsScreen />}
      </Guard>
      <JobBar />
      {failure && (
        <div className="failure" role="alert">
          <p>{failure}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => setState({ failure: undefined })} />
        </div>
      )}
      {isDropping && <div className="drop">Drop a map, a mesh, a scenario or channels</div>}
    </div>
  );
}
