// The arrays of Sionna RT's cfr() and cir().
import { InputError } from "../formats/input-error.js";
import type { Variable } from "../formats/variable.js";
import { variableText } from "./words.js";

/**
 * Names for [rx, rx_ant, tx, tx_ant, time, frequencies] or [rx, rx_ant, tx, tx_ant, paths, time], if the variable has
 * six such axes. Before them may stand the pair (real, imaginary), or Sionna 0.x's batch of one.
 */
export function sionnaAxes(variable: Variable, allowed?: readonly (number | "none")[]): string[] | undefined {
  const { shape, complex } = variable;
  const lead = shape.length === 7 && shape[0] === (complex ? 1 : 2) ? [complex ? "snapshots" : "complex"] : [];
  if (shape.length - lead.length !== 6 || (!complex && lead.length === 0)) return undefined;
  const [rx, tx] = [lead.length, lead.length + 2];
  const ends = [rx, tx].filter((axis) => allowed?.includes(axis) ?? shape[axis] === Math.max(shape[rx], shape[tx]));
  if (ends.length === 0) return undefined;
  const downlink = [...lead, "samples", "snapshots", "arrays", "antennas", "snapshots", "subcarriers"];
  const uplink = [...lead, "arrays", "antennas", "samples", "snapshots", "snapshots", "subcarriers"];
  if (ends.length === 1) return ends[0] === rx ? downlink : uplink;
  const problem = `${variableText(variable)} has as many receivers as transmitters, so either could be the users.`;
  const fix = `Give --axes ${downlink.join(",")} if they receive, or --axes ${uplink.join(",")} if they send.`;
  throw new InputError({ file: variable.file }, `${problem} ${fix}`);
}
