// The arrays of Sionna RT's cfr() and cir().
import { greatest } from "d3-array";
import type { Batch, Signal } from "../channel/recording.js";
import { InputError } from "../formats/input-error.js";
import { shapeText, type Variable } from "../formats/variable.js";
import { offsetsOf } from "../numeric/arrays.js";
import { arrayChannels } from "./array-channels.js";
import { addPath, type Band } from "./band.js";
import { type Channels, evenOffsets } from "./channels.js";
import { variableText } from "./words.js";

/**
 * Names for [rx, rx_ant, tx, tx_ant, time, frequencies] or [rx, rx_ant, tx, tx_ant, paths, time]: if the users receive,
 * and if they send. Before the six may stand (real, imaginary), or Sionna 0.x's batch of one. None for other shapes.
 */
export function sionnaForms({ shape, complex }: Variable): string[][] {
  if (shape.length === 7 ? shape[0] !== (complex ? 1 : 2) : shape.length !== 6 || !complex) return [];
  const lead = shape.length === 7 ? [complex ? "snapshots" : "complex"] : [];
  const users = ["samples", "snapshots"];
  const stations = ["arrays", "antennas"];
  return [users.concat(stations), stations.concat(users)].map((ends) => [...lead, ...ends, "snapshots", "subcarriers"]);
}

/** The users are the end that the positions or a locator's hints show, and else the more numerous. */
export function sionnaAxes(
  variable: Variable,
  hinted?: readonly string[],
  allowed?: readonly (number | "none")[],
): string[] | undefined {
  const forms = sionnaForms(variable);
  const usersOf = (form: readonly string[]): number => variable.shape[form.indexOf("samples")];
  const possible = forms.filter((form) =>
    allowed?.includes("none") ? usersOf(form) === 1 : (allowed?.includes(form.indexOf("samples")) ?? true),
  );
  const remembered = possible.find((form) => form.slice(-6).join() === hinted?.slice(-6).join());
  if (remembered || possible.length < 2) return remembered ?? possible[0];
  if (usersOf(forms[0]) !== usersOf(forms[1])) return greatest(forms, usersOf);
  const problem = `${variableText(variable)} has as many receivers as transmitters, so either could be the users.`;
  const fix = `Give --axes ${forms[0].join(",")} if they receive, or --axes ${forms[1].join(",")} if they send.`;
  throw new InputError({ file: variable.file }, `${problem} ${fix}`);
}

/** The delays that cir() gives beside the coefficients. */
export function delaysAmong(variables: readonly Variable[]): Variable[] {
  const isDelays = ({ name, complex }: Variable): boolean =>
    !complex && /(^|[^a-z])(tau|delays?)($|[^a-z])/i.test(name);
  return variables.some((variable) => sionnaForms(variable).length > 0) ? variables.filter(isDelays) : [];
}

/** The paths of cir(), without those that a delay of −1 marks as absent; with a band, their frequency responses. */
export function cirChannels(a: Variable, tau: Variable, axes: readonly string[], band?: Band): Channels {
  const [lengths, names] = [a.shape.slice(-6), axes.slice(-6, -1)];
  const [rx, , tx, , paths, steps] = lengths;
  const isSynthetic = tau.shape.length < 5;
  const wanted = isSynthetic ? [rx, tx, paths] : lengths.slice(0, 5);
  const batch = tau.shape.length - wanted.length;
  if (tau.shape.join() !== [...(batch === 1 ? [1] : []), ...wanted].join()) {
    const problem = `${variableText(tau)} does not belong to ${variableText(a)}, which needs ${shapeText(wanted)}.`;
    throw new InputError({ file: tau.file }, `${problem} Save both from one call of cir().`);
  }
  const coefficients = arrayChannels(a, axes, "vectors");
  const delayAxes = [...(batch === 1 ? ["snapshots"] : []), ...(isSynthetic ? [names[0], names[2], names[4]] : names)];
  const delays = arrayChannels(tau, delayAxes, "features");
  const [{ width }] = coefficients.signals;
  const userAntennas = lengths[names.indexOf("samples") + 1];
  const [rows, snapshots] = [userAntennas * paths * steps, userAntennas * steps];

  const read = (first: number, end: number): Batch => {
    const allDelays = delays.read(first, end);
    return coefficients.read(first, end).map(({ values }, array) => {
      // The rows run over [samples, user's antennas, paths, time], and the delays over [samples, antennas, user's, paths].
      const delayOf = (row: number, antenna: number): number => {
        const [sample, link] = [Math.floor(row / rows), Math.floor((row % rows) / steps)];
        const at = isSynthetic
          ? sample * paths + (link % paths)
          : (sample * width + antenna) * userAntennas * paths + link;
        return allDelays[array].values[at];
      };
      const responses = band && new Float32Array(2 * (end - first) * snapshots * band.subcarriers * width);
      const counts = new Uint32Array(end - first);
      let kept = 0;
      for (let row = 0; row < (end - first) * rows; row++) {
        const snapshot = Math.floor(row / (paths * steps)) * steps + (row % steps);
        let isPresent = false;
        for (let n = 0, at = 2 * row * width; n < width; n++, at += 2) {
          const delayS = delayOf(row, n);
          if (delayS < 0) values.fill(0, at, at + 2);
          if (values[at] === 0 && values[at + 1] === 0) continue;
          isPresent = true;
          if (responses)
            addPath(
              responses,
              2 * (snapshot * band.subcarriers * width + n),
              2 * width,
              band,
              [values[at], values[at + 1]],
              delayS,
            );
        }
        if (!isPresent) continue;
        values.copyWithin(2 * width * kept++, 2 * width * row, 2 * width * (row + 1));
        counts[Math.floor(row / rows)]++;
      }
      if (responses) return { offsets: evenOffsets(end - first, snapshots * band.subcarriers), values: responses };
      return { offsets: offsetsOf(counts), values: values.slice(0, 2 * width * kept) };
    });
  };
  const signal: Signal =
    band && snapshots === 1 ? { kind: "subcarriers", width, rows: band.subcarriers } : { kind: "vectors", width };
  return { ...coefficients, signals: coefficients.signals.map(() => signal), read };
}
