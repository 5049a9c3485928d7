// From a links file, or the data alone, to links that a search can take.
import { max, sum } from "d3-array";
import type { SourceFinder } from "../dataset/inputs.js";
import { counted } from "../dataset/words.js";
import { InputError, type TextFile } from "../formats/input-error.js";
import { checkDocument, type Document, readYaml } from "../formats/yaml-document.js";
import { quantiles } from "../numeric/statistics.js";
import { toDb } from "../numeric/units.js";
import { checkSearchable } from "./feasibility.js";
import { LIMITS } from "./limits.js";
import { openMatrices } from "./links-matrices.js";
import { listsPaths, openPathLists } from "./links-paths.js";
import { type LinksDocument, type LinksInput, linksSchema, type LinksSettings } from "./links-schema.js";
import type { LinkSource } from "./links-source.js";
import { refuse } from "./scenario.js";
import type { SearchSettings } from "./schema.js";
import { noisePowerDbm } from "./site.js";

export interface Links extends LinkSource {
  /** With the covariance that suits the links' form, unless the file sets one. */
  readonly document: Document<LinksSettings & SearchSettings>;
  readonly noisePowerDbm: number;
}

/**
 * Takes a links file, or the same keys in code: `{ file: "links.mat" }` runs with defaults. `find` gives the files that
 * they name. Bad input rejects with an `InputError`.
 */
export async function openLinks(description: TextFile | LinksInput, find: SourceFinder): Promise<Links> {
  const raw =
    "text" in description
      ? readYaml(description)
      : { settings: description, placeOf: () => ({ file: description.file ?? "links" }) };
  const given = checkDocument(raw, linksSchema);
  const { settings } = given;
  const data =
    settings.file === undefined
      ? undefined
      : (find(settings.file) ?? refuse(given, ["file"], "but there is no such file or folder. Check the path."));
  const inputs = { document: given, data, find };
  const source = await (listsPaths(inputs) ? openPathLists(inputs) : openMatrices(inputs));

  const measurement = { ...settings.measurement, covariance: source.covariance };
  const document = { ...given, settings: { ...settings, measurement } };
  const { users, skins, antennas } = source;
  checkSearchable({ document, users, skins }, [antennas], [settings.positions === undefined ? "file" : "positions"]);
  checkStorable(given, source);
  const { noiseDbm, reading } = noiseOf(given, source);
  return { ...source, document, noisePowerDbm: noiseDbm, reading: [...source.reading, reading] };
}

function checkStorable(document: LinksDocument, { users, skins, antennas, userAntennas }: LinkSource): void {
  const codewords = sum(skins, ({ codebook }) => codebook.length);
  const most = Math.floor(LIMITS.linkEntries / (users.count * antennas * userAntennas));
  if (codewords <= most) return;
  const problem = `the skins have ${codewords} codewords in all, but so many users and antennas allow ${most}.`;
  throw new InputError(document.placeOf(["search", "codebook"]), `${problem} Use fewer slopes in search.codebook.`);
}

function noiseOf(document: LinksDocument, { directGains }: LinkSource): { noiseDbm: number; reading: string } {
  const { snrDb, radio } = document.settings;
  if (snrDb !== undefined && radio.noisePowerDbm !== undefined)
    refuse(document, ["snrDb"], "but radio.noisePowerDbm sets the noise too. Keep one of them.");
  if (snrDb !== undefined && max(directGains) === 0)
    refuse(document, ["snrDb"], "but no user has a direct link. Set radio.noisePowerDbm in its place.");
  const gains = directGains.filter((gain) => gain > 0);
  const gainDb = gains.length > 0 ? toDb(quantiles(gains, [0.5])[0]) : undefined;
  const noiseDbm = snrDb === undefined ? noisePowerDbm(document.settings) : radio.txPowerDbm + gainDb! - snrDb;
  const level =
    gainDb === undefined
      ? ""
      : ` The median direct link has a gain of ${gainDb.toFixed(1)} dB, so it arrives ${(radio.txPowerDbm + gainDb - noiseDbm).toFixed(1)} dB over the noise.`;
  const dark = directGains.length - gains.length;
  const unreached = dark > 0 ? ` There is no direct link for ${counted(dark, "user")}.` : "";
  const powers = `Users are taken to send ${radio.txPowerDbm} dBm, against ${noiseDbm.toFixed(1)} dBm of noise at each antenna.`;
  return { noiseDbm, reading: powers + level + unreached };
}
