// The selected point: what reaches it, and what it is mistaken for.
import { max, median } from "d3-array";
import type { ReactNode } from "react";
import { distance, type Vec3 } from "../../numeric/vec3.js";
import { counted, fixed, metres } from "../../report/words.js";
import type { Maps } from "../../study/maps.js";
import type { Probe } from "../../study/probe.js";
import { pointsOf } from "../../study/site-users.js";
import { IconButton } from "../parts/icons.js";
import { SineDisc } from "../parts/pixel-image.js";
import { levelColours, ramp } from "../parts/scales.js";
import { setState } from "../state/store.js";

const SPECTRUM_RANGE_DB = 40;

function levelText(levelDb: number): string {
  return Number.isFinite(levelDb) ? `${fixed(levelDb, 0)} dB` : "not heard";
}

export function PointCard({ pointM, maps, probe }: { pointM: Vec3; maps: Maps; probe?: Probe }): ReactNode {
  const point = pointsOf(maps).findIndex((own) => distance(own, pointM) === 0);
  const [ownM, noneM] = [maps.own, maps.none].map(({ errorsM }) =>
    Number.isFinite(errorsM[point]) ? `${metres(errorsM[point])} m` : "–",
  );
  const rows = [
    ["Error", maps.skinSnrsDb.length > 0 ? `${ownM} (${noneM} with no skin)` : ownM],
    ...(probe
      ? [
          ["Paths without skins", String(probe.directPaths)],
          ["SNR per antenna", levelText(probe.snrDb)],
          ...probe.skinSnrsDb.map((levelDb, skin) => [`… through skin ${skin + 1}`, levelText(levelDb)]),
        ]
      : []),
  ];
  const gapsM = probe?.lookalikesM.map((placeM) => distance(placeM, pointM)) ?? [];
  return (
    <section aria-label="Selected point">
      <header>
        <h2>
          Point {fixed(pointM[0], 1)}, {fixed(pointM[1], 1)}
        </h2>
        <IconButton icon="close" label="Close the point" onClick={() => setState({ pointM: undefined })} />
      </header>
      <dl className="facts">
        {rows.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {probe && (
        <div className="pictures">
          {probe.spectra.map((image, station) => {
            const topDb = 10 * Math.ceil(max(image.levelsDb)! / 10);
            const scale = ramp(
              `SNR in a beam${probe.spectra.length > 1 ? `, station ${station + 1}` : ""} (dB)`,
              [topDb - SPECTRUM_RANGE_DB, topDb],
              levelColours,
            );
            return (
              Number.isFinite(topDb) && <SineDisc key={station} label="Angular spectrum" image={image} ramp={scale} />
            );
          })}
          <div>
            <ul className="ray-key">
              <li>
                <i />
                Strongest rays
              </li>
              {probe.rays.some(({ diffracted }) => diffracted) && (
                <li>
                  <i className="diffracted" />
                  Diffracted
                </li>
              )}
              {probe.rays.some(({ skin }) => skin !== undefined) && (
                <li>
                  <i className="through-skin" />
                  Through a skin
                </li>
              )}
              <li>
                <i className="lookalike" />
                Look-alikes
              </li>
            </ul>
            <p className="note">
              The {counted(gapsM.length, "place")} with the most alike channels lie {metres(median(gapsM)!)} m away, and
              up to {metres(max(gapsM)!)} m.
            </p>
          </div>
        </div>
      )}
    </section>
  );
}
