// The district's Log-Euclidean features under the default physics, for any number of points.
import { recordingOf } from "../dist/channel/batches.js";
import { measureCovariances } from "../dist/channel/covariance.js";
import { directVectors } from "../dist/channel/direct.js";
import type { Features } from "../dist/chart/features.js";
import { levelsOf, viewOf } from "../dist/chart/views.js";
import { buildSite, defineScenario, traceSite } from "../dist/index.js";
import { filesIn } from "../dist/node/load.js";
import { pickRows } from "../dist/numeric/arrays.js";
import { permutation, streamKey } from "../dist/numeric/random.js";

export async function districtFeatures(count: number): Promise<{ features: Features; truthM: Float64Array }> {
  const scenario = defineScenario({
    scene: { file: "buildings.geojson" },
    stations: [{ position: [40, 9.1, 8.5], azimuthDeg: 90 }],
    users: { area: [0, 0, 80, 110], count },
  });
  const site = await buildSite(scenario, filesIn("examples/district"));
  const { paths } = await traceSite(site);
  const vectors = directVectors(site.stations[0], paths.stations[0], site.model);
  const covariances = measureCovariances([[vectors]], scenario.settings.measurement, 1);
  const recording = recordingOf(covariances);
  const samples = { signals: recording.signals, batch: recording.read(0, count) };
  const features = viewOf("log-euclidean", samples, levelsOf(samples, 0));

  // Shuffled, since the grid's order would keep neighbours close in memory.
  const order = permutation(count, streamKey(0, "order"));
  const { length } = features;
  const values = new Float32Array(count * length);
  order.forEach((point, row) =>
    values.set(features.values.subarray(point * length, (point + 1) * length), row * length),
  );
  return { features: { ...features, values }, truthM: pickRows(site.users.positionsM, 3, order) };
}
