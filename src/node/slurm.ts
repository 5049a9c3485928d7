// The scripts that run a job's shards as a Slurm array, and merge them after it.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { crc32 } from "../formats/checksums.js";
import { InputError } from "../formats/input-error.js";
import { describeRuns } from "../study/ledger.js";
import { writeOutputs } from "./output-folder.js";

export interface SlurmJob {
  /** The words that start skinchart on a compute node. */
  readonly program: readonly string[];
  readonly command: string;
  /** What both the shards and the merge take. Paths are absolute. */
  readonly words: readonly string[];
  readonly shards: number;
  /** Long options of sbatch, for both jobs. No value holds a line break. */
  readonly directives: readonly (readonly [name: string, value?: string])[];
}

const SUBMIT_SCRIPT = "slurm/submit.sh";

function shellWord(text: string): string {
  return /^[\w./:,=+-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** sbatch splits these lines itself: it knows quotes and backslashes, and expands no variable. */
function directiveLine([name, value]: SlurmJob["directives"][number]): string {
  if (value === undefined) return `#SBATCH --${name}`;
  return `#SBATCH --${name}=${/^[\w.:,%-]+$/.test(value) ? value : `"${value.replaceAll(/["\\]/g, "\\$&")}"`}`;
}

function batchScript(job: SlurmJob, command: string, own: SlurmJob["directives"], more: string = ""): string {
  const words = [...job.program, command, ...job.words].map(shellWord).join(" ");
  return `#!/bin/sh
${[...own, ...job.directives].map(directiveLine).join("\n")}
exec ${words} --threads "\${SLURM_CPUS_PER_TASK:-1}"${more}
`;
}

function submitScript(shards: number): string {
  return `#!/bin/sh
# Submits every shard, and then the merge. To submit only some shards again: sh submit.sh 2,5-7
set -eu
shards=${shards}
[ $# -le 1 ] || { echo "Give the shards as one word, such as 2,5-7." >&2; exit 1; }
CDPATH= cd -- "$(dirname -- "$0")"
array=$(sbatch --parsable --array="\${1:-1-$shards}" shards.sbatch) || {
  echo "Nothing was submitted. For an invalid array: MaxArraySize (scontrol show config) must be above $shards." >&2
  exit 1
}
# afterany: the merge also runs after a failure, to name it. singleton: it waits for any earlier merge.
merge=$(sbatch --parsable --dependency="afterany:\${array%%;*},singleton" merge.sbatch)
printf 'Submitted the shards as job %s, and the merge as job %s. Their logs go to %s\\n' "$array" "$merge" "$PWD"
`;
}

export function submitCommand(out: string): string {
  return `sh ${shellWord(resolve(out, SUBMIT_SCRIPT))}`;
}

/** Undefined unless the folder's scripts split the job into this many shards. */
export function resubmitCommand(out: string, missing: readonly number[], shards: number): string | undefined {
  const path = join(out, SUBMIT_SCRIPT);
  const fits = existsSync(path) && readFileSync(path, "utf8").includes(`\nshards=${shards}\n`);
  return fits ? `${submitCommand(out)} ${describeRuns(missing)}` : undefined;
}

/** Slurm fills in % patterns all along a log's path, even a relative one's folder, and drops backslashes. */
function logFolder(out: string): string {
  const folder = resolve(out, "slurm");
  if (/[\\\p{Cc}]/u.test(folder)) {
    const problem = "Slurm cannot write logs under a name with a backslash or a line break. Choose another --out.";
    throw new InputError({ file: JSON.stringify(resolve(out)) }, problem);
  }
  return folder.replaceAll("%", "%%");
}

export function writeSlurm(job: SlurmJob, out: string): void {
  const logs = logFolder(out);
  // Slurm's singleton goes by name, so each folder has its own.
  const name = `skinchart-${crc32(new TextEncoder().encode(resolve(out))).toString(16)}`;
  const shards = batchScript(
    job,
    job.command,
    [
      ["job-name", name],
      ["array", `1-${job.shards}`],
      ["output", `${logs}/shard-%a.log`],
      ["open-mode", "append"],
    ],
    ` --shard "$SLURM_ARRAY_TASK_ID/${job.shards}"`,
  );
  const merge = batchScript(job, "merge", [
    ["job-name", `${name}-merge`],
    ["output", `${logs}/merge.log`],
  ]);
  const files = new Map([
    ["slurm/shards.sbatch", shards],
    ["slurm/merge.sbatch", merge],
    [SUBMIT_SCRIPT, submitScript(job.shards)],
  ]);
  writeOutputs(out, { command: "slurm", names: [...files.keys()] }, files);
}
