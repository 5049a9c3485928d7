// The district's Log-Euclidean features under the default physics, for any number of points.
import { measureCovariances } from "../dist/channel/covariance.js";
import { directVectors } from "../dist/channel/direct.js";
import { type Features, logEuclideanFeatures } from "../dist/chart/features.js";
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
  const features = logEuclideanFeatures(covariances);

  // Shuffled, since the grid's order would keep neighbours close in memory.
  const order = permutation(count, streamKey(0, "order"));
  const { length } = features;
  const values = new Float32Array(count * length);
  order.forEach((point, row) =>
    values.set(features.values.subarray(point * length, (point + 1) * length), row * length),
  );
  return { features: { ...features, values }, truthM: pickRows(site.users.positionsM, 3, order) };
}
