// The figures of what the map shows, and how far they can be trusted.
import { max } from "d3-array";
import type { ReactNode } from "react";
import { counted, metres } from "../../report/words.js";
import type { Maps } from "../../study/maps.js";
import type { Scenario } from "../../study/schema.js";
import { getState, isCurrent, setState, shownProject, useStudio } from "../state/store.js";
import { unbroken } from "./findings.js";

function keep(): void {
  const { kept, result } = getState();
  const number = 1 + (max(kept, ({ title }) => Number(title.split(" ")[1])) ?? 0);
  setState({ kept: [...kept, { ...result!, title: `Design ${number}` }] });
}

function basisOf({ previewed, draws, positionsM, gain, skinSnrsDb }: Maps): string {
  if (previewed)
    return `One draw, ${previewed.toLocaleString("en")} of ${counted(positionsM.length / 3, "point")}, and a simpler locator.`;
  if (!gain || skinSnrsDb.length === 0) return `The mean of ${draws} draws.`;
  const [low, high] = gain.interval95.map(metres);
  const verdict = {
    better: "The skins save",
    unclear: "The skins do not help: they save",
    worse: "The skins make it worse: they save",
  }[gain.verdict];
  return `${verdict} ${metres(gain.mean)} m (95 % interval ${low} to ${high} m, ${draws} draws).`;
}

function idealisationsOf({ propagation, measurement }: Scenario): string[] {
  return [
    ...(propagation.diffraction ? [] : ["no diffraction"]),
    ...(measurement.snapshots === "ideal" ? ["exact covariances"] : []),
  ];
}

export function ResultCard(): ReactNode {
  const result = useStudio((state) => state.result);
  const settings = useStudio((state) => state.settings);
  const hasProblem = useStudio(({ problem }) => problem !== undefined);
  const isFresh = useStudio(isCurrent) && !hasProblem;
  const isChosen = useStudio((state) => shownProject(state).text !== state.project.text);
  const isKept = useStudio(({ kept }) => kept.some(({ maps }) => maps === result?.maps));
  if (!result || !settings)
    return (
      <section className="result">
        <h2>Result</h2>
        <p className="note">There is no result yet.</p>
      </section>
    );
  const { maps } = result;
  const hasSkins = maps.skinSnrsDb.length > 0;
  const idealisations = idealisationsOf(settings);
  const isUnsearched = !isChosen && !hasProblem && settings.skins.some(({ profile }) => !profile);
  const figure = (title: string, { errorM }: Maps["own"], className: string): ReactNode => (
    <div className={className}>
      <dt>{title}</dt>
      <dd>
        <strong>{metres(errorM.p90)}</strong> m
      </dd>
      <dd className="note">median {metres(errorM.p50)} m</dd>
    </div>
  );
  return (
    <section className={isFresh ? "result" : "result stale"} aria-label="Result" aria-busy={!isFresh}>
      <header>
        <h2>90 % of users within</h2>
        <span className={hasProblem || maps.previewed ? "badge preview" : "badge"}>
          {hasProblem ? "Out of date" : maps.previewed ? "Quick preview" : "Full result"}
        </span>
      </header>
      <dl className="figures">
        {hasSkins && figure("With skins", maps.own, "own")}
        {figure("No skin", maps.none, hasSkins ? "none" : "own")}
      </dl>
      <p className="note">
        {unbroken(basisOf(maps))} {isFresh && isChosen && "The codewords are the study's."}
        {isUnsearched && "Skins that are yet to be searched show their middle codeword."}
      </p>
      {idealisations.length > 0 && (
        <p className="caution">
          Idealised: {idealisations.join(", ")}. Real skins gain less; a study also scores real physics.
        </p>
      )}
      <div className="buttons">
        <button disabled={!isFresh || isKept} onClick={keep}>
          {isKept ? "Kept for comparing" : "Keep for comparing"}
        </button>
      </div>
    </section>
  );
}
