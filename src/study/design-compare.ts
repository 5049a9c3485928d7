// Chooses a rung of the ladder, and scores the other rungs and the rivals on the study's points and fresh draws.
import type { Vec3 } from "../numeric/vec3.js";
import { streamKey, uniformDraws } from "../numeric/random.js";
import { MIRROR } from "../skin/profile.js";
import { chartedErrorM, type Ground, importanceOf } from "./design-ground.js";
import type { Step } from "./design-ladder.js";
import type { Setback } from "./design-results.js";
import { bestCodewords, ownCandidates, reconfiguredVectors, stationRival } from "./design-rivals.js";
import { designedSite } from "./design-site.js";
import { fixedSkin, scoreSetbacks, Trials } from "./design-trials.js";
import type { ConfigurationResult } from "./results.js";
import type { RunStage } from "./search.js";
import type { Skin } from "./site-devices.js";
import type { Site } from "./site.js";
import type { Workshop } from "./trace.js";

export interface Compared {
  readonly designed: Site;
  /** For each step of the ladder; undefined for the chosen one. */
  readonly rungs: readonly (ConfigurationResult | undefined)[];
  readonly rivals: readonly ConfigurationResult[];
  readonly setbacks: readonly Setback[];
  readonly inPlace: readonly boolean[];
  readonly codebookAtOwnSites: boolean;
  readonly extraStationM?: Vec3;
}

const CHOOSING_DRAWS = 3;

export async function compareDesigns(
  site: Site,
  ground: Ground,
  ladder: readonly Step[],
  stage: RunStage,
): Promise<Compared> {
  const sites = ladder.map(({ skins }) => designedSite(site, skins));
  const inPlace = sites[0].skins.slice(0, site.skins.filter(({ fixed }) => fixed).length);
  const { own, station, trials } = await stage("trace", async (workshop) => {
    const [candidates, further] = await Promise.all([
      ownCandidates(site, ground, workshop),
      stationRival(ground, workshop),
    ]);
    const places = [...sites.at(-1)!.skins, ...candidates.map(({ outlook }) => fixedSkin(outlook.panel, MIRROR))];
    return { own: candidates, station: further, trials: await Trials.open(site, places, further, workshop) };
  });

  return stage("compare", async (workshop) => {
    const chosen = await chooseStep(trials, sites, workshop);
    const designed = sites[chosen];
    const beside = (skins: readonly Skin[]): Site => ({ ...designed, skins: [...inPlace, ...skins] });
    const scoreCodebook = async (): Promise<ConfigurationResult> => {
      const coded = await bestCodewords(
        ground,
        own.length > 0 ? own : ladder[chosen].skins.map(({ candidate }) => candidate),
        workshop,
      );
      return trials.scoreSkins(
        "codebook",
        beside(coded.map(({ candidate, profile }) => fixedSkin(candidate.outlook.panel, profile))),
        workshop,
      );
    };
    // One after another, since each holds the channels of all its skins.
    const scoreRungs = async (): Promise<Compared["rungs"]> => {
      const rungs: (ConfigurationResult | undefined)[] = [];
      for (const other of sites)
        rungs.push(other === designed ? undefined : await trials.scoreSkins("rung", other, workshop));
      return rungs;
    };
    const reconfigured = reconfiguredVectors(trials.coverageOf(designed));
    const [rungs, setbacks, ...rivals] = await Promise.all([
      scoreRungs(),
      scoreSetbacks(trials, designed, inPlace, workshop),
      ...(inPlace.length > 0 ? [trials.scoreSkins("existing", beside([]), workshop)] : []),
      trials.scoreSkins(
        "random",
        beside(designed.skins.slice(inPlace.length).map((skin, index) => randomised(skin, site, index))),
        workshop,
      ),
      scoreCodebook(),
      trials.scoreChannels(
        "reconfigurable",
        trials.direct.map((direct, index) => [direct, ...reconfigured[index]]),
        workshop,
      ),
      ...(station
        ? [
            trials.scoreChannels(
              "extra-station",
              [...trials.direct, ...trials.extra].map((direct) => [direct]),
              workshop,
            ),
          ]
        : []),
    ]);
    return {
      designed,
      rungs,
      rivals,
      setbacks,
      inPlace: designed.skins.map((_, index) => index < inPlace.length),
      codebookAtOwnSites: own.length > 0,
      extraStationM: station?.positionM,
    };
  });
}

/** The first that meets the target, on draws that nothing is reported on; or else the last. */
async function chooseStep(trials: Trials, sites: readonly Site[], workshop: Workshop): Promise<number> {
  const { targetM } = sites[0].document.settings.design;
  for (const [index, site] of sites.slice(0, targetM === undefined ? 0 : -1).entries()) {
    const testbed = await trials.testbedOf(site, workshop);
    const profiles = site.skins.map(({ codebook }) => codebook[0]);
    const channelsOf = (await testbed.mountedFor?.([{ name: "", profiles }], -1, workshop)) ?? testbed.channelsOf;
    if (
      (await chartedErrorM(testbed, channelsOf(profiles), importanceOf(site), CHOOSING_DRAWS, workshop, "target")) <=
      targetM!
    )
      return index;
  }
  return sites.length - 1;
}

function randomised(skin: Skin, { document }: Site, index: number): Skin {
  const draws = uniformDraws(skin.columns * skin.rows, streamKey(document.settings.seed, "random phases", index));
  return fixedSkin(skin, {
    ...MIRROR,
    pattern: { name: "random", phasesRad: Float32Array.from(draws, (draw) => 2 * Math.PI * draw) },
  });
}
