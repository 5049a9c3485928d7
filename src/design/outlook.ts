// What a skin at one site could do: its paths to the users, as directions on its far-field pattern.
import { greatest, sort, sum } from "d3-array";
import { AT_SKIN, frontPaths } from "../channel/cascade.js";
import { coupling, lengthInWavelengths, type LinkModel, sentFields } from "../channel/link.js";
import { antennaOffsets, elementFields, type Field, type Station } from "../channel/station.js";
import { offsetsOf } from "../numeric/arrays.js";
import { type Complex, plus, polar, power, times } from "../numeric/complex.js";
import { dot, scale, type Vec3, vec3At } from "../numeric/vec3.js";
import type { PathTable } from "../propagation/path-table.js";
import { inFrame, metaAtomPeakGain, type Panel } from "../skin/panel.js";

/** Point p owns the rays offsets[p] up to, but excluding, offsets[p + 1]. */
export interface Outlook {
  readonly panel: Panel;
  /** Where the strongest wave from a station seems to come from, in wavelengths in the panel's frame. */
  readonly feed: Vec3;
  /** The unit vector, as (re, im) over all stations' antennas, that the skin is heard along. */
  readonly direction: Float32Array;
  readonly offsets: Uint32Array;
  /** [rays]: the sines towards the user. A ray of a weaker feed is shifted by that feed's difference from the strongest. */
  readonly across: Float32Array;
  readonly up: Float32Array;
  /** [rays]: the power at the station, in noise powers, for each unit of |Σ phasors|². */
  readonly gains: Float32Array;
  /** [rays], in wavelengths. */
  readonly lengths: Float32Array;
}

export interface OutlookJob {
  readonly panel: Panel;
  readonly stations: readonly Station[];
  /** From the panel to the points, and then to the stations. */
  readonly paths: PathTable;
  readonly model: LinkModel;
  /** Rays that could not reach this power even in a full beam are left out. */
  readonly faintest: number;
}

const MOST_FEEDS = 3;
/** Feeds and rays count down to these shares of the strongest. */
const WEAKEST_FEED = 0.05;
const WEAKEST_RAY = 1e-3;

/** Undefined if no station reaches the panel's face. */
export function outlookOf({ panel, stations, paths, model, faintest }: OutlookJob): Outlook | undefined {
  const points = paths.offsets.length - 1 - stations.length;
  const sinesOf = (path: number): Vec3 => inFrame(panel.frame, vec3At(paths.departures, path));
  const legsOf = (path: number, fields: readonly Field[]): Complex[][] =>
    fields.map((field) => AT_SKIN.map((atSkin) => coupling(paths, path, field, atSkin)));
  const all = stations.flatMap((station, index) =>
    frontPaths(panel, paths, points + index).map((path) => {
      const legs = legsOf(path, elementFields(station, vec3At(paths.arrivals, path)));
      const gain = station.columns * station.rows * sinesOf(path)[2];
      return { path, index, legs, gain, sines: sinesOf(path), strength: gain * sum(legs.flat(), power) };
    }),
  );
  const main = greatest(all, ({ strength }) => strength);
  if (!main?.strength) return undefined;
  const feeds = sort(all, ({ strength }) => -strength)
    .slice(0, MOST_FEEDS)
    .filter(({ strength }) => strength > WEAKEST_FEED * main.strength);

  const sent = sentFields({ ...model, normalisePaths: false }, 1);
  const least = faintest / (panel.columns * panel.rows) ** 2;
  const byPoint = Array.from({ length: points }, (_, point) => {
    const rays = frontPaths(panel, paths, point).flatMap((path) => {
      const [sines, legs] = [sinesOf(path), legsOf(path, sent)];
      return feeds.map((feed) => ({
        across: sines[0] + feed.sines[0] - main.sines[0],
        up: sines[1] + feed.sines[1] - main.sines[1],
        gain:
          metaAtomPeakGain(panel) ** 2 *
          sines[2] *
          feed.gain *
          sum(legs, (a) => sum(feed.legs, (b) => power(plus(times(a[0], b[0]), times(a[1], b[1]))))),
        length: lengthInWavelengths(paths, path, model.wavelengthM),
      }));
    });
    const floor = Math.max(least, WEAKEST_RAY * Math.max(0, ...rays.map(({ gain }) => gain)));
    return rays.filter(({ gain }) => gain > floor);
  });
  const rays = byPoint.flat();
  const column = (name: keyof (typeof rays)[number]): Float32Array => Float32Array.from(rays, (ray) => ray[name]);
  const arrival = vec3At(paths.arrivals, main.path);
  const direction = stations.flatMap((station, index) => {
    const places = antennaOffsets(station);
    // Across the polarisations at one place, the wave is taken to have the strength that each receives.
    const shares =
      index === main.index
        ? main.legs.map((leg) => sum(leg, power) / sum(main.legs.flat(), power))
        : elementFields(station, arrival).map(() => 0);
    return shares.flatMap((share) =>
      places.flatMap((place) => polar(Math.sqrt(share / places.length), 2 * Math.PI * dot(place, arrival))),
    );
  });
  return {
    panel,
    feed: scale(main.sines, lengthInWavelengths(paths, main.path, model.wavelengthM)),
    direction: Float32Array.from(direction),
    offsets: offsetsOf(byPoint.map(({ length }) => length)),
    across: column("across"),
    up: column("up"),
    gains: column("gain"),
    lengths: column("length"),
  };
}

/** [points]: each one's power if the whole panel were turned on its strongest ray. */
export function focusedPowers({ panel, offsets, gains }: Outlook): Float32Array {
  return new Float32Array(offsets.length - 1).map(
    (_, point) =>
      (panel.columns * panel.rows) ** 2 * Math.max(0, ...gains.subarray(offsets[point], offsets[point + 1])),
  );
}
