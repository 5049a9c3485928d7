// What `design` finds, beyond a study of the chosen skins. docs/design.md describes it.
import type { Gain } from "../design/objective.js";
import type { Estimate } from "../numeric/statistics.js";
import type { Vec3 } from "../numeric/vec3.js";
import type { Area } from "../scene/building.js";
import type { RunRecord } from "./design-search.js";
import type { Shortlist } from "./design-sites.js";
import type { Results, Study } from "./results.js";

/** One number and size of skins, on the fresh draws. */
interface Rung {
  readonly skins: number;
  readonly sizeM: number;
  readonly areaM2: number;
  readonly objective: Estimate;
  /** Over the skins in place, or over none. */
  readonly gain: Gain;
  readonly chosen: boolean;
}

/** The chosen design, built worse in one way. The first is the design as it is. */
export interface Setback {
  readonly name: string;
  readonly objective: Estimate;
  /** Of the gain over no new skin that the first has. */
  readonly keptShare: number;
}

export interface DesignFindings {
  /** For each of the study's skins, whether it was in place already. */
  readonly inPlace: readonly boolean[];
  readonly sites: Shortlist["counts"];
  readonly runs: readonly RunRecord[];
  /** Whether the time budget cut the search short. */
  readonly timedOut: boolean;
  /** By rising area. */
  readonly ladder: readonly Rung[];
  readonly setbacks: readonly Setback[];
  /** Whether `codebook` is at the scenario's own skins, or else at the designed sites. */
  readonly codebookAtOwnSites: boolean;
  readonly extraStationM?: Vec3;
  /** Of the points' importance, the share that is hard to locate and that no site tried can reach. */
  readonly unreachableShare: number;
  /** The share of the points heard at or above each signal-to-noise ratio per antenna. */
  readonly coverage: readonly { readonly snrDb: number; readonly none: number; readonly designed: number }[];
  /** The error's quantile under `design.weights`, if there are any. A target is for this. */
  readonly weighted?: { readonly noneM: number; readonly designedM: number };
  /** The error's quantile within each of `design.weights`. */
  readonly areas: readonly {
    readonly area: Area;
    readonly weight: number;
    readonly noneM: number;
    readonly designedM: number;
  }[];
}

export interface DesignResults extends Results {
  readonly design: DesignFindings;
}

export interface DesignStudy extends Study {
  readonly results: DesignResults;
  /** The search's hard points, each with the best signal-to-noise ratio per antenna that a site could give it. */
  readonly reach: readonly { readonly positionM: Vec3; readonly snr: number; readonly heard: boolean }[];
  readonly tracedSitesM: readonly Vec3[];
}
