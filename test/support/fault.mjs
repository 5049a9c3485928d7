// Preloaded into the command line: FAULT=SIGKILL:3 sends that signal once three units are stored, and worker:3 ends a
// worker thread then.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { Worker } from "node:worker_threads";

const [kind, count] = process.env.FAULT.split(":");
const { renameSync } = fs;
let stored = 0;

function endNextWorker() {
  const original = Object.getOwnPropertyDescriptor(Worker.prototype, "postMessage");
  Worker.prototype.postMessage = function () {
    Object.defineProperty(Worker.prototype, "postMessage", original);
    void this.terminate();
  };
}

fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (!to.endsWith(".unit") || ++stored !== Number(count)) return;
  if (kind === "worker") endNextWorker();
  else process.kill(process.pid, kind);
};
syncBuiltinESMExports();
