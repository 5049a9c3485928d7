// The scenario file. Descriptions show in editors and in error messages.
import { z } from "zod";
import { PATTERN_NAMES, type Polarisation, SLANTS_RAD } from "../channel/station.js";
import { METRICS } from "../chart/scores.js";
import { COVARIANCE_VIEWS, METHODS, WEIGHTINGS } from "../locator/names.js";
import { LIMITS } from "./limits.js";
import { build, design } from "./schema-design.js";
import { area, between, count, positive } from "./schema-numbers.js";
import { vary } from "./schema-vary.js";
import { walks, world } from "./schema-world.js";

const point = z.tuple([z.number(), z.number(), z.number()]);
const onGlobe = { latitude: between(-90, 90), longitude: between(-180, 180) };
const geoPoint = z.strictObject({
  ...onGlobe,
  heightM: positive(10_000).describe("The height above the ground, in metres."),
});
const position = z
  .union([point, geoPoint])
  .describe("Give [x, y, z] in metres east, north and up, or { latitude, longitude, heightM }.");
const azimuthDeg = between(-360, 360);
const polarisation = z.enum(Object.keys(SLANTS_RAD) as Polarisation[]).default("vertical");
const sine = between(-4, 4);

const material = z.strictObject({
  relativePermittivity: between(1, 1e4).describe("The real part, such as 5.2."),
  conductivity: between(0, 1e9).default(0).describe("In siemens a metre."),
  thicknessM: positive(10).optional().describe("In metres. By default, scene.thicknessM."),
  scatteringCoefficient: between(0, 1).optional().describe("By default, scene.scatteringCoefficient."),
});

const scene = z.strictObject({
  file: z.string().min(1).describe("The map or mesh, relative to this file."),
  coordinates: z
    .enum(["local", "lonlat"])
    .optional()
    .describe(
      "Whether a GeoJSON file is in metres or in degrees. By default the buildings' size tells. local also confirms that a very large mesh is in metres.",
    ),
  origin: z
    .strictObject(onGlobe)
    .optional()
    .describe("Where on the globe local metres start. For a map in degrees, its centre by default."),
  up: z.enum(["y", "z"]).optional().describe("Which axis of a mesh file points up. By default y for glTF, else z."),
  ground: z.string().default("concrete").describe("The material of a map's ground, or none. A mesh gets no ground."),
  material: z.string().default("concrete").describe("The material of buildings and meshes that name none."),
  materials: z.record(z.string(), material).default({}).describe("Your own materials, by name."),
  scatteringCoefficient: between(0, 1)
    .default(0.3)
    .describe("The share of a reflection's amplitude that scatters, if scattering is on."),
  thicknessM: positive(10).default(0.1).describe("The thickness of walls, roofs and ground, in metres."),
  levelHeightM: positive(20).default(3).describe("The height of one level, in metres."),
  defaultHeightM: positive(1000).default(12).describe("For buildings with neither height nor levels, in metres."),
});

const radio = z.strictObject({
  frequencyGHz: between(0.1, 450).default(30).describe("The carrier in gigahertz, such as 30 or 3.5."),
  bandwidthMHz: positive(10_000).default(10).describe("The bandwidth in megahertz. It sets the default noise power."),
  txPowerDbm: between(-50, 80).default(23).describe("The user's transmit power, in dBm."),
  noisePowerDbm: between(-200, -20)
    .optional()
    .describe("The noise at one antenna, in dBm, such as -92. By default, thermal noise with a 12 dB noise figure."),
});

const station = z.strictObject({
  position,
  azimuthDeg: azimuthDeg
    .optional()
    .describe("Where the array faces, in degrees: 0 is east, 90 is north. By default, the middle of the users."),
  tiltDeg: between(-90, 90).default(0).describe("How far the array looks down, in degrees."),
  columns: count(1, 64).default(8).describe("Antennas side by side."),
  rows: count(1, 64).default(4).describe("Antennas one above another."),
  spacingWavelengths: positive(10).default(0.5).describe("Between antennas, in wavelengths."),
  pattern: z.enum(PATTERN_NAMES).default("tr38901").describe("Each antenna's pattern."),
  polarisation: polarisation.describe("dual (0° and 90°) and cross (±45°) put two antennas at each place."),
});

