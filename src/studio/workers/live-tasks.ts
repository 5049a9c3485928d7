// What follows each edit. Its worker lives on, and keeps the stages that an edit leaves alone.
import type { StSneSettings } from "../../chart/st-sne.js";
import { degrees } from "../../numeric/units.js";
import { azimuthOf, type Vec3 } from "../../numeric/vec3.js";
import type { Panel } from "../../skin/panel.js";
import { hasMainBeam, type Slope } from "../../skin/profile.js";
import { type Backdrop, backdropOf } from "../../study/backdrop.js";
import { skinImages, type SkinImages } from "../../study/beam-images.js";
import { feedDirection } from "../../study/channels.js";
import { type Maps, standingProfile } from "../../study/maps.js";
import { Memo } from "../../study/memo.js";
import { type Preview, previewOf } from "../../study/preview.js";
import { type Probe, probeOf } from "../../study/probe.js";
import { Counter, type Progress } from "../../study/progress.js";
import type { Codeword } from "../../study/results.js";
import { settlingSteps, type Step, type Unsettled } from "../../study/settling.js";
import { codebookOf } from "../../study/site-devices.js";
import type { Site } from "../../study/site.js";
import { openStudyPool } from "../../study/tasks.js";
import type { Project } from "../project/project.js";
import type { Pose } from "../project/snap.js";
import { siteOf, THREADS } from "./sites.js";

export interface Layout {
  readonly backdropId: number;
  /** Left out if the caller has it. */
  readonly backdrop?: Backdrop;
  readonly stations: readonly Pose[];
  readonly skins: readonly Pose[];
}

export interface SkinView extends SkinImages {
  readonly codebook: readonly Codeword[];
  /** Undefined if the profile is more than a slope. */
  readonly slope?: Slope;
}

const pool = openStudyPool(THREADS);
const memo = new Memo();

async function previewFor(site: Site, tell?: (progress: Progress) => void): Promise<Preview> {
  const counter = new Counter((count) => tell?.({ stage: "trace", ...count }));
  const workshop = { pool: await pool, counter };
  return memo.get("preview", [site], 0, () => previewOf(site, site.skins.map(standingProfile), workshop, memo));
}

function poseOf({ positionM, frame }: Panel): Pose {
  return { positionM, azimuthDeg: degrees(azimuthOf(frame.normal)) };
}

export const liveTasks = {
  async layOut({ project, knownId }: { project: Project; knownId?: number }): Promise<Layout> {
    const { surroundings, users, stations, skins } = await siteOf(project);
    const { id, backdrop } = await memo.get("backdrop", [surroundings, users], 0, () => ({
      id: Math.random(),
      backdrop: backdropOf(surroundings, users),
    }));
    return {
      backdropId: id,
      backdrop: id === knownId ? undefined : backdrop,
      stations: stations.map(poseOf),
      skins: skins.map(poseOf),
    };
  },

  async preview(project: Project, tell: (progress: Progress) => void): Promise<Maps> {
    return (await previewFor(await siteOf(project), tell)).maps;
  },

  async probe({ project, positionM }: { project: Project; positionM: Vec3 }): Promise<Probe> {
    const site = await siteOf(project);
    const workshop = { pool: await pool, counter: new Counter() };
    return probeOf(site, site.skins.map(standingProfile), await previewFor(site), positionM, workshop);
  },

  async skin({ project, index }: { project: Project; index: number }): Promise<SkinView | undefined> {
    const site = await siteOf(project);
    const skin = site.skins.at(index);
    if (!skin) return undefined;
    const { coverage } = await previewFor(site);
    const [profile, feed] = [standingProfile(skin), feedDirection(coverage, index)];
    const codebook = codebookOf(site.document, index, skin).map((slope) => ({
      ...slope,
      mainBeam: feed !== undefined && hasMainBeam(skin, slope, feed),
    }));
    return { ...skinImages(coverage, index, profile), codebook, slope: profile.pattern ? undefined : profile };
  },

  /** St-SNE on a scenario's preview, or on a chart's own features. */
  async settle({ subject, start }: { subject: Project | Unsettled; start: StSneSettings["start"] }): Promise<Step[]> {
    if ("features" in subject) return settlingSteps(subject, { start }, 1);
    const site = await siteOf(subject);
    const { features, anchors, coverage } = await previewFor(site);
    const { chart, seed } = site.document.settings;
    const own = { features, anchors, truthM: coverage.site.users.positionsM };
    return settlingSteps(own, { ...(chart.method === "st-sne" && chart), start }, seed);
  },
};
