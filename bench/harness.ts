// Runs skinchart and its Python peers as users would: each in a process of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { tableText } from "../dist/cli/terminal.js";

export const DISTRICT = "examples/district/paper.yaml";

/** Public maps in osm/ and channels in csi/, which are not part of the repository. */
export const DATA = process.env.SKINCHART_DATA ?? "../shared/data";

const scratch = mkdtempSync(join(tmpdir(), "skinchart-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(scratch, "case-"));
}

export function describeMachine(): string {
  return `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
}

const REPORT_MEMORY = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Wall time from the start of the process to its end, and its peak memory. */
export function skinchart(...words: string[]): { seconds: number; memoryMb: number } {
  const startMs = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, "dist/cli/main.js", ...words], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - startMs) / 1000, memoryMb: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

/** The interpreter named in PEER_PYTHON, or else one that is set up in bench/.venv on first use. */
function interpreter(): string {
  if (process.env.PEER_PYTHON) return process.env.PEER_PYTHON;
  const own = "bench/.venv/bin/python";
  if (!existsSync(own)) execFileSync("python3", ["-m", "venv", "bench/.venv"], { stdio: "inherit" });
  execFileSync(own, ["-m", "pip", "install", "--quiet", "-r", "bench/requirements.txt"], { stdio: "inherit" });
  return own;
}

// Sionna needs LLVM 19 on a CPU. This is where Debian's libllvm19 puts it.
const DEBIAN_LLVM = "/usr/lib/x86_64-linux-gnu/libLLVM-19.so";

/** Runs a script and gives the last line that it prints. */
export function python(script: string, ...words: string[]): string {
  const env = { ...(existsSync(DEBIAN_LLVM) && { DRJIT_LIBLLVM_PATH: DEBIAN_LLVM }), ...process.env };
  const output = execFileSync(interpreter(), [script, ...words], {
    encoding: "utf8",
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return output.trim().split("\n").at(-1)!;
}

export function printTable(header: string[], rows: string[][], textColumns: number = 1): void {
  console.log(`${tableText({ header, rows, textColumns })}\n`);
}
