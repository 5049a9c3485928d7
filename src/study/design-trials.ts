// Skins on the study's own points and fresh draws.
import { mean } from "d3-array";
import type { PathVectors } from "../channel/path-vectors.js";
import type { Station } from "../channel/station.js";
import type { Effort } from "../locator/fit.js";
import { cellsOfBits, printed, type UnitCell } from "../skin/build.js";
import type { Panel } from "../skin/panel.js";
import type { Profile } from "../skin/profile.js";
import { type Channels, prepareChannels, type Profiles } from "./channels.js";
import type { Setback } from "./design-results.js";
import { mountedWithErrors } from "./mounting.js";
import type { ConfigurationResult } from "./results.js";
import type { Skin } from "./site-devices.js";
import { type Site, withSettings } from "./site.js";
import { type Coverage, coverageOf, traceAlong, type Workshop } from "./trace.js";
import { rankTruth, type Testbed, validate } from "./validate.js";

const SETBACK_DRAWS = 3;

export function fixedSkin({ positionM, frame, columns, rows, spacingWavelengths }: Panel, profile: Profile): Skin {
  return { positionM, frame, columns, rows, spacingWavelengths, codebook: [profile], fixed: true };
}

function profilesOf({ skins }: Site): Profiles {
  return skins.map(({ codebook }) => codebook[0]);
}

/** Scores any skins at the places that it was opened with, which it traces once, together. */
export class Trials {
  private constructor(
    private readonly whole: Coverage,
    private readonly reference: Testbed["reference"],
    readonly direct: readonly PathVectors[],
    /** From the further station, if there is one. */
    readonly extra: readonly PathVectors[],
  ) {}

  static async open(
    site: Site,
    places: readonly Skin[],
    station: Station | undefined,
    workshop: Workshop,
  ): Promise<Trials> {
    const all = { ...site, skins: places };
    const { paths, further } = await traceAlong(all, station ? [station] : [], workshop);
    const heard = [...site.stations, ...(station ? [station] : [])].map((own, index) =>
      workshop.pool.run("direct", { station: own, paths: [...paths.stations, ...further][index], model: site.model }),
    );
    const [reference, ...vectors] = await Promise.all([rankTruth(site, workshop), ...heard]);
    return new Trials(
      coverageOf(all, paths),
      reference,
      vectors.slice(0, site.stations.length),
      vectors.slice(site.stations.length),
    );
  }

  coverageOf(site: Site): Coverage {
    const { paths, site: traced } = this.whole;
    const placeOf = ({ positionM, frame }: Panel): string => JSON.stringify([positionM, frame]);
    const skins = site.skins.map(
      (skin) => paths.skins[traced.skins.findIndex((own) => placeOf(own) === placeOf(skin))],
    );
    return { ...this.whole, site, paths: { ...paths, skins } };
  }

  /** Its channels are those of the site's skins as they are, whatever profiles are asked for. */
  async testbedOf(site: Site, workshop: Workshop): Promise<Testbed> {
    const coverage = this.coverageOf(site);
    const channelsOf = await prepareChannels(
      coverage,
      site.skins.map(({ codebook }) => codebook),
      workshop,
      { direct: this.direct },
    );
    return { coverage, channelsOf, mountedFor: mountedWithErrors(coverage, this.direct), reference: this.reference };
  }

  async scoreSkins(name: string, site: Site, workshop: Workshop, effort?: Effort): Promise<ConfigurationResult> {
    const [{ result }] = await validate(
      await this.testbedOf(site, workshop),
      [{ name, profiles: profilesOf(site) }],
      workshop,
      effort,
    );
    return result;
  }

  async scoreChannels(name: string, channels: Channels, workshop: Workshop): Promise<ConfigurationResult> {
    const testbed = { coverage: this.whole, channelsOf: () => channels, reference: this.reference };
    return (await validate(testbed, [{ name, profiles: [] }], workshop))[0].result;
  }
}

/** By the search's quicker chart, on fewer draws, so the first row is the one to compare with. */
export async function scoreSetbacks(
  trials: Trials,
  designed: Site,
  inPlace: readonly Skin[],
  workshop: Workshop,
): Promise<Setback[]> {
  const { search, build } = designed.document.settings;
  const site = withSettings(designed, {
    search: { ...search, freshDraws: Math.min(SETBACK_DRAWS, search.freshDraws) },
  });
  const { process } = site;
  const coarser = [2, 1].filter((bits) => 2 ** bits < (process.cells?.length ?? Infinity));
  // Each level keeps the loss of the real cell that is nearest to it.
  const levelsOf = (bits: number): UnitCell[] => {
    const phasesRad = Float32Array.from(cellsOfBits(bits), ({ phaseRad }) => phaseRad);
    const { amplitudes } = printed(phasesRad, { ...process, lossDb: 0 });
    return Array.from(phasesRad, (phaseRad, level) => ({ phaseRad, amplitude: amplitudes[level] }));
  };
  const askew = (angleDeg: number, positionM: number): [string, Site] => {
    const [angleErrorDeg, positionErrorM] = [build.angleErrorDeg + angleDeg, build.positionErrorM + positionM];
    const name = `Mounted to ±${angleErrorDeg}° and ±${Number((100 * positionErrorM).toFixed(1))} cm`;
    return [name, withSettings(site, { build: { ...build, angleErrorDeg, positionErrorM } })];
  };
  const cases: [string, Site][] = [
    ["No new skin", { ...site, skins: inPlace }],
    ["As designed", site],
    ...coarser.map((bits): [string, Site] => [
      `${bits}-bit phases`,
      { ...site, process: { ...process, cells: levelsOf(bits) } },
    ]),
    ["3 dB more loss", { ...site, process: { ...process, lossDb: process.lossDb + 3 } }],
    askew(1, 0.02),
    askew(3, 0.1),
  ];
  // One after another, since each holds the channels of all its skins.
  const results: ConfigurationResult[] = [];
  for (const [name, own] of cases) results.push(await trials.scoreSkins(name, own, workshop, "screen"));
  const [none, ...scored] = results;
  const gainOf = ({ draws }: ConfigurationResult): number =>
    mean(draws, (draw, i) => none.draws[i].objective - draw.objective)!;
  return scored.map((own) => ({
    name: own.name,
    objective: own.spread.objective,
    keptShare: gainOf(own) / gainOf(scored[0]),
  }));
}
