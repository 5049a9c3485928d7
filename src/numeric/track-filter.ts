// A Kalman filter and smoother for a body whose velocity is a random walk. The axes share their covariances.

export interface NoisyTrack {
  /** [samples], rising. Steps near 1 keep the most digits. */
  readonly times: Float64Array;
  /** [samples, dimensions] */
  readonly positions: Float64Array;
  readonly dimensions: number;
  /** [samples], along each axis; 0 is exact. Values near 1 keep the most digits. */
  readonly variances: Float64Array;
}

export interface FilteredTrack {
  /** [samples, dimensions]: each sample less what the earlier ones predict. */
  readonly innovations: Float64Array;
  /** [samples] */
  readonly innovationVariances: Float64Array;
  /** [samples, 2], for the position and the velocity. */
  readonly gains: Float64Array;
}

/** With Σ the covariance of all the samples z, the smoothed position is z − variance · pull (de Jong's smoother). */
export interface TrackPulls {
  /** [samples, dimensions]: Σ⁻¹z. Over its precision, a pull is the sample less what all the others predict. */
  readonly pulls: Float64Array;
  /** [samples]: the diagonal of Σ⁻¹. */
  readonly precisions: Float64Array;
}

/** Stands for knowing nothing of where, and how fast, a track starts. */
const VAGUE = 1e8;

/** `agility` is the variance that the velocity gains in a unit of time. */
export function filterTrack({ times, positions, dimensions, variances }: NoisyTrack, agility: number): FilteredTrack {
  const innovations = new Float64Array(positions.length);
  const [innovationVariances, gains] = [new Float64Array(times.length), new Float64Array(2 * times.length)];
  const [place, velocity] = [positions.slice(0, dimensions), new Float64Array(dimensions)];
  let [xx, xv, vv] = [VAGUE * (1 + agility), 0, VAGUE * (1 + agility)];
  for (let i = 0; i < times.length; i++) {
    const step = i > 0 ? times[i] - times[i - 1] : 0;
    xx += step * (2 * xv + step * (vv + (agility * step) / 3));
    xv += step * (vv + (agility * step) / 2);
    vv += agility * step;
    const total = (innovationVariances[i] = xx + variances[i]);
    const toPlace = (gains[2 * i] = xx / total);
    const toVelocity = (gains[2 * i + 1] = xv / total);
    for (let axis = 0; axis < dimensions; axis++) {
      place[axis] += step * velocity[axis];
      const innovation = (innovations[i * dimensions + axis] = positions[i * dimensions + axis] - place[axis]);
      place[axis] += toPlace * innovation;
      velocity[axis] += toVelocity * innovation;
    }
    vv = Math.max(0, vv - toVelocity * xv);
    xv = toVelocity * variances[i];
    xx = toPlace * variances[i];
  }
  return { innovations, innovationVariances, gains };
}

export function pullsOf(track: NoisyTrack, agility: number): TrackPulls {
  const { times, dimensions } = track;
  const { innovations, innovationVariances, gains } = filterTrack(track, agility);
  const [pulls, precisions] = [new Float64Array(innovations.length), new Float64Array(times.length)];
  // What the later samples say of the position and the velocity, and its information matrix.
  const [onPlace, onVelocity] = [new Float64Array(dimensions), new Float64Array(dimensions)];
  let [xx, xv, vv] = [0, 0, 0];
  for (let i = times.length - 1; i >= 0; i--) {
    const step = i + 1 < times.length ? times[i + 1] - times[i] : 0;
    vv += step * (2 * xv + step * xx);
    xv += step * xx;
    const [toPlace, toVelocity] = [gains[2 * i], gains[2 * i + 1]];
    for (let axis = 0; axis < dimensions; axis++) {
      const at = i * dimensions + axis;
      onVelocity[axis] += step * onPlace[axis];
      pulls[at] = innovations[at] / innovationVariances[i] - toPlace * onPlace[axis] - toVelocity * onVelocity[axis];
      onPlace[axis] += pulls[at];
    }
    const [byPlace, byVelocity] = [xx * toPlace + xv * toVelocity, xv * toPlace + vv * toVelocity];
    precisions[i] = 1 / innovationVariances[i] + toPlace * byPlace + toVelocity * byVelocity;
    xx += precisions[i] - 2 * byPlace;
    xv -= byVelocity;
  }
  return { pulls, precisions };
}
