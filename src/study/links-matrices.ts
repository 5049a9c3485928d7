// A user's links as matrices, in files of arrays.
import { containerAt } from "../dataset/containers.js";
import { lengthAlong, type LinkMatrices, matrixText, nameLinkAxes } from "../dataset/link-axes.js";
import { directCandidates, type LegPair, obviousLegs, positionCandidates } from "../dataset/link-names.js";
import { linkValues, type Numbering } from "../dataset/link-values.js";
import { contentsText, withPairsJoined } from "../dataset/roles.js";
import { counted, listed, variableText } from "../dataset/words.js";
import { InputError } from "../formats/input-error.js";
import type { Container, Variable } from "../formats/variable.js";
import type { Grid } from "../skin/panel.js";
import { LIMITS } from "./limits.js";
import type { LinksDocument } from "./links-schema.js";
import {
  gridText,
  IN_LINKS_FILE,
  type LinkInputs,
  type LinkSource,
  refuseIdleKeys,
  usersAt,
  variableNamed,
} from "./links-source.js";
import { directGainsOf, matrixChannels } from "./matrix-channels.js";
import { refuse } from "./scenario.js";
import { codebookOf } from "./site-devices.js";

/** That of the paper's data. With matrices the spacing only turns a phase step into a shift in sine. */
const USUAL_SPACING = 0.5;

export async function openMatrices(inputs: LinkInputs): Promise<LinkSource> {
  const { document, data } = inputs;
  checkKeys(document);
  const container = data && withPairsJoined(await containerAt(data));
  const variableFor = async (key: "positions" | "direct", found: (own: Container) => Variable[]): Promise<Variable> => {
    const name = document.settings[key];
    if (name !== undefined) return variableNamed(inputs, container, [key], name);
    const candidates = container ? found(container) : [];
    if (candidates.length === 1) return candidates[0];
    const doubt = candidates.length > 1 ? listed(candidates.map(variableText), "disjunction") : undefined;
    return ask(document, container, key, doubt && `${doubt} could be meant`);
  };
  const positions = await variableFor("positions", positionCandidates);
  const users = usersAt(positions, document);
  const direct = await variableFor("direct", directCandidates);
  const legs = await legsOf(inputs, container, container && obviousLegs(container, direct, users.count));
  const matrices = nameLinkAxes(direct, legs, users, document.settings.axes ?? {});
  checkSizes(matrices);

  const skins = matrices.skins.map((own, index) => {
    const elements = lengthAlong(own.toStation, "elements");
    const panel = panelOf(document, index, own.toStation.variable, elements);
    const outgoing = linkValues(own.toStation, ["elements", "antennas"], [0, elements], panel);
    const codebook = codebookOf(document, index, panel);
    return { ...panel, ...own, outgoing, codebook, reached: outgoing.some(Boolean) };
  });
  const used = new Set([positions, direct, ...legs.flatMap(({ fromUsers, toStation }) => [fromUsers, toStation])]);
  const unread = container?.variables.filter((own) => own.complex && !used.has(own)).map(({ name }) => name) ?? [];
  const reading = [
    `Direct link: ${matrixText(matrices.direct)}, in ${direct.file}.`,
    ...skins.map(
      (own, index) =>
        `Skin ${index + 1}: ${matrixText(own.fromUsers)} and ${matrixText(own.toStation)}, taken as ${gridText(own, "meta-atoms")} and numbered ${own.order.replace("-", " ")}.`,
    ),
    users.reading,
    ...(unread.length > 0 ? [`Not read: ${listed(unread)}.`] : []),
  ];
  return {
    form: "matrices",
    reading,
    users,
    antennas: lengthAlong(matrices.direct, "antennas"),
    userAntennas: lengthAlong(matrices.direct, "userAntennas"),
    skins,
    covariance: "coherent",
    directGains: directGainsOf(matrices.direct),
    prepare: (...job) => matrixChannels(matrices.direct, skins, ...job),
  };
}

