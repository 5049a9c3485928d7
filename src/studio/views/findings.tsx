// What a job found, and how far it has come.
import type { ReactNode } from "react";
import { stemOf } from "../../formats/byte-source.js";
import type { Table } from "../../report/tables.js";
import { metres, scoreText, STAGE_LABELS } from "../../report/words.js";
import { Icon } from "../parts/icons.js";
import { save } from "../state/jobs.js";
import { useStudio } from "../state/store.js";
import type { Findings } from "../workers/job-tasks.js";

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
      <p className="headline">{answer.headline}</p>
      {answer.realistic && <p className="caution">{answer.realistic}</p>}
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
            {text}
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
      <div>
        <strong>{title}</strong>
        <span>
          {progress
            ? `${STAGE_LABELS[progress.stage]}, ${progress.done.toLocaleString("en")} of ${progress.total.toLocaleString("en")}`
            : "Starting"}
        </span>
        <progress aria-label={title} {...(progress?.total ? { value: progress.done, max: progress.total } : {})} />
        {leader && (
          <small>
            Best so far:{" "}
            {codewords
              ? `${scoreText(metric, leader.objective)} with codewords ${codewords}, on the search's own draw`
              : `${metres(leader.objective)} m by the stand-in, at the ringed sites`}
            .
          </small>
        )}
      </div>
      <button onClick={cancel}>Cancel</button>
    </div>
  );
}
