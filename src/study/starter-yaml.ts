import { rounded } from "../formats/csv.js";
import { degrees } from "../numeric/units.js";
import { azimuthOf } from "../numeric/vec3.js";
import type { Starter } from "./starter.js";

/** The scenario that `skinchart init` writes. Both paths are relative to it. */
export function starterYaml(
  { summary, up, area, station, reachedShare, skins }: Starter,
  mapPath: string,
  schemaPath?: string,
): string {
  const azimuthDeg = (azimuthRad: number): number => rounded(degrees(azimuthRad), 1);
  const origin = summary.origin
    ? `
  # Local metres start here. A position may also be { latitude: …, longitude: …, heightM: … }.
  origin: { latitude: ${rounded(summary.origin.latitude, 10)}, longitude: ${rounded(summary.origin.longitude, 10)} }`
    : "";
  const guessed =
    summary.heightsGuessed > 0
      ? `\n  defaultHeightM: 12 # for the ${summary.heightsGuessed} buildings that give neither height nor levels`
      : "";
  const skinLines = skins.map(
    ({ positionM, normal, aim }) => `
  - position: [${positionM.join(", ")}]
    azimuthDeg: ${azimuthDeg(azimuthOf(normal))}
    columns: 60 # meta-atoms, a quarter wavelength apart: 15 cm at 30 GHz
    rows: 60
    codebook: { horizontal: 7, centre: { horizontal: ${rounded(aim.horizontal, 3)}, vertical: ${rounded(aim.vertical, 3)} } }`,
  );
  const forEditors = schemaPath ? `# yaml-language-server: $schema=${encodeURI(schemaPath)}\n` : "";
  return `${forEditors}# Lengths are metres: x east, y north, z up. An azimuth of 0° faces east, and 90° north.
formatVersion: 1

scene:
  file: ${JSON.stringify(mapPath)}${up ? `\n  up: ${up}` : ""}${origin}${guessed}

radio: { frequencyGHz: 30, bandwidthMHz: 10, txPowerDbm: 23 }

# Of the roof edges tried, this one served the block best. It reached ${Math.round(100 * reachedShare)} % of a sample of the streets.
stations:
  - position: [${station.positionM.join(", ")}]
    azimuthDeg: ${azimuthDeg(station.azimuthRad)}
    tiltDeg: 0 # positive is down
    columns: 8
    rows: 4

# Points are spread evenly over the streets of the block [west, south, east, north].
users: { area: [${area.join(", ")}], count: 3200, heightM: 1.5 }

# Walls that the station sees, and that see weak streets. Each codebook lies around the slope that joins the two.
skins:${skinLines.join("") || " [] # the station sees no wall of this block"}

# Realistic by default: diffraction, and covariances estimated from noisy samples.
propagation: { maxDepth: 3, diffraction: true }
measurement: { snapshots: 100000, fades: 100, powerErrorDb: 1 }

chart: { anchors: 0.15 } # the share of points whose positions are known
search: { metric: error, quantile: 0.9 }
seed: 1
`;
}
