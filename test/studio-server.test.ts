import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { serveStudio } from "../dist/node/studio-server.js";
import { DISTRICT_MAP, folderWith, skinchart, SMALL_SCENARIO } from "./support/project.js";

const folder = folderWith({ "s.yaml": SMALL_SCENARIO, "map.geojson": DISTRICT_MAP, "notes.txt": "private" });
const server = await serveStudio(join(folder, "s.yaml"), 0);
const { address, port } = server.address() as { address: string; port: number };
afterAll(() => server.close());

async function ask(path, options = {}) {
  const [response] = await once(request({ host: address, port, path, agent: false, ...options }).end(), "response");
  return { status: response.statusCode, body: await text(response) };
}

test("it serves the app and the scenario's files on loopback", async () => {
  expect(address).toBe("127.0.0.1");
  expect((await ask("/")).body).toContain("skinchart studio");
  expect(JSON.parse((await ask("/project.json")).body)).toMatchObject({
    name: "s.yaml",
    text: SMALL_SCENARIO,
    paths: ["map.geojson"],
  });
  expect((await ask("/files/0")).body).toBe(DISTRICT_MAP);
});

test.each([
  "/notes.txt",
  "/files/1",
  "/files/../notes.txt",
  "/../index.js",
  "/..%2findex.js",
  "/%",
  join(folder, "notes.txt"),
])("it has nothing at %s", async (path) => expect((await ask(path)).status).toBe(404));

test("it refuses other hosts' names, and any change", async () => {
  const statusFor = async (host) => (await ask("/files/0", { headers: { host } })).status;
  const hosts = ["localhost:9999", `site.invalid:${port}`, "localhost.site.invalid", "127.0.0.1.site.invalid"];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 403, 403, 403]);
  expect((await ask("/files/0", { method: "PUT" })).status).toBe(405);
});

test("a taken port and a bad scenario get a message", async () => {
  await expect(serveStudio(undefined, port)).rejects.toThrow(/cannot be used \(EADDRINUSE\).*--port/);
  expect(skinchart(folder, "studio", "notes.txt").stderr).toMatch(/^error: notes\.txt:1: /);
});
