// Which axis of a link's matrix is which, from the lengths that the links must share.
import { InputError } from "../formats/input-error.js";
import { shapeText, type Variable } from "../formats/variable.js";
import { hasAuthorsName, type LegPair } from "./link-names.js";
import { counted, listed, variableText } from "./words.js";

/** The axes of each kind of matrix, in the order of the paper's authors. */
export const LINK_AXES = {
  direct: ["users", "antennas", "userAntennas"],
  fromUsers: ["users", "elements", "userAntennas"],
  toStation: ["antennas", "elements"],
} as const;

type LinkKind = keyof typeof LINK_AXES;

export type LinkAxis = (typeof LINK_AXES)[LinkKind][number];

export type GivenAxes = Readonly<Partial<Record<LinkKind, readonly LinkAxis[]>>>;

export interface LinkMatrix {
  readonly variable: Variable;
  /** A name for each axis; one of length 1 needs none. */
  readonly axes: readonly (LinkAxis | undefined)[];
}

export interface SkinMatrices {
  readonly fromUsers: LinkMatrix;
  readonly toStation: LinkMatrix;
}

export interface LinkMatrices {
  readonly direct: LinkMatrix;
  readonly skins: readonly SkinMatrices[];
}

export function lengthAlong({ variable, axes }: LinkMatrix, axis: LinkAxis): number {
  return variable.shape[axes.indexOf(axis)] ?? 1;
}

/** Such as "H_o as [32 antennas, 3600 elements]". */
export function matrixText({ variable, axes }: LinkMatrix): string {
  return `${variable.name} as ${shapeText(variable.shape.map((length, i) => `${length} ${axes[i] ?? ""}`.trim()))}`;
}

function refuse({ file }: Variable, problem: string): never {
  throw new InputError({ file }, problem);
}

function namings(shape: readonly number[], free: readonly LinkAxis[]): LinkMatrix["axes"][] {
  if (shape.length === 0) return [[]];
  return (shape[0] === 1 ? [undefined] : free).flatMap((axis) => {
    const rest = free.filter((own) => own !== axis);
    return namings(shape.slice(1), rest).map((axes) => [axis, ...axes]);
  });
}

function follows({ axes }: LinkMatrix, order: readonly LinkAxis[]): boolean {
  return axes.every((axis, i) => !axis || axis === order[i]);
}

/** Every way to read a variable that gives it the right number of users. */
function readingsOf(variable: Variable, kind: LinkKind, given: GivenAxes, users: Counted): LinkMatrix[] {
  const { shape } = variable;
  const stated = given[kind];
  if (stated && stated.length !== shape.length)
    refuse(variable, `axes.${kind} is ${shapeText(stated)}, but ${variableText(variable)} needs a name for each axis.`);
  const all = namings(shape, LINK_AXES[kind]).map((axes) => ({ variable, axes }));
  if (all.length === 0 || shape.includes(0)) {
    const problem = `${variableText(variable)} cannot be ${kind}, whose axes are ${listed(LINK_AXES[kind])}.`;
    refuse(variable, `${problem} Give one matrix for each user, at one frequency.`);
  }
  const readings = all.filter(
    (own) => (kind === "toStation" || lengthAlong(own, "users") === users.count) && (!stated || follows(own, stated)),
  );
  if (readings.length > 0) return readings;
  const stating = stated ? `, with axes.${kind} as ${shapeText(stated)},` : "";
  const problem = `${variableText(variable)}${stating} has no axis of ${counted(users.count, "user")}, but ${users.text}.`;
  return refuse(variable, `${problem} Every link needs the same users, in the order of their positions.`);
}

interface Counted {
  readonly count: number;
  /** Where the count comes from. */
  readonly text: string;
}

export function nameLinkAxes(
  direct: Variable,
  skins: readonly LegPair[],
  users: Counted,
  given: GivenAxes,
): LinkMatrices {
  const agree = (a: LinkMatrix, b: LinkMatrix, axis: LinkAxis): boolean =>
    lengthAlong(a, axis) === lengthAlong(b, axis);
  const fitting = (own: LinkMatrix, legs: LegPair): SkinMatrices[] =>
    readingsOf(legs.fromUsers, "fromUsers", given, users).flatMap((fromUsers) =>
      readingsOf(legs.toStation, "toStation", given, users)
        .filter((toStation) => agree(fromUsers, toStation, "elements") && agree(own, toStation, "antennas"))
        .filter((toStation) => agree(own, fromUsers, "userAntennas") && lengthAlong(toStation, "elements") > 1)
        .map((toStation) => ({ fromUsers, toStation })),
    );
  let directs = readingsOf(direct, "direct", given, users);
  for (const legs of skins) {
    directs = directs.filter((own) => fitting(own, legs).length > 0);
    if (directs.length > 0) continue;
    const problem = `${listed([direct, legs.fromUsers, legs.toStation].map(variableText))} do not fit together.`;
    const shapes = listed(Object.values(LINK_AXES).map(shapeText));
    refuse(legs.toStation, `${problem} They must be ${shapes}, with their axes in any order.`);
  }
  const only = (kind: LinkKind, readings: readonly LinkMatrix[]): LinkMatrix => {
    const [{ variable, axes }] = readings;
    if (readings.every((other) => other.axes.join() === axes.join())) return readings[0];
    const usual = hasAuthorsName(variable) && readings.find((own) => follows(own, LINK_AXES[kind]));
    if (usual) return usual;
    const problem = `${variableText(variable)} has axes of equal length, so their order is unclear.`;
    return refuse(variable, `${problem} Set axes.${kind} in a links file, such as ${shapeText(LINK_AXES[kind])}.`);
  };
  const chosen = only("direct", directs);
  const legsOf = (pairs: readonly SkinMatrices[]): SkinMatrices => {
    const [fromUsers, toStation] = (["fromUsers", "toStation"] as const).map((kind) =>
      only(
        kind,
        pairs.map((pair) => pair[kind]),
      ),
    );
    return { fromUsers, toStation };
  };
  return { direct: chosen, skins: skins.map((legs) => legsOf(fitting(chosen, legs))) };
}
