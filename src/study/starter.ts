// Chooses a block, a station and two skins on a map, by tracing a sample of its streets.
import { cross, greatest, mean, range, sort, sum } from "d3-array";
import { pathGainSums } from "../channel/direct.js";
import type { Station } from "../channel/station.js";
import { facadesWithin, roofEdgeSpots, type Spot, wallSpots } from "../design/siting.js";
import { type BinaryFile, InputError } from "../formats/input-error.js";
import { hypot } from "../numeric/elementary.js";
import { quantiles } from "../numeric/statistics.js";
import { toDb } from "../numeric/units.js";
import { add, azimuthOf, dot, normalise, subtract, type Vec3 } from "../numeric/vec3.js";
import { STRAIGHT_LINES } from "../propagation/tracer.js";
import { type Area, areaAround, cornersOf, type Point2 } from "../scene/building.js";
import { localFrame } from "../scene/geography.js";
import { sceneWithin } from "../scene/scene.js";
import type { SceneSummary, Surroundings } from "../scene/surroundings.js";
import { spreadUsers } from "../scene/users.js";
import { frameFacing } from "../skin/panel.js";
import { type Slope, slopeBetween } from "../skin/profile.js";
import { Stages, type WorkOptions } from "./progress.js";
import { defineScenario } from "./scenario.js";
import { loadSurroundings } from "./site-scene.js";
import { aboveGround } from "./site-users.js";
import { type FileReader, linkModelOf } from "./site.js";
import { withStudyPool } from "./tasks.js";
import { traceInParallel, type Workshop } from "./trace.js";

export interface StarterOptions extends WorkOptions {
  /** (latitude, longitude) on a map in degrees, else (x, y) in metres. Default: a built-up block near the middle. */
  readonly centre?: Point2;
  readonly sizeM?: number;
  /** In local metres, in place of the two above. */
  readonly area?: Area;
  /** As the scenario's `scene.up`. */
  readonly up?: "y" | "z";
}

/** A first layout for a map. */
export interface Starter {
  readonly summary: SceneSummary;
  readonly up?: "y" | "z";
  readonly area: Area;
  readonly station: { readonly positionM: Vec3; readonly azimuthRad: number };
  /** Of the sampled street points, the share that has a path to the station. */
  readonly reachedShare: number;
  /** Each `aim` turns the station's wave towards weak points that the skin sees. */
  readonly skins: readonly (Spot & { readonly aim: Slope })[];
}

const DEFAULT_SIZE_M = 150;
/** A first layout does not hang on what lies further from the block, and a whole city is slow to trace. */
const TRACED_MARGIN_M = 150;
const SAMPLED_POINTS = 250;
const STATION_CANDIDATES = 12;
/** A taller mast is tried only while no station reaches this share of the points. */
const ENOUGH_REACH = 0.75;
const MASTS_M = [2, 6, 15, 40];
const SKIN_HEIGHTS_M = [2.5, 5.5, 10, 16];
const MOST_SKIN_CANDIDATES = 300;
/** cos 75°: a skin lit more obliquely catches little. */
const LEAST_COSINE = 0.26;

const DEFAULTS = defineScenario({ scene: { file: "map" }, stations: [{ position: [0, 0, 1] }] }).settings;

/** A map with default settings, and the block that the options choose on it. */
export async function openMap(
  map: BinaryFile,
  readFile: FileReader,
  options: StarterOptions = {},
): Promise<{ surroundings: Surroundings; area: Area }> {
  const document = {
    settings: { ...DEFAULTS, scene: { ...DEFAULTS.scene, up: options.up } },
    placeOf: () => ({ file: map.name }),
  };
  const surroundings = await loadSurroundings(document, map, readFile);
  return { surroundings, area: options.area ?? blockOf(surroundings, options, refuserOf(map, options)) };
}

function refuserOf({ name }: BinaryFile, { area }: StarterOptions): (problem: string) => never {
  return (problem) => {
    throw new InputError({ file: name }, `${problem} Choose another block${area ? "" : " with --centre or --size"}.`);
  };
}

