// The codebook search of a scene, on a user's own links.
import { meanSnr } from "../channel/path-vectors.js";
import { InputError } from "../formats/input-error.js";
import { quantiles } from "../numeric/statistics.js";
import { fromDb, toDb } from "../numeric/units.js";
import type { Grid } from "../skin/panel.js";
import type { ChannelsOf } from "./channels.js";
import type { LinksSettings } from "./links-schema.js";
import { IN_LINKS_FILE } from "./links-source.js";
import type { Links } from "./links.js";
import { Stages, type WorkOptions } from "./progress.js";
import { REALISTIC, RESULTS_VERSION, type SearchResults, type SearchStudy } from "./results.js";
import { REAL_PHYSICS, type SearchSettings } from "./schema.js";
import { measuredAssumptions, searchSkins, slopesInPlay, stagesOn } from "./search.js";
import { withStudyPool } from "./tasks.js";
import { rankTruth, type Subject, type Testbed, validate } from "./validate.js";

/** The content of results.json. */
export interface LinkResults extends SearchResults {
  readonly assumptions: SearchResults["assumptions"] & Pick<Links, "form" | "reading">;
  readonly points: { readonly total: number; readonly direct: number; readonly noPath: number };
  readonly skins: readonly Grid[];
  /** The links file, with its defaults filled in. */
  readonly scenario: LinksSettings & SearchSettings;
}

export interface LinkStudy extends SearchStudy {
  readonly results: LinkResults;
  readonly coverage: Subject;
}

export interface SearchOptions extends WorkOptions {
  /** In place of the links file's. */
  readonly seed?: number;
}

/** No receiver keeps a signal this far over its noise undistorted. */
const HIGHEST_SNR_DB = 80;

/** Searches the codebooks on one draw of anchors and noise, and reports on fresh ones. */
export function searchLinks(links: Links, options: SearchOptions = {}): Promise<LinkStudy> {
  const { users, skins, form, reading, noisePowerDbm } = links;
  const settings = { ...links.document.settings, seed: options.seed ?? links.document.settings.seed };
  const visibility = Array.from(links.directGains, (gain) => (gain > 0 ? "direct" : "noPath"));
  const subjectWith = (own: SearchSettings): Subject => ({
    site: { document: { ...links.document, settings: own }, users, skins },
    visibility,
  });
  const coverage = subjectWith(settings);
  const stages = new Stages(options.onProgress);

  return withStudyPool(options.threads, async (pool) => {
    const stage = stagesOn(stages, { pool });
    const transmitSnr = fromDb(settings.radio.txPowerDbm - noisePowerDbm);
    const [channelsOf, reference] = await stage("channels", (workshop) =>
      Promise.all([links.prepare(slopesInPlay(skins), transmitSnr, workshop), rankTruth(coverage.site, workshop)]),
    );
    checkLevel(links, channelsOf);
    const testbed: Testbed<Subject> = { coverage, channelsOf, reference };
    const { compared, results, ...study } = await searchSkins(testbed, skins, stage);
    const { snapshots, fades, powerErrorDb } = REAL_PHYSICS.measurement;
    const noisy = subjectWith({
      ...settings,
      measurement: { ...settings.measurement, snapshots, fades, powerErrorDb },
    });
    const again = compared.map(({ name, profiles }) => ({ name: name + REALISTIC, profiles }));
    const rescored =
      settings.measurement.snapshots === "ideal"
        ? await stage("realistic", (workshop) => validate({ ...testbed, coverage: noisy }, again, workshop))
        : [];
    const noPath = visibility.filter((kind) => kind === "noPath").length;
    return {
      ...study,
      coverage,
      results: {
        formatVersion: RESULTS_VERSION,
        assumptions: { form, reading, ...measuredAssumptions(settings, noisePowerDbm) },
        points: { total: users.count, direct: users.count - noPath, noPath },
        skins: skins.map(({ columns, rows, spacingWavelengths }) => ({ columns, rows, spacingWavelengths })),
        unreachedSkins: skins.flatMap(({ reached }, skin) => (reached ? [] : [skin + 1])),
        ...results,
        configurations: [...results.configurations, ...rescored.map(({ result }) => result)],
        timingsS: stages.timingsS,
        scenario: settings,
      },
    };
  });
}

/** Data that was normalised, or stored in other units, would give scores that say nothing about any receiver. */
function checkLevel({ document, skins, antennas, noisePowerDbm }: Links, channelsOf: ChannelsOf): void {
  const noSkin = skins.map(() => null);
  const throughSkins = skins.flatMap(({ codebook }, skin) =>
    codebook.map((slope) => channelsOf(skins.map((_, own) => (own === skin ? slope : null)))[0][1]),
  );
  const strongest = [channelsOf(noSkin)[0][0], ...throughSkins]
    .map(meanSnr)
    .reduce((best, own) => best.map((snr, user) => Math.max(snr, own[user])))
    .filter((snr) => snr !== 0)
    .map((snr) => (snr < Infinity ? snr : Number.MAX_VALUE));
  const [medianDb, highDb] = strongest.length > 0 ? quantiles(strongest, [0.5, 0.9]).map(toDb) : [-Infinity, -Infinity];
  const { radio, measurement } = document.settings;
  // Below this a signal's eigenvalue does not leave those of the sampled noise (Baik, Ben Arous and Péché).
  const faintestDb = -toDb(antennas * (measurement.snapshots === "ideal" ? 1e12 : measurement.snapshots)) / 2;
  if (medianDb <= HIGHEST_SNR_DB && highDb >= faintestDb) return;
  const finding =
    medianDb > HIGHEST_SNR_DB
      ? `the median user's strongest link would arrive ${medianDb.toFixed(0)} dB over the noise, which no receiver sees`
      : `nine in ten users' strongest links would arrive ${highDb > -Infinity ? `over ${(-highDb).toFixed(0)} dB` : "far"} under the noise, where they cannot be detected`;
  const problem = `with ${radio.txPowerDbm} dBm sent and ${noisePowerDbm.toFixed(1)} dBm of noise, ${finding}.`;
  const fix = `Each link must be a gain in amplitude. If all share another scale, set snrDb, and else radio, ${IN_LINKS_FILE}.`;
  throw new InputError(document.placeOf(["radio"]), `${problem} ${fix}`);
}
