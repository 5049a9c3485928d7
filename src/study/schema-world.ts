// The scenario's keys that put a locator to use: `walks` and `world`.
import { z } from "zod";
import { between, count } from "./schema-numbers.js";

export const walks = z
  .strictObject({
    count: count(1, 1000).default(8).describe("How many walks."),
    durationS: between(0.1, 86_400).default(120).describe("Of each walk, in seconds."),
    speedMPerS: between(0.01, 50).default(1.4).describe("In metres a second."),
    intervalS: between(0.001, 600).default(0.5).describe("Between samples, in seconds."),
    dropoutM: between(0.001, 10_000).default(10).describe("A step with a larger error, in metres, is a dropout."),
  })
  .describe("Simulates walks, and follows them with the locator. walks: {} takes the defaults.");

const calibration = z.strictObject({
  gainDb: between(0, 10).default(1).describe("The standard deviation of each antenna's drift in gain, in dB."),
  phaseDeg: between(0, 180).default(10).describe("The same for its phase, in degrees."),
});

const route = z.strictObject({
  count: count(1, 1000).default(4).describe("How many walks share the anchors."),
  spacingM: between(0.01, 1000)
    .optional()
    .describe(
      "Between anchors along a walk, in metres. By default, the gap that they would have if spread over the area.",
    ),
  gpsErrorM: between(0, 100).default(3).describe("The standard deviation of their error east and north, in metres."),
  correlationM: between(0, 100_000)
    .default(50)
    .describe("The length of walk over which that error's correlation falls to 1/e, in metres."),
});

const blockage = z.strictObject({
  share: between(0, 1).default(0.2).describe("The chance that a direction from the user is blocked, such as 0.2."),
  lossDb: between(0, 60).default(15).describe("What a blocked path loses, in dB."),
  widthDeg: between(1, 360).default(30).describe("A blocker's width as the user sees it, in degrees."),
});

export const world = z
  .strictObject({
    calibration: calibration.optional().describe("The arrays drift after the survey. {} takes the defaults."),
    route: route.optional().describe("The anchors are taken along walks, by GPS. {} takes the defaults."),
    blockage: blockage.optional().describe("People and vehicles block users' paths. {} takes the defaults."),
    scene: z
      .strictObject({ file: z.string().min(1).describe("The map or mesh, relative to this file.") })
      .optional()
      .describe("The scene as it is after the survey, as in scene: { file: later.geojson }."),
  })
  .refine((given) => Object.values(given).some(Boolean), "it sets nothing")
  .describe("Set any of calibration, route, blockage and scene, as in world: { blockage: {} }.");
