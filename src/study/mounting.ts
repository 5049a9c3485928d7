// Skins are never mounted just as they were planned. Each fresh draw has errors of its own.
import { askew } from "../channel/built-skin.js";
import type { PathVectors } from "../channel/path-vectors.js";
import { normalDraws, streamKey } from "../numeric/random.js";
import { radians } from "../numeric/units.js";
import { scale } from "../numeric/vec3.js";
import { prepareChannels } from "./channels.js";
import type { Coverage, Workshop } from "./trace.js";
import type { Testbed } from "./validate.js";

/** Undefined if the scenario has no mounting error. */
export function mountedWithErrors(coverage: Coverage, direct?: readonly PathVectors[]): Testbed["mountedFor"] {
  const { document, skins, model } = coverage.site;
  const { build, seed } = document.settings;
  if (build.angleErrorDeg === 0 && build.positionErrorM === 0) return undefined;
  return (configurations, draw, workshop: Workshop) => {
    const profiles = skins.map((_, skin) => [...new Set(configurations.flatMap((own) => own.profiles[skin] ?? []))]);
    return prepareChannels(coverage, profiles, workshop, {
      direct,
      mounted: (link, skin) => {
        const [a, b, c, ...moves] = normalDraws(5, streamKey(seed, "mounting", draw, skin));
        return askew(
          link,
          scale([a, b, c], radians(build.angleErrorDeg)),
          moves.map((move) => move * build.positionErrorM),
          model.wavelengthM,
        );
      },
    });
  };
}
