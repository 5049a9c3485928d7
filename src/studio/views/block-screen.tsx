// Picking the block to plan, on a whole map.
import type { ReactNode } from "react";
import type { Area, Point2 } from "../../scene/building.js";
import { SECTION_SHAPES } from "../forms/scenario-form.js";
import { type Form, Fields, FormContext } from "../forms/schema-form.js";
import type { Shape } from "../forms/shapes.js";
import { followPointer } from "../parts/hooks.js";
import { startOnBlock, turnMap } from "../state/jobs.js";
import { setState, useStudio } from "../state/store.js";
import type { OpenedMap } from "../workers/intake.js";
import { PlanCanvas } from "./plan-canvas.js";

const LEAST_SIDE_M = 10;
const STEP_M = 10;
const SHAPE: Shape = {
  properties: {
    eastM: { description: "Of the block's middle, in the map's local metres." },
    northM: { description: "Of the block's middle, in the map's local metres." },
    widthM: { description: "From west to east. Around 150 m is a good start." },
    lengthM: { description: "From south to north." },
  },
};

export function BlockScreen({ map }: { map: OpenedMap }): ReactNode {
  const isBusy = useStudio(({ job }) => job !== undefined);
  const [west, south, east, north] = map.block;
  const values = { eastM: (west + east) / 2, northM: (south + north) / 2, widthM: east - west, lengthM: north - south };
  const setBlock = (changes: Partial<typeof values>): void => {
    const { eastM, northM, widthM, lengthM } = { ...values, ...changes };
    const [width, length] = [widthM, lengthM].map((sideM) => Math.round(Math.max(LEAST_SIDE_M, sideM)));
    const [left, bottom] = [Math.round(eastM - width / 2), Math.round(northM - length / 2)];
    const block: Area = [left, bottom, left + width, bottom + length];
    if (block.every(Number.isFinite)) setState({ map: { ...map, block } });
  };
  const centreOn = ([eastM, northM]: Point2): void => setBlock({ eastM, northM });
  const form: Form = { values, onChange: ([key], value) => setBlock({ [key]: Number(value) }) };
  return (
    <>
      <aside className="panel left" aria-label="Block">
        <div className="panel-body">
          <section>
            <h2>Pick a block</h2>
            <p className="headline">{map.name}</p>
            <p className="note">{map.notes.join(" ")}</p>
            {map.kind === "mesh" && (
              <FormContext value={{ values: map, onChange: (_, up) => void turnMap(up as OpenedMap["up"]) }}>
                <Fields shape={SECTION_SHAPES.scene} path={[]} only={["up"]} />
              </FormContext>
            )}
          </section>
          <section>
            <p className="note">
              Click the map or drag the square. Its streets get the users; the buildings around it still reflect.
            </p>
            <FormContext value={form}>
              <Fields shape={SHAPE} path={[]} />
            </FormContext>
            <div className="buttons">
              <button className="primary" disabled={isBusy} onClick={() => void startOnBlock()}>
                Plan this block
              </button>
              <button disabled={isBusy} onClick={() => setState({ screen: "plan", map: undefined })}>
                Back
              </button>
            </div>
          </section>
        </div>
      </aside>
      <main className="to-edge">
        <div className="viewport">
          <PlanCanvas
            label="The map. Arrow keys move the block, with Shift they pan, and plus and minus zoom."
            area={map.extent}
            outlines={map.outlines}
            onPick={centreOn}
            onStep={(x, y) => centreOn([values.eastM + STEP_M * x, values.northM + STEP_M * y])}
          >
            {({ toPixels, toMetres, pixelsPerM }) => {
              const [left, top] = toPixels([west, north]);
              return (
                <div
                  className="block"
                  style={{ left, top, width: values.widthM * pixelsPerM, height: values.lengthM * pixelsPerM }}
                  onPointerDown={(start) =>
                    followPointer(start, {
                      onMove: ({ clientX, clientY }) =>
                        centreOn([
                          values.eastM + (clientX - start.clientX) / pixelsPerM,
                          values.northM - (clientY - start.clientY) / pixelsPerM,
                        ]),
                    })
                  }
                >
                  <span
                    title="Drag to resize"
                    onPointerDown={(start) =>
                      followPointer(start, {
                        onMove: (event) => {
                          const [x, y] = toMetres(event);
                          setBlock({ widthM: 2 * (x - values.eastM), lengthM: 2 * (values.northM - y) });
                        },
                      })
                    }
                  />
                </div>
              );
            }}
          </PlanCanvas>
          {map.attribution && <p className="attribution">{map.attribution}</p>}
        </div>
      </main>
    </>
  );
}
