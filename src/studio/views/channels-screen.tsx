// A chart of the user's own channels.
import type { ReactNode } from "react";
import { z } from "zod";
import { SIGNAL_KINDS } from "../../channel/recording.js";
import { JOINS, METRES_PER } from "../../dataset/options.js";
import { SECONDS_PER } from "../../numeric/units.js";
import { chartOptionsSchema } from "../../study/chart-options.js";
import { Fields, FormContext } from "../forms/schema-form.js";
import type { Shape } from "../forms/shapes.js";
import { FileButton } from "../parts/file-button.js";
import { exampleChannels } from "../project/examples.js";
import { openFiles, runChart, save, setChannels } from "../state/jobs.js";
import { setState, useStudio } from "../state/store.js";
import type { ChannelJob } from "../workers/job-tasks.js";
import { ChartView } from "./chart-view.js";
import { DownloadButton, FindingsBody } from "./findings.js";

const CHART_SHAPE: Shape = z.toJSONSchema(chartOptionsSchema, { io: "input" });
const CHART_KEYS = ["anchors", "method", "features", "weighting", "dimensions", "skipBad", "seed"];

/** Each key is the flag that a message may ask for. */
const READING_SHAPE: Shape = {
  properties: {
    positions: {
      type: "string",
      description: "One of the files, FILE:variable, or :variable in the channels' own file.",
    },
    positionUnit: { enum: Object.keys(METRES_PER) },
    times: { type: "string", description: "The time of each sample, given as the positions are." },
    timeUnit: { enum: Object.keys(SECONDS_PER) },
    variable: { type: "array", description: "The variable with the channels. Several are arrays of the same samples." },
    axes: { type: "array", description: "Its axes in order, such as samples, antennas, subcarriers." },
    kind: { enum: [...SIGNAL_KINDS], description: "What a sample is, where the axes do not tell." },
    join: { enum: [...JOINS], description: "What several files add." },
  },
};

function Options({ channels }: { channels: ChannelJob }): ReactNode {
  const reading = useStudio(({ channelReading }) => channelReading);
  const isBusy = useStudio(({ job }) => job !== undefined);
  return (
    <>
      <section>
        <h2>How it is read</h2>
        <p className="headline">{[...channels.files.keys()].join(", ")}</p>
        {reading?.problem && (
          <p className="error" role="alert">
            {reading.problem.message}
          </p>
        )}
        {(reading ? (reading.lines ?? []) : ["Reading…"]).map((line) => (
          <p key={line} className="note">
            {line}
          </p>
        ))}
        <details open={reading?.problem ? true : undefined}>
          <summary>Read it another way</summary>
          <FormContext
            value={{
              values: channels.reading,
              onChange: ([key], value) =>
                void setChannels({
                  ...channels,
                  reading: { ...channels.reading, [key]: Array.isArray(value) ? value.map(String) : value },
                }),
            }}
          >
            <Fields shape={READING_SHAPE} path={[]} />
          </FormContext>
        </details>
      </section>
      <section>
        <header>
          <h2>Chart</h2>
          <button className="primary" disabled={isBusy || !reading?.lines} onClick={() => void runChart()}>
            Chart the channels
          </button>
        </header>
        <FormContext
          value={{
            values: channels.charting,
            onChange: ([key], value) =>
              setState({ channels: { ...channels, charting: { ...channels.charting, [key]: value } } }),
          }}
        >
          <Fields shape={CHART_SHAPE} path={[]} only={CHART_KEYS} />
        </FormContext>
      </section>
    </>
  );
}

export function ChannelsScreen(): ReactNode {
  const channels = useStudio((state) => state.channels);
  const chart = useStudio((state) => state.chart);
  const isOutdated =
    JSON.stringify(chart?.options) !== JSON.stringify({ reading: channels?.reading, charting: channels?.charting });
  const [name = "channels"] = channels?.files.keys() ?? [];
  return (
    <>
      {channels && (
        <aside className="panel left" aria-label="Channels">
          <div className="panel-body">
            <Options channels={channels} />
          </div>
        </aside>
      )}
      <main className={`${chart ? "" : "to-edge"} ${channels ? "" : "from-edge"}`}>
        <div className="viewport">
          {chart ? (
            <ChartView cloud={chart.cloud} subject={chart.unsettled} />
          ) : channels ? (
            <p className="empty">Check how the files are read, then chart them.</p>
          ) : (
            <div className="empty">
              <h2>Chart your own channels</h2>
              <p>
                Drop NumPy, MATLAB, HDF5, CSV or TFRecord files here, with their positions if you have any. They stay on
                this machine.
              </p>
              <div className="buttons">
                <FileButton multiple onFiles={(files) => void openFiles(files)}>
                  Choose files…
                </FileButton>
                <button onClick={() => void exampleChannels().then((file) => openFiles([file]))}>
                  Try a simulated hall
                </button>
              </div>
            </div>
          )}
        </div>
      </main>
      {chart && (
        <aside className="panel right" aria-label="Results">
          <div className="panel-body">
            <section aria-label="Answer">
              <header>
                <h2>The chart's answer</h2>
                {isOutdated && <span className="badge preview">Before your edits</span>}
              </header>
              <FindingsBody findings={chart} name={name}>
                <DownloadButton onClick={() => save(chart.locator, "locator.npz")}>Locator</DownloadButton>
              </FindingsBody>
            </section>
          </div>
        </aside>
      )}
    </>
  );
}
