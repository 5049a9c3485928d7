// A study's site once more: at other points, or under other conditions.
import { drawAnchors } from "../chart/anchors.js";
import { streamKey } from "../numeric/random.js";
import { prepareChannels } from "./channels.js";
import type { Deployment } from "./deploy.js";
import type { Site } from "./site.js";
import { type Coverage, coverageOf, traceLinks, type Workshop } from "./trace.js";
import type { Configuration, Testbed } from "./validate.js";

/** With users at `positionsM` [points, 3]. */
export async function traceAt(site: Site, positionsM: Float64Array, workshop: Workshop): Promise<Coverage> {
  const moved = { ...site, users: { ...site.users, positionsM } };
  return coverageOf(moved, await traceLinks(moved, workshop));
}

/** Ready for these configurations only. */
export function channelsFor(
  coverage: Coverage,
  configurations: readonly Configuration[],
  workshop: Workshop,
): Promise<Testbed["channelsOf"]> {
  const slopes = coverage.site.skins.map((_, skin) => configurations.flatMap(({ profiles }) => profiles[skin] ?? []));
  return prepareChannels(coverage, slopes, workshop);
}

/** The anchors and the noise of one of the study's fresh draws. */
export function freshDeployment({ document, users }: Site, draw: number): Omit<Deployment, "channels" | "uses"> {
  const { measurement, chart, seed } = document.settings;
  const drawKey = streamKey(seed, "fresh", draw);
  const anchors = drawAnchors(users.positionsM, chart.anchors, chart.dimensions, streamKey(drawKey, "anchors"));
  return { measurement, chart, drawKey, anchors };
}