function checkKeys(document: LinksDocument): void {
  const { station, listed: direction, skins = [], measurement } = document.settings;
  const keys = [
    [["station"], station],
    [["listed"], direction],
    [["measurement", "covariance"], measurement.covariance === "paths"],
    [["measurement", "normalisePaths"], measurement.normalisePaths],
    ...skins.map(({ azimuthDeg }, index) => [["skins", index, "azimuthDeg"], azimuthDeg !== undefined] as const),
  ] as const;
  refuseIdleKeys(document, keys, "that is for path lists: in matrices the paths are summed already");
}

function ask(document: LinksDocument, container: Container | undefined, key: string, doubt?: string): never {
  if (!container) return refuse(document, [key], "and neither is file. Set one of them.");
  const what = { positions: "the users' positions", direct: "the direct link" }[key] ?? "each skin's two legs";
  const problem = `${doubt ? `${doubt} as` : "its names do not show which arrays are"} ${what}. Set ${key} ${IN_LINKS_FILE}.`;
  throw new InputError({ file: container.file }, doubt ? problem : `${problem} ${contentsText(container)}`);
}

/** Skins that name no legs take those that the names give away, in their order. */
async function legsOf(
  inputs: LinkInputs,
  container: Container | undefined,
  obvious: readonly LegPair[] | undefined,
): Promise<readonly LegPair[]> {
  const { document } = inputs;
  const { skins } = document.settings;
  if (!skins) return obvious ?? ask(document, container, "skins");
  const isUnnamed = skins.every(({ fromUsers, toStation }) => (fromUsers ?? toStation) === undefined);
  if (isUnnamed && obvious?.length === skins.length) return obvious;
  const legs: LegPair[] = [];
  for (const [index, skin] of skins.entries()) {
    const legNamed = (leg: keyof LegPair): Promise<Variable> => {
      const key = ["skins", index, leg];
      const count = isUnnamed && obvious ? `, and the data has ${counted(obvious.length, "skin")}` : "";
      const name = skin[leg] ?? refuse(document, key, `but this leg is needed${count}. Name its variable or file.`);
      return variableNamed(inputs, container, key, name);
    };
    legs.push({ fromUsers: await legNamed("fromUsers"), toStation: await legNamed("toStation") });
  }
  return legs;
}

function checkSizes({ direct, skins }: LinkMatrices): void {
  const antennas = lengthAlong(direct, "antennas");
  const sizes = [
    [direct, "antennas", antennas, LIMITS.antennasPerStation],
    [direct, "antennas of a user", lengthAlong(direct, "userAntennas"), LIMITS.antennasPerStation],
    [direct, "skins", skins.length, LIMITS.skins],
    ...skins.map(
      ({ toStation }) =>
        [toStation, "entries", antennas * lengthAlong(toStation, "elements"), LIMITS.skinCouplings] as const,
    ),
  ] as const;
  for (const [matrix, what, count, limit] of sizes) {
    if (count <= limit) continue;
    const problem = `${matrixText(matrix)} comes with ${count} ${what}, but the limit is ${limit}. Use fewer.`;
    throw new InputError({ file: matrix.variable.file }, problem);
  }
}

/** A panel that states neither side is square. */
function panelOf(document: LinksDocument, index: number, leg: Variable, elements: number): Grid & Numbering {
  const given = document.settings.skins?.[index] ?? {};
  const columns = given.columns ?? (given.rows ? elements / given.rows : Math.sqrt(elements));
  const rows = given.rows ?? elements / columns;
  if (!Number.isInteger(columns) || !Number.isInteger(rows) || columns * rows !== elements) {
    const why = `but ${variableText(leg)} has ${elements} meta-atoms`;
    const key = given.columns === undefined && given.rows !== undefined ? "rows" : "columns";
    const fix = given[key] ? "Columns times rows must be that." : `They make no square: set it ${IN_LINKS_FILE}.`;
    refuse(document, ["skins", index, key], `${why}. ${fix}`);
  }
  const { spacingWavelengths = USUAL_SPACING, order = "by-column" } = given;
  return { columns, rows, spacingWavelengths, order };
}
