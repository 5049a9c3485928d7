// The result, what is selected, and the jobs that decide.
import { type ReactNode, useEffect, useRef, useState } from "react";
import { counted } from "../../report/words.js";
import type { Probe } from "../../study/probe.js";
import { SECTION_SHAPES } from "../forms/scenario-form.js";
import { Fields } from "../forms/schema-form.js";
import { IconButton } from "../parts/icons.js";
import { isSame } from "../project/project.js";
import { freedProfiles } from "../state/devices.js";
import { change, setProject } from "../state/history.js";
import { runDesign, runStudy } from "../state/jobs.js";
import { setState, useStudio } from "../state/store.js";
import type { Outcome } from "../workers/job-tasks.js";
import { FindingsBody } from "./findings.js";
import { PointCard } from "./point-card.js";
import { ResultCard } from "./result-card.js";
import { SkinCard } from "./skin-card.js";

function OutcomeCard({ outcome }: { outcome: Outcome }): ReactNode {
  const { kind, source, winner } = outcome;
  const project = useStudio((state) => state.project);
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    ref.current!.scrollIntoView({ block: "nearest" });
  }, [outcome]);
  const isUsed = isSame(project, winner);
  return (
    <section ref={ref} aria-label="Answer">
      <header>
        <h2>The {kind}'s answer</h2>
        {!isUsed && !isSame(project, source) && <span className="badge preview">Before your edits</span>}
        <IconButton icon="close" label="Discard the answer" onClick={() => setState({ outcome: undefined })} />
      </header>
      <FindingsBody findings={outcome} name={source.name}>
        {!isUsed && (
          <button onClick={() => setProject(winner)}>
            {kind === "study" ? "Fix its codewords" : "Use this design"}
          </button>
        )}
      </FindingsBody>
    </section>
  );
}

function Deciding(): ReactNode {
  const skins = useStudio(({ settings }) => settings?.skins);
  const isBlocked = useStudio(({ job, problem, layout }) => Boolean(job ?? problem ?? !layout));
  const [keepsFixed, setKeepsFixed] = useState(true);
  const fixed = skins?.filter(({ profile }) => profile).length ?? 0;
  const open = (skins?.length ?? 0) - fixed;
  return (
    <>
      <section>
        <header>
          <h2>Study</h2>
          <button className="primary" disabled={isBlocked} onClick={() => void runStudy()}>
            Run the study
          </button>
        </header>
        <p className="note">
          {open > 0
            ? `Searches the codewords of ${counted(open, "skin")}`
            : "No skin is left to search, so it scores the scenario as it is"}
          , and writes the report.
        </p>
        {fixed > 0 && (
          <div className="buttons">
            <button disabled={isBlocked} onClick={() => change(freedProfiles())}>
              Let it choose every codeword
            </button>
          </div>
        )}
      </section>
      <section>
        <header>
          <h2>Design</h2>
          <button className="primary" disabled={isBlocked} onClick={() => void runDesign(!keepsFixed)}>
            Design skins
          </button>
        </header>
        <p className="note">Chooses walls and phase patterns for new skins.</p>
        <Fields shape={SECTION_SHAPES.design} path={["design"]} only={["skins", "sizeM", "timeBudgetS"]} />
        {fixed > 0 && (
          <label className="check">
            <input type="checkbox" checked={keepsFixed} onChange={(event) => setKeepsFixed(event.target.checked)} />
            Keep {counted(fixed, "fixed skin")} in place
          </label>
        )}
      </section>
    </>
  );
}

export function DecidePanel({ probe }: { probe?: Probe }): ReactNode {
  const result = useStudio((state) => state.result);
  const device = useStudio((state) => state.device);
  const pointM = useStudio((state) => state.pointM);
  const outcome = useStudio(({ outcome: own, project }) => (own?.source.name === project.name ? own : undefined));
  return (
    <aside className="panel right" aria-label="Results">
      <div className="panel-body">
        <ResultCard />
        {result && pointM && <PointCard pointM={pointM} maps={result.maps} probe={probe} />}
        {result && device?.kind === "skins" && (
          <SkinCard key={device.index} project={result.project} index={device.index} />
        )}
        {outcome && <OutcomeCard outcome={outcome} />}
        <Deciding />
      </div>
    </aside>
  );
}
