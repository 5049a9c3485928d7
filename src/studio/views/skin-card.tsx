// The selected skin's codewords, phases and beam.
import { type ReactNode, useCallback, useMemo } from "react";
import { rounded } from "../../formats/csv.js";
import { degrees } from "../../numeric/units.js";
import { fixed } from "../../report/words.js";
import type { Slope } from "../../skin/profile.js";
import { useAnswer } from "../parts/hooks.js";
import { IconButton } from "../parts/icons.js";
import { RampLegend } from "../parts/legend.js";
import { PixelImage, SineDisc } from "../parts/pixel-image.js";
import { levelColours, phaseColours, ramp } from "../parts/scales.js";
import type { Project } from "../project/project.js";
import { change } from "../state/history.js";
import { live } from "../state/live.js";
import { setState, useStudio } from "../state/store.js";

const PHASES = ramp("Phase (°)", [-180, 180], phaseColours);
const BEAM = ramp("Beam (dB)", [-40, 0], levelColours);

/** −1 unless the profile is only a slope, and one of the codebook's. */
function codewordOf(codebook: readonly Slope[], profile: Partial<Slope> | undefined): number {
  if (!profile || Object.keys(profile).some((key) => key !== "horizontal" && key !== "vertical")) return -1;
  const { horizontal = 0, vertical = 0 } = profile;
  return codebook.findIndex((own) => Math.hypot(own.horizontal - horizontal, own.vertical - vertical) < 1e-5);
}

export function SkinCard({ project, index }: { project: Project; index: number }): ReactNode {
  const profile = useStudio(({ settings }) => settings?.skins[index]?.profile);
  const { value: skin } = useAnswer(useCallback(() => live.run("skin", { project, index }), [project, index]));
  const phasesDeg = useMemo(() => skin?.phasesRad.map(degrees), [skin]);
  if (!skin || !phasesDeg) return undefined;
  const { codebook, beam } = skin;
  const key = ["skins", index, "profile"];
  // A click shows at once; the worker's word comes with the next preview.
  const typed = typeof profile === "object" ? codewordOf(codebook, profile) : -1;
  const current = typed >= 0 ? typed : codewordOf(codebook, skin.slope);
  const slopeText = (codeword: number): string =>
    `${fixed(codebook[codeword].horizontal, 3)} right, ${fixed(codebook[codeword].vertical, 3)} up`;
  return (
    <section aria-label={`Skin ${index + 1}'s phases`}>
      <header>
        <h2>Skin {index + 1}</h2>
        {profile && (
          <button className="quiet" onClick={() => change([[key, undefined]])}>
            Let the study choose
          </button>
        )}
        <IconButton icon="close" label="Close the skin" onClick={() => setState({ device: undefined })} />
      </header>
      <div className="codewords" role="radiogroup" aria-label="Codeword">
        {codebook.map(({ horizontal, vertical, mainBeam }, codeword) => (
          <label
            key={codeword}
            className={mainBeam ? "" : "beamless"}
            title={`${slopeText(codeword)}${mainBeam ? "" : "; no main beam"}`}
          >
            <input
              type="radio"
              name="codeword"
              checked={codeword === current}
              onChange={() => change([[key, { horizontal: rounded(horizontal, 6), vertical: rounded(vertical, 6) }]])}
            />
            {codeword + 1}
          </label>
        ))}
      </div>
      <p className="note">
        {current < 0 ? "Its own profile, which is no codeword." : `Slope in sine: ${slopeText(current)}.`}
        {codebook.some(({ mainBeam }) => !mainBeam) && " Struck codewords have no main beam."}
      </p>
      <div className="pictures">
        <figure>
          <div className="phases">
            <PixelImage label="Phase pattern" columns={skin.columns} values={phasesDeg} ramp={PHASES} />
          </div>
          <RampLegend ramp={PHASES} marks={[-180, 0, 180]} />
        </figure>
        {beam ? (
          <SineDisc label="Beam" image={beam} ramp={BEAM} />
        ) : (
          <p className="caution">No station reaches its face, so it does nothing. Move it.</p>
        )}
      </div>
      <p className="note">
        Both as seen from the front. The beam is the strongest wave from a station, after the skin.
      </p>
    </section>
  );
}