const users = z.strictObject({
  area: area.optional().describe("Give [west, south, east, north] in metres. By default, the buildings' extent."),
  count: count(1, LIMITS.points).default(3200).describe("How many points to spread over the open ground."),
  heightM: positive(1000).default(1.5).describe("The users' height above the ground, in metres."),
  antennas: count(1, 16).default(1).describe("A user's antennas, in a level row half a wavelength apart."),
  azimuthDeg: azimuthDeg.default(0).describe("Where that row faces, in degrees."),
  polarisation: polarisation.describe("dual and cross put two antennas at each place."),
  courtyards: z.boolean().default(false).describe("Whether users also stand in closed courtyards."),
  file: z
    .string()
    .min(1)
    .optional()
    .describe("A CSV file with the columns x and y (or latitude and longitude) and z, in place of spread points."),
});

const slope = z.strictObject({
  horizontal: sine
    .default(0)
    .describe("The shift in sine along the panel's width, to the right as seen from the front."),
  vertical: sine.default(0).describe("The shift in sine upwards."),
});

const direction = z
  .union([point, geoPoint, z.strictObject({ azimuthDeg, elevationDeg: between(-90, 90).default(0) })])
  .describe("Give a position, or { azimuthDeg, elevationDeg } as seen from the skin.");

const profile = z
  .strictObject({
    horizontal: sine.optional().describe("The shift in sine along the panel's width."),
    vertical: sine.optional().describe("The shift in sine upwards."),
    from: direction.optional(),
    to: direction.optional(),
    spread: slope.optional().describe("How much the slope grows from one edge to the other, which fans the beam out."),
    focus: z.boolean().optional().describe("Whether it focuses the wave from one position on the other."),
    subPanels: z
      .array(slope.extend({ spread: slope.prefault({}) }))
      .min(1)
      .optional()
      .describe("Strips side by side, from the left, each with its own slope and spread."),
    file: z.string().min(1).optional().describe("A CSV file with each meta-atom's phase, such as design writes."),
  })
  .refine((own) => !(own.file ?? own.subPanels) || Object.keys(own).length === 1, "file and subPanels stand alone")
  .refine(({ focus, from }) => !focus || from, "focus needs from and to")
  .refine(({ from, to }) => !from === !to, "from and to go together")
  .refine(
    ({ from, horizontal, vertical }) => !from || (horizontal ?? vertical) === undefined,
    "it mixes slopes and directions",
  );

const slopes = z
  .union([count(1, LIMITS.codewordsPerSkin), z.array(sine).min(1).max(LIMITS.codewordsPerSkin)])
  .describe("Give a number of adjacent DFT bins, or a list of shifts in sine.");

const codebook = z.strictObject({
  horizontal: slopes.default(11),
  vertical: slopes.default(1),
  centre: slope.prefault({}).describe("The slope that the codebook lies around. By default, the mirror."),
});

const skin = z.strictObject({
  position,
  azimuthDeg: azimuthDeg
    .optional()
    .describe("Where the panel faces, in degrees: 0 is east, 90 is north. By default, out of the nearest wall."),
  columns: count(1, 1000).default(60).describe("Meta-atoms side by side."),
  rows: count(1, 1000).default(60).describe("Meta-atoms one above another."),
  spacingWavelengths: positive(1).default(0.25).describe("Between meta-atoms, in wavelengths."),
  profile: z
    .union([z.literal("specular"), profile])
    .optional()
    .describe(
      "Fixes the phases: specular, { horizontal, vertical }, { from, to }, { subPanels } or { file }. By default they are searched.",
    ),
  codebook: codebook.optional().describe("This skin's own codebook, in place of search.codebook."),
});