export async function chooseStarter(
  map: BinaryFile,
  readFile: FileReader,
  options: StarterOptions = {},
): Promise<Starter> {
  const refuse = refuserOf(map, options);
  const { surroundings: whole, area } = await openMap(map, readFile, options);
  const surroundings = { ...whole, scene: sceneWithin(whole.scene, areaAround(cornersOf(area), TRACED_MARGIN_M)) };
  const sample = spreadUsers(area, SAMPLED_POINTS, surroundings.groundWithin(area), false).points;
  if (sample.length === 0)
    refuse(
      `the block [${area.join(", ")}] has no street.${surroundings.kind === "mesh" ? " Does the right axis of the mesh point up? Say which with --up." : ""}`,
    );
  const points = sample.map((point) => aboveGround(surroundings, point, DEFAULTS.users.heightM));
  const facades = facadesWithin(surroundings, area);
  const isFree = ({ positionM }: Spot): boolean => !surroundings.enclosureOf(positionM);
  if (facades.length === 0) refuse(`the block [${area.join(", ")}] has no building.`);

  return withStudyPool(options.threads, (pool) =>
    new Stages(options.onProgress).run("trace", async (counter) => {
      const workshop = { pool, counter };
      const tried: Trial[] = [];
      for (const mastM of MASTS_M) {
        const spots = roofEdgeSpots(facades, mastM, STATION_CANDIDATES, (area[2] - area[0]) / 6).filter(isFree);
        if (tried.every(({ reachedShare }) => reachedShare < ENOUGH_REACH))
          tried.push(...(await tryStations(surroundings, spots, points, workshop)));
      }
      const enough = tried.filter(({ reachedShare }) => reachedShare >= ENOUGH_REACH);
      const best =
        greatest(enough, ({ merit }) => merit) ??
        greatest(tried, ({ reachedShare }) => reachedShare) ??
        refuse("no roof edge is free.");
      const skins = await chooseSkins(
        surroundings,
        wallSpots(facades, SKIN_HEIGHTS_M).filter(isFree),
        best,
        points,
        workshop,
      );
      const station = { positionM: best.station.positionM, azimuthRad: azimuthOf(best.station.frame.normal) };
      return { summary: surroundings.summary, up: options.up, area, station, reachedShare: best.reachedShare, skins };
    }),
  );
}

/** A block with more street than this is a square or a park, and one with less is nearly all building. */
const STREET_SHARE = { least: 0.25, most: 0.65 };

/** The middle of the nearest block that has both streets and buildings, or else the given place. */
function builtUpNear({ extent, groundWithin }: Surroundings, [x, y]: Point2, sizeM: number): Point2 {
  const groundAt = groundWithin(areaAround([[x, y]], 2 * sizeM));
  const grid = (values: number[]): Point2[] => cross(values, values);
  const isBuiltUp = ([east, north]: Point2): boolean => {
    const [west, south] = [east - sizeM / 2, north - sizeM / 2];
    if (west < extent[0] || south < extent[1] || west + sizeM > extent[2] || south + sizeM > extent[3]) return false;
    const share = mean(grid(range(sizeM / 40, sizeM, sizeM / 20)), ([dx, dy]) =>
      Number(groundAt([west + dx, south + dy]) === "street"),
    )!;
    return share >= STREET_SHARE.least && share <= STREET_SHARE.most;
  };
  const steps = sort(grid(range(-3, 4).map((step) => (step * sizeM) / 2)), ([dx, dy]) => hypot(dx, dy));
  return steps.map(([dx, dy]): Point2 => [x + dx, y + dy]).find(isBuiltUp) ?? [x, y];
}

function blockOf(
  surroundings: Surroundings,
  { centre, sizeM }: StarterOptions,
  refuse: (problem: string) => never,
): Area {
  const { extent, summary } = surroundings;
  const [west, south, east, north] = extent;
  let middle: Point2 = summary.origin ? [0, 0] : [(west + east) / 2, (south + north) / 2];
  if (centre)
    middle =
      summary.origin && Math.abs(centre[0]) <= 90
        ? localFrame(summary.origin).toMetres([centre[1], centre[0]])
        : centre;
  if (centre && !(middle[0] >= west && middle[0] <= east && middle[1] >= south && middle[1] <= north)) {
    const own = summary.origin
      ? `latitude ${summary.origin.latitude.toFixed(5)}, longitude ${summary.origin.longitude.toFixed(5)}`
      : `x ${Math.round((west + east) / 2)}, y ${Math.round((south + north) / 2)}`;
    refuse(`the centre ${centre.join(",")} is off the map, which lies around ${own}.`);
  }
  if (!centre) middle = builtUpNear(surroundings, middle, sizeM ?? DEFAULT_SIZE_M);
  const halfM = (sizeM ?? DEFAULT_SIZE_M) / 2;
  const block = [middle[0] - halfM, middle[1] - halfM, middle[0] + halfM, middle[1] + halfM];
  // Unless a size is asked for, the block stays within the map.
  const [left, bottom, right, top] = block.map(
    (value, i) => Math.round(sizeM ? value : (i < 2 ? Math.max : Math.min)(value, extent[i])) + 0,
  );
  return [left, bottom, Math.max(right, left + 1), Math.max(top, bottom + 1)];
}

