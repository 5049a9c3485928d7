// The scenario three ways: its devices, its settings, and its text.
import { type ReactNode, useState } from "react";
import { fixed } from "../../report/words.js";
import { LIMITS } from "../../study/limits.js";
import { SCENARIO_SHAPE, SECTION_SHAPES } from "../forms/scenario-form.js";
import { Fields } from "../forms/schema-form.js";
import type { Shape } from "../forms/shapes.js";
import { Icon, IconButton } from "../parts/icons.js";
import { Tabs } from "../parts/tabs.js";
import { concerns } from "../project/problem.js";
import { addDevice, devicesOf, isDevice, removeDevice } from "../state/devices.js";
import { setProject } from "../state/history.js";
import { getState, setState, useStudio } from "../state/store.js";

/** The rest are devices, or are for the command line alone. */
const SETTINGS = Object.keys(SECTION_SHAPES).filter(
  (key) => !["formatVersion", "stations", "skins", "vary"].includes(key),
);

function Devices(): ReactNode {
  const settings = useStudio((state) => state.settings);
  const layout = useStudio((state) => state.layout);
  const selected = useStudio((state) => state.device);
  const problem = useStudio((state) => state.problem);
  const devices = devicesOf({ settings, layout });
  return (
    <>
      {(["stations", "skins"] as const).map((kind) => {
        const own = devices.filter((device) => device.kind === kind);
        return (
          <section key={kind}>
            <header>
              <h2>{kind === "stations" ? "Stations" : "Skins"}</h2>
              <button
                className="quiet"
                disabled={!layout || own.length >= LIMITS[kind]}
                onClick={() => addDevice(kind)}
              >
                <Icon name="plus" />
                Add a {kind.slice(0, -1)}
              </button>
            </header>
            {own.map((device) => {
              const { index, label, positionM } = device;
              const isOpen =
                isDevice(selected, device) || (problem !== undefined && concerns(problem, `${kind}[${index}]`));
              return (
                <div key={label} className={isOpen ? "device open" : "device"}>
                  <div className="device-row">
                    <button
                      className="device-name"
                      aria-expanded={isOpen}
                      aria-label={`Edit ${label}`}
                      onClick={() => setState({ device: isOpen ? undefined : { kind, index } })}
                    >
                      <i className={kind} />
                      {label}
                      <small>{positionM.map((value) => fixed(value, 1)).join(", ")}</small>
                    </button>
                    <IconButton
                      icon="close"
                      label={`Remove ${label}`}
                      disabled={kind === "stations" && own.length === 1}
                      onClick={() => removeDevice(device)}
                    />
                  </div>
                  {isOpen && <Fields shape={SECTION_SHAPES[kind].items as Shape} path={[kind, index]} />}
                </div>
              );
            })}
          </section>
        );
      })}
      <p id="device-keys" className="note">
        Drag a device on the map; skins snap to walls. From the keyboard, <kbd>←↑↓→</kbd> move it, <kbd>PgUp</kbd> and{" "}
        <kbd>PgDn</kbd> set its height, and <kbd>Q</kbd> and <kbd>E</kbd> turn a station.
      </p>
    </>
  );
}

function ScenarioText(): ReactNode {
  const text = useStudio(({ project }) => project.text);
  const [gesture, setGesture] = useState({});
  return (
    <textarea
      aria-label="The scenario's text"
      value={text}
      spellCheck={false}
      onFocus={() => setGesture({})}
      onChange={(event) => setProject({ ...getState().project, text: event.target.value }, gesture)}
    />
  );
}

export function ScenarioPanel(): ReactNode {
  const panel = useStudio((state) => state.panel);
  return (
    <aside className={`panel left ${panel}`} aria-label="Scenario">
      <div className="bar">
        <Tabs
          label="Scenario"
          titles={{ devices: "Devices", settings: "Settings", text: "Text" }}
          current={panel}
          onChoose={(own) => setState({ panel: own })}
        />
      </div>
      <div className="panel-body" role="tabpanel">
        {panel === "devices" && <Devices />}
        {panel === "settings" && (
          <section>
            <Fields shape={SCENARIO_SHAPE} path={[]} only={SETTINGS} />
          </section>
        )}
        {panel === "text" && <ScenarioText />}
      </div>
    </aside>
  );
}