const propagation = z.strictObject({
  maxDepth: count(0, LIMITS.depth).default(3).describe("The most interactions on a path, the ground's included."),
  diffraction: z.boolean().default(true).describe("Whether a path may bend round one edge."),
  wedgeModel: z
    .enum(["luebbers", "sionna-2.2"])
    .default("luebbers")
    .describe("How an edge diffracts. sionna-2.2 repeats that version's numbers, with its jumps."),
  transmission: z.boolean().default(false).describe("Whether paths pass through walls, as through slabs."),
  scattering: z.boolean().default(false).describe("Whether rough faces add diffuse paths."),
  rangeDb: between(10, 300)
    .default(50)
    .describe("Diffracted and diffuse paths this far below a point's strongest are left out."),
});

const measurement = z.strictObject({
  snapshots: z
    .union([count(1, 1e12), z.literal("ideal")])
    .default(100_000)
    .describe("Give the number of noisy samples for each point, or ideal for the exact covariance."),
  fades: count(1, 10_000).default(100).describe("Independent draws of the paths' phases among the samples."),
  powerErrorDb: between(0, 20).default(1).describe("The standard deviation of the unknown handset power, in dB."),
  covariance: z.enum(["paths", "coherent"]).default("paths").describe("Paths add in power, or as one channel h·hᴴ."),
  normalisePaths: z
    .boolean()
    .default(false)
    .describe("Divides each link by the root of its number of paths, as Eq. (5) does."),
});

const iterations = count(0, 100_000);
const inertia = z.number().min(0).lt(1);

const chart = z.strictObject({
  method: z
    .enum(METHODS)
    .default("auto")
    .describe("How positions are learnt. auto compares learners on the anchors, and blends the best."),
  features: z
    .array(z.enum(COVARIANCE_VIEWS))
    .min(1)
    .optional()
    .describe("What the learner sees. By default log-euclidean, and for auto all that help."),
  weighting: z
    .enum(WEIGHTINGS)
    .optional()
    .describe("How directions in feature space count. By default none; auto tries each."),
  anchors: z
    .number()
    .positive()
    .lt(1)
    .default(0.15)
    .describe("The share of points with known positions, such as 0.15."),
  dimensions: z.literal([2, 3]).default(2).describe("Of the chart, and of the error."),
  floorDb: between(-100, 150)
    .optional()
    .describe("Adds this much, in dB over the noise, to each covariance's diagonal."),
  perplexity: z
    .number()
    .gt(1)
    .optional()
    .describe("The effective number of neighbours. By default 10, and 30 for t-sne."),
  neighbours: count(2, LIMITS.points)
    .optional()
    .describe("How many neighbours get an affinity. By default, 3 × perplexity."),
  kernel: z.enum(["gaussian", "exponential"]).default("gaussian").describe("Affinities fall with d² or with d."),
  start: z
    .enum(["harmonic", "nearest-anchor", "random"])
    .default("harmonic")
    .describe("Where St-SNE's points begin. t-SNE heeds only random."),
  kernelWidthM: positive(1e4)
    .optional()
    .describe("St-SNE's Student-t width in metres. By default, half the points' spacing."),
  iterations: iterations
    .optional()
    .describe("Steps of descent. By default 100 for st-sne, 500 for t-sne, and 750 from other starts."),
  learningRate: positive(1e7).optional().describe("By default, the number of points over 4."),
  momentum: z
    .strictObject({ initial: inertia, final: inertia, switchAt: iterations })
    .optional()
    .describe("Momentum before and after a step."),
  exaggeration: z
    .strictObject({ factor: between(1, 1000), iterations })
    .optional()
    .describe("Multiplies the affinities during the first steps."),
  landmarks: count(8, 2048)
    .optional()
    .describe("Where geodesics start. By default 64 for isomap, and 256 for siamese."),
  edgeLengths: z
    .enum(["local", "plain"])
    .optional()
    .describe("Whether a geodesic's edge counts against its neighbours, or as it is."),
  stressRounds: iterations.optional().describe("Isomap's rounds of stress majorisation. By default 20."),
  network: z
    .strictObject({
      inputs: count(8, 4096).optional().describe("The main directions of the features that it sees. By default 64."),
      layers: z
        .array(count(8, 4096))
        .min(1)
        .max(8)
        .optional()
        .describe("The hidden layers' widths. By default [128, 64, 32]."),
      steps: count(1, 1e6).optional().describe("Steps of training. By default 500 more than the points, up to 10,000."),
      rate: positive(1).optional().describe("Adam's first step size."),
    })
    .optional()
    .describe("For autoencoder and siamese."),
  tolerance: between(0, 1).optional().describe("Stops once the cost moves by less than this share in ten steps."),
});