interface Trial {
  readonly station: Station;
  readonly gains: Float64Array;
  readonly reachedShare: number;
  /** The mean signal-to-noise ratio in dB, counting none as −30 and no more than +10. */
  readonly merit: number;
}

async function tryStations(
  { scene }: Surroundings,
  spots: readonly Spot[],
  points: readonly Vec3[],
  workshop: Workshop,
): Promise<Trial[]> {
  const model = linkModelOf(DEFAULTS);
  const stations = spots.map(({ positionM }): Station => {
    const towardsUsers = points.map((point) => normalise(subtract(point, positionM))).reduce(add);
    return { ...DEFAULTS.stations[0], positionM, frame: frameFacing(azimuthOf(towardsUsers)) };
  });
  const settings = { ...DEFAULTS.propagation, wavelengthM: model.wavelengthM };
  const tables = await traceInParallel(scene, settings, stations, Float64Array.from(points.flat()), workshop);
  return stations.map((station, i) => {
    const gains = pathGainSums(station, tables[i], model);
    const merit = mean(gains, (gain) => Math.max(-30, Math.min(10, toDb(gain * model.transmitSnr))))!;
    return { station, gains, reachedShare: mean(gains, (gain) => Number(gain > 0))!, merit };
  });
}

/** Of the walls that the station sees, the two that between them see most of the weaker half of the points. */
async function chooseSkins(
  { scene }: Surroundings,
  spots: readonly Spot[],
  { station, gains }: Trial,
  points: readonly Vec3[],
  workshop: Workshop,
): Promise<Starter["skins"]> {
  const towards = ({ positionM }: Spot, point: Vec3): Vec3 => normalise(subtract(point, positionM));
  const facing = spots.filter((spot) => dot(towards(spot, station.positionM), spot.normal) >= LEAST_COSINE);
  const stride = Math.ceil(facing.length / MOST_SKIN_CANDIDATES);
  const panels = facing
    .filter((_, i) => i % stride === 0)
    .map((spot) => ({ ...spot, frame: frameFacing(azimuthOf(spot.normal)) }));
  const tables = await traceInParallel(
    scene,
    STRAIGHT_LINES,
    panels,
    Float64Array.from([...points, station.positionM].flat()),
    workshop,
  );
  const sees = (panel: number, target: number): boolean =>
    tables[panel].offsets[target + 1] > tables[panel].offsets[target];

  const [middleGain] = quantiles(gains, [0.5]);
  const needs = Array.from(gains, (gain): number => (gain <= middleGain ? 1 : 0.01));
  let lit = [...panels.keys()].filter((panel) => sees(panel, points.length));
  const skins: Starter["skins"][number][] = [];
  while (skins.length < 2 && lit.length > 0) {
    const chosen = greatest(lit, (panel) => sum(needs, (need, point) => need * Number(sees(panel, point))))!;
    const panel = panels[chosen];
    const served = [...points.keys()].filter((point) => sees(chosen, point));
    const heading = served
      .map((point) => towards(panel, points[point]).map((value) => value * needs[point]) as unknown as Vec3)
      .reduce(add, [0, 0, 0]);
    const aim = slopeBetween(
      panel,
      towards(panel, station.positionM),
      served.length > 0 ? normalise(heading) : panel.normal,
    );
    skins.push({ positionM: panel.positionM, normal: panel.normal, aim });
    for (const point of served) needs[point] /= 10;
    lit = lit.filter(
      (other) => panels[other].positionM[0] !== panel.positionM[0] || panels[other].positionM[1] !== panel.positionM[1],
    );
  }
  return skins;
}
