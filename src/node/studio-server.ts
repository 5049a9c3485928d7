// Serves the studio on loopback: the app, and the files of one scenario as they were at the start.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { basename, dirname, join } from "node:path";
import sirv from "sirv";
import { asText } from "../formats/input-error.js";
import { parseScenario } from "../study/scenario.js";
import { buildSite } from "../study/site.js";
import { filesIn, openFile } from "./load.js";

/** project.json. The file of `paths[i]` is at files/i. */
export interface ServedProject {
  /** A digest of the scenario and its files. */
  readonly id: string;
  readonly startedMs: number;
  readonly name: string;
  readonly text: string;
  readonly paths: readonly string[];
}

/** Any other name is a foreign site whose address was made to point here. The port may be a tunnel's. */
const OWN_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'self' blob: data:; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
  // These two let the workers share memory.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

/** By address. Building the site checks the scenario, and tells which files it needs. */
async function scenarioContents(path: string): Promise<Map<string, string | Uint8Array>> {
  const scenario = asText(await openFile(path, "the scenario"));
  const files = new Map<string, Uint8Array>();
  await buildSite(parseScenario(scenario), async (name) => {
    const file = await filesIn(dirname(path))(name);
    files.set(name, file.bytes);
    return file;
  });
  const hash = createHash("sha256").update(scenario.text);
  const paths = [...files.keys()].sort();
  for (const name of paths) hash.update(files.get(name)!);
  const project: ServedProject = {
    id: hash.digest("hex"),
    startedMs: Date.now(),
    name: basename(path),
    text: scenario.text,
    paths,
  };
  return new Map<string, string | Uint8Array>([
    ["/project.json", JSON.stringify(project)],
    ...paths.map((name, i) => [`/files/${i}`, files.get(name)!] as const),
  ]);
}

/** Port 0 takes any that is free. */
export async function serveStudio(scenarioPath: string | undefined, port: number): Promise<Server> {
  const contents = scenarioPath === undefined ? undefined : await scenarioContents(scenarioPath);
  // It lists the app's files once, and looks no path up on the disk.
  const app = sirv(join(import.meta.dirname, "../studio"), { etag: true });
  const server = createServer((request, response) => {
    if (!OWN_HOST.test(request.headers.host ?? ""))
      return void response.writeHead(403).end("Open the studio at localhost.");
    if (request.method !== "GET" && request.method !== "HEAD") return void response.writeHead(405).end();
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const content = contents?.get(request.url!);
    if (content === undefined) app(request, response);
    else response.writeHead(200, { "Content-Type": "application/octet-stream" }).end(content);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(`port ${port} cannot be used (${error.code}). Choose another with --port.`);
  });
  return server;
}
