// The long jobs. Each gets a worker of its own, which cancelling ends.
import { anchorsAt } from "../../chart/anchors.js";
import { indicesUpTo } from "../../numeric/arrays.js";
import { type Answer, answerOf } from "../../report/answer.js";
import { chartAnswerOf, chartTable } from "../../report/chart-answer.js";
import { designNotes } from "../../report/design-sections.js";
import {
  chartFolder,
  designFolder,
  type Draw,
  drawerOn,
  type Files,
  studyFolder,
  workshopFolder,
} from "../../report/folders.js";
import { summaryTable, type Table } from "../../report/tables.js";
import { chartDataset } from "../../study/chart-dataset.js";
import type { ChartOptions } from "../../study/chart-options.js";
import { designSkins } from "../../study/design.js";
import { namedFiles } from "../../study/file-keys.js";
import { type Cloud, cloudOf, type Maps, scoreMaps, standingProfile, studyMaps } from "../../study/maps.js";
import type { Progress } from "../../study/progress.js";
import { type Study, winnerOf } from "../../study/results.js";
import { runStudy } from "../../study/run.js";
import { thinned, type Unsettled } from "../../study/settling.js";
import { edited } from "../project/edit.js";
import { type Project, withFiles } from "../project/project.js";
import { scenarioFiles, zipOf } from "./archives.js";
import { type ChannelFiles, datasetOf } from "./channel-files.js";
import drawWorker from "./draw-worker.js?worker&url";
import { intakeOf, mapOf, starterOf } from "./intake.js";
import { pathStore } from "./path-store.js";
import { siteOf, THREADS } from "./sites.js";

/** What a job found, in words and as files. */
export interface Findings {
  readonly answer: Answer;
  readonly table: Table;
  readonly report: Blob;
  /** The whole folder, as the command line writes it. */
  readonly folder: Blob;
}

export interface Outcome extends Findings {
  readonly kind: "study" | "design";
  readonly source: Project;
  /** The scenario with the winner fixed in it, which `maps` is of. */
  readonly winner: Project;
  readonly maps: Maps;
}

export interface ChannelJob extends ChannelFiles {
  readonly charting: ChartOptions;
}

export interface ChartOutcome extends Findings {
  /** What it was made with. */
  readonly options: Omit<ChannelJob, "files">;
  readonly cloud: Cloud;
  readonly locator: Blob;
  /** Undefined without anchors. */
  readonly unsettled?: Unsettled;
}

type Tell = (progress: Progress) => void;

/** Where a study's folder keeps the scenario that it came from. */
const INPUT_FOLDER = "input/";

function drawer(onProgress: Tell): Draw {
  // Always on workers, so that the drawing libraries are in no other script.
  const source = { script: drawWorker, loadTasks: () => Promise.reject(new Error("Drawing needs a worker.")) };
  return drawerOn(source, { threads: Math.max(2, THREADS), onProgress });
}

function blobOf(files: Files, name: string, type?: string): Blob {
  return new Blob([files.get(name) as BlobPart], { type });
}

function downloadsOf(files: Files): Pick<Findings, "report" | "folder"> {
  return { report: blobOf(files, "report.html", "text/html"), folder: zipOf(files) };
}

function outcomeOf(study: Study, source: Project, files: Files): Omit<Outcome, "kind" | "winner"> {
  const { results } = study;
  return {
    source,
    maps: studyMaps(study),
    answer: answerOf(results),
    table: summaryTable(results),
    ...downloadsOf(files),
  };
}

export const jobTasks = {
  intake: intakeOf,
  map: mapOf,
  starter: starterOf,

  /** It runs unasked, so it leaves a core to the previews. */
  score: async (project: Project, onProgress: Tell): Promise<Maps> =>
    scoreMaps(await siteOf(project), { threads: Math.max(1, THREADS - 1), cache: pathStore, onProgress }),

  async study(source: Project, onProgress: Tell): Promise<Outcome> {
    const site = await siteOf(source);
    const study = await runStudy(site, { threads: THREADS, cache: pathStore, onProgress });
    const chosen = (winnerOf(study.results)?.profiles ?? []).flatMap((slope, skin) =>
      site.skins[skin].fixed ? [] : [[["skins", skin, "profile"], slope] as const],
    );
    const winner = chosen.length > 0 ? edited(source, chosen) : source;
    const files = [
      ...(await studyFolder(study, drawer(onProgress))),
      ...(await scenarioFiles(source, INPUT_FOLDER)).files,
    ];
    return { kind: "study", winner, ...outcomeOf(study, source, new Map(files)) };
  },

  async design(source: Project, onProgress: Tell): Promise<Outcome> {
    const study = await designSkins(await siteOf(source), { threads: THREADS, cache: pathStore, onProgress });
    const input = await scenarioFiles(source, INPUT_FOLDER);
    const files = await designFolder(study, drawer(onProgress), input.placeOf);
    const { skins } = study.results.scenario;
    const phaseMaps = namedFiles({ skins }).map(({ path }) => [path, blobOf(files, path)] as const);
    const text = edited(source, [[["skins"], undefined], ...skins.map((skin, i) => [["skins", i], skin] as const)]);
    const outcome = outcomeOf(study, source, new Map([...files, ...input.files]));
    return {
      ...outcome,
      kind: "design",
      winner: withFiles(text, new Map([...source.files, ...phaseMaps])),
      answer: { ...outcome.answer, evidence: [...outcome.answer.evidence, ...designNotes(study.results)] },
    };
  },

  scenario: async (project: Project): Promise<Blob> => zipOf((await scenarioFiles(project, "")).files),

  async workshop(project: Project, onProgress: Tell): Promise<Blob> {
    const site = await siteOf(project);
    return zipOf(await workshopFolder(site, site.skins.map(standingProfile), drawer(onProgress)));
  },

  read: async (job: ChannelJob): Promise<readonly string[]> => (await datasetOf(job)).reading,

  async chart(job: ChannelJob, onProgress: Tell): Promise<ChartOutcome> {
    const study = await chartDataset(await datasetOf(job), { ...job.charting, threads: THREADS, onProgress });
    const files = await chartFolder(study, drawer(onProgress));
    const { results, truthM, estimates, locator } = study;
    const { features, dimensions, anchors } = locator.atlas;
    // An anchor that was never held out lies just where it was told to, which would flatter the chart.
    const [{ positionsM, scores }] = estimates;
    const placed = indicesUpTo(features.points).filter(
      (point) => Number.isNaN(truthM[3 * point]) || !Number.isNaN(scores.error[point]),
    );
    return {
      options: { reading: job.reading, charting: job.charting },
      answer: chartAnswerOf(results),
      table: chartTable(results),
      ...downloadsOf(files),
      locator: blobOf(files, "locator.npz"),
      cloud: cloudOf(truthM, positionsM, dimensions, placed),
      unsettled:
        anchors.length > 0 ? thinned({ features, anchors: anchorsAt(truthM, anchors, dimensions), truthM }) : undefined,
    };
  },
};
