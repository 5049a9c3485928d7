// Which variables of a file are the direct link, the skins' legs and the positions.
import { group, sort } from "d3-array";
import { type Container, product, type Variable } from "../formats/variable.js";
import { canBePositions } from "./labels.js";
import { namedPositions } from "./roles.js";

export interface LegPair {
  readonly fromUsers: Variable;
  readonly toStation: Variable;
}

/** What the paper's authors call their variables. */
const AUTHORS = { direct: /^H_LOS_1bounce$/, leg: /^H_[Io]_RIS\d+$/, positions: /^R_xy$/ };
const DIRECT = /direct|(?<![a-z])los(?![a-z])|^h_?d$/i;
const INCOMING = /(?<![a-z])(i|in)(?![a-z])/i;
const OUTGOING = /(?<![a-z])(o|out)(?![a-z])/i;

export function hasAuthorsName({ name }: Variable): boolean {
  return AUTHORS.direct.test(name) || AUTHORS.leg.test(name);
}

function firstFound(...pools: Variable[][]): Variable[] {
  return pools.find((pool) => pool.length > 0) ?? [];
}

function named(variables: readonly Variable[], pattern: RegExp): Variable[] {
  return variables.filter(({ name }) => pattern.test(name));
}

export function positionCandidates(container: Container): Variable[] {
  const isLong = (variable: Variable): boolean => canBePositions(variable) && product(variable.shape) > 3;
  const tables = container.variables.filter(isLong);
  return firstFound(named(tables, AUTHORS.positions), namedPositions(container).filter(isLong), tables);
}

function matricesOf({ variables }: Container): Variable[] {
  return variables.filter(({ complex, shape }) => complex && product(shape) > 1);
}

/** Only a name tells the direct link from a user's leg: each has an axis of users and one that Hᵒ shares. */
export function directCandidates(container: Container): Variable[] {
  return firstFound(named(container.variables, AUTHORS.direct), named(matricesOf(container), DIRECT));
}

/**
 * The other complex arrays in pairs, by the number that ends their names. Undefined unless in every pair the names, or
 * else an axis of the users, tell the two legs apart.
 */
export function obviousLegs(container: Container, direct: Variable, users: number): LegPair[] | undefined {
  const legs = firstFound(named(container.variables, AUTHORS.leg), matricesOf(container)).filter(
    ({ name }) => name !== direct.name,
  );
  const numberOf = ({ name }: Variable): number => (legs.length > 2 ? Number(/(\d+)\D*$/.exec(name)?.[1] ?? 0) : 0);
  const isIncoming = ({ name, shape }: Variable): boolean =>
    INCOMING.test(name) || (!OUTGOING.test(name) && shape.includes(users));
  const pairs = sort(group(legs, numberOf), ([number]) => number).map(([, own]) =>
    own.length === 2 ? { fromUsers: own.find(isIncoming), toStation: own.find((leg) => !isIncoming(leg)) } : undefined,
  );
  const isWhole = (pair: Partial<LegPair> | undefined): pair is LegPair => Boolean(pair?.fromUsers && pair.toStation);
  return pairs.length > 0 && pairs.every(isWhole) ? pairs : undefined;
}