const scores = z.strictObject({
  neighbourShare: z
    .number()
    .positive()
    .lt(0.5)
    .default(0.05)
    .describe("κ of Eqs. (14) to (16), as a share of the points."),
  reference: z
    .enum(["positions", "features"])
    .default("positions")
    .describe("What the chart's neighbours are held against."),
});

const search = z.strictObject({
  codebook: codebook.prefault({}).describe("The slopes that each skin may take."),
  method: z
    .enum(["exhaustive", "greedy"])
    .optional()
    .describe("By default exhaustive up to 1000 combinations, else greedy."),
  metric: z.enum(METRICS).default("error").describe("The score to optimise."),
  quantile: between(0, 1).default(0.9).describe("The share of points that do at least this well, such as 0.9."),
  freshDraws: count(2, 200).default(5).describe("Draws of anchors and noise on which results are reported."),
});

/** What a scenario that switches off diffraction or noise is also scored under. */
export const REAL_PHYSICS = {
  propagation: propagation.pick({ maxDepth: true, diffraction: true, wedgeModel: true }).parse({}),
  measurement: measurement.parse({}),
};

export type Position = z.output<typeof position>;

export const scenarioSchema = z
  .strictObject({
    formatVersion: z
      .literal(1)
      .default(1)
      .describe("The version of this format. A higher one needs a newer skinchart."),
    scene: scene.describe("Name the map, as in scene: { file: buildings.geojson }."),
    radio: radio.prefault({}),
    stations: z
      .array(station)
      .min(1)
      .max(LIMITS.stations)
      .describe("List the base stations, as in stations: [{ position: [0, 0, 20] }]."),
    users: users.prefault({}),
    skins: z
      .array(skin)
      .max(LIMITS.skins)
      .default([])
      .describe("List the skins, as in skins: [{ position: [10, 20, 5] }]."),
    propagation: propagation.prefault({}),
    measurement: measurement.prefault({}),
    chart: chart.prefault({}),
    scores: scores.prefault({}),
    search: search.prefault({}),
    design: design.prefault({}),
    build: build.prefault({}),
    walks: walks.optional(),
    world: world.optional(),
    vary: vary.optional(),
    seed: count(0, 2 ** 32 - 1)
      .default(1)
      .describe("Fixes every random draw."),
  })
  .meta({ title: "skinchart scenario" });

/** A scenario as users write it. */
export type ScenarioInput = z.input<typeof scenarioSchema>;

/** A scenario with its defaults filled in. */
export type Scenario = z.output<typeof scenarioSchema>;

/** The sections that a search reads, which a links file has too. */
export type SearchSettings = Pick<Scenario, "radio" | "measurement" | "chart" | "scores" | "search" | "seed">;

export function scenarioJsonSchema(): object {
  return z.toJSONSchema(scenarioSchema, { io: "input", target: "draft-7" });
}

export function carrierHz({ radio }: Scenario): number {
  return radio.frequencyGHz * 1e9;
}
