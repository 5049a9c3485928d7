import type { AddressInfo } from "node:net";
import { serveStudio } from "../node/studio-server.js";

export async function studio(scenarioPath: string | undefined, { port }: { port: number }): Promise<void> {
  const server = await serveStudio(scenarioPath, port);
  console.log(`The studio is at http://127.0.0.1:${(server.address() as AddressInfo).port}/\nCtrl-C stops it.`);
}
