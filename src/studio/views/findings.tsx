// What a job found, and how far it has come.
import type { ReactNode } from "react";
import { stemOf } from "../../formats/byte-source.js";
import type { Table } from "../../report/tables.js";
import { metres, scoreText, STAGE_LABELS } from "../../report/words.js";
import type { Progress } from "../../study/progress.js";
import { Icon } from "../parts/icons.js";
import { save } from "../state/jobs.js";
import { useStudio } from "../state/store.js";
import type { Findings } from "../workers/job-tasks.js";

/** A number keeps its unit on its line. */
export function unbroken(text: string): string {
  return text.replaceAll(/(\d) (m|%|dB)(?!\w)/g, "$1\u00a0$2");
}

export function stageText({ stage, done, total }: Progress): string {
  return `${STAGE_LABELS[stage]}, ${Math.floor((100 * done) / (total || 1))} %`;
}

export function DownloadButton({
  children,
  ...rest
}: {
  children: string;
  disabled?: boolean;
  onClick: () => void;
}): ReactNode {
  return (
    <button aria-label={`Download: ${children}`} {...rest}>
      <Icon name="download" />
      {children}
    </button>
  );
}

/** Only the median and the P90 fit a panel. The report has the rest. */
function ShortTable({ table: { header, rows } }: { table: Table }): ReactNode {
  const scores = [...header.keys()].filter((column) => /^(Median|P90)/.test(header[column]));
  const columns = scores.length > 0 ? [0, ...scores] : [...header.keys()];
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} className={column === 0 ? "text" : ""}>
              {header[column]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row[0]}>
            {columns.map((column) => (
              <td key={column} className={column === 0 ? "text" : ""}>
                {row[column]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function FindingsBody({
  findings,
  name,
  children,
}: {
  findings: Findings;
  name: string;
  children?: ReactNode;
}): ReactNode {
  const { answer, table, report, folder } = findings;
  return (
    <>
      <p className="headline">{unbroken(answer.headline)}</p>
      {answer.realistic && <p className="caution">{unbroken(answer.realistic)}</p>}
      <div className="buttons">
        <DownloadButton onClick={() => save(report, `${stemOf(name)}-report.html`)}>Report</DownloadButton>
        <DownloadButton onClick={() => save(folder, `${stemOf(name)}-results.zip`)}>All files</DownloadButton>
        {children}
      </div>
      <ShortTable table={table} />
      <details>
        <summary>How sure is this?</summary>
        {[...answer.evidence, ...answer.caveats].map((text) => (
          <p key={text} className="note">
            {unbroken(text)}
          </p>
        ))}
      </details>
    </>
  );
}

export function JobBar(): ReactNode {
  const job = useStudio((state) => state.job);
  const metric = useStudio(({ settings }) => settings?.search.metric ?? "error");
  if (!job) return undefined;
  const { title, progress, leader, cancel } = job;
  const codewords = leader?.codewords?.map((codeword) => (codeword === null ? "none" : codeword + 1)).join(", ");
  return (
    <div className="job" role="group" aria-label="Running job">
      <strong>{title}</strong>
      <progress aria-label={title} {...(progress?.total ? { value: progress.done, max: progress.total } : {})} />
      <span>{progress ? stageText(progress) : "Starting"}</span>
      <p>
        {leader &&
          `Best so far: ${codewords ? `${scoreText(metric, leader.objective)} with codewords ${codewords}, on the search's own draw` : `${metres(leader.objective)} m by the stand-in, at the ringed sites`}`}
      </p>
      <button onClick={cancel}>Cancel</button>
    </div>
  );
}
