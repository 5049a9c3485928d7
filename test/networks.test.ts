import { expect, test } from "vitest";
import { setAutoencoderGradients } from "../src/chart/autoencoder.js";
import { Network } from "../src/chart/network.js";
import { pairSlopes } from "../src/chart/siamese.js";
import { normalDraws } from "../src/numeric/random.js";
import { inWorkspace } from "../src/numeric/workspace.js";

const draws = (count, seed) => Float32Array.from(normalDraws(count, seed));
const rowsOf = (values, width) =>
  Array.from({ length: values.length / width }, (_, row) =>
    Array.from<number>(values.slice(row * width, (row + 1) * width)),
  );
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;
const meanSquare = (found, wanted) =>
  meanOf(found.flatMap((row, i) => row.map((value, j) => (value - wanted[i][j]) ** 2)));

/** A network in double precision, on one row. */
function slowForward(parameters, widths, row) {
  let first = 0;
  return widths.slice(1).reduce((x, outputs, layer) => {
    const out = Array.from({ length: outputs }, (_, j) =>
      [...x, 1].reduce((sum, value, i) => sum + value * parameters[first + i * outputs + j], 0),
    );
    first += (x.length + 1) * outputs;
    return layer < widths.length - 2 ? out.map((value) => Math.max(0, value)) : out;
  }, row);
}

/** By central differences. `loss` reads the values, which change in place. */
function slopesOf(values, loss) {
  return values.map((value, i) => {
    const [up, down] = [1e-6, -1e-6].map((step) => {
      values[i] = value + step;
      return loss();
    });
    values[i] = value;
    return expect.closeTo((up - down) / 2e-6, 6);
  });
}

test.each([2, 3])("the autoencoder's gradients in %i dimensions are its loss's slopes", (dimensions) => {
  const widths = [16, 8, 16, 8];
  const batch = draws(5 * 16, 1);
  const trueCodes = draws(2 * 8, 2).map((value, i) => (i % 8 < dimensions ? value : 0));
  inWorkspace(() => {
    const networks = [new Network(widths, 5, 1), new Network(widths.toReversed(), 7, 2)];
    setAutoencoderGradients(networks[0], networks[1], batch, trueCodes, dimensions);
    const [encoder, decoder] = networks.map((network) => [...network.parameters.view()]);
    const [inputs, labels] = [rowsOf(batch, 16), rowsOf(trueCodes, 8)];
    const decode = (code) => slowForward(decoder, widths.toReversed(), [...code, 0, 0, 0, 0, 0, 0].slice(0, 8));
    const loss = () => {
      const codes = inputs.map((row) => slowForward(encoder, widths, row).slice(0, dimensions));
      return (
        0.5 * meanSquare(codes.slice(0, 2), labels) +
        0.25 * meanSquare(codes.map(decode), inputs) +
        0.25 * meanSquare(labels.map(decode), inputs)
      );
    };
    expect([...networks[0].gradient.view()]).toEqual(slopesOf(encoder, loss));
    expect([...networks[1].gradient.view()]).toEqual(slopesOf(decoder, loss));
  });
});

test.each([false, true])("the Siamese slopes are those of the stress (scaled: %s)", (scaled) => {
  const [given, wanted] = [draws(7 * 8, 1), draws(4 * 3, 2).map(Math.abs)];
  const codes = [...given];
  const loss = () => {
    const rows = rowsOf(codes, 8);
    const pairs = Array.from(wanted, (d, i) => {
      const [a, b] = [rows[Math.floor(i / 3)], rows[4 + (i % 3)]];
      return { d, gap: Math.hypot(a[0] - b[0], a[1] - b[1]), weight: 1 / (d + 0.1) };
    });
    const mean = (term) => meanOf(pairs.map((pair) => pair.weight * term(pair)));
    const scale = scaled ? mean(({ d, gap }) => d * gap) / mean(({ d }) => d * d) : 1;
    return 0.01 * mean(({ d, gap }) => (gap - scale * d) ** 2);
  };
  expect([...pairSlopes(given, wanted, 3, 2, scaled)]).toEqual(slopesOf(codes, loss));
});

test("Adam takes the steps of its definition", () => {
  inWorkspace(() => {
    const network = new Network([8, 8], 1, 1);
    const expected = Array.from(network.parameters.view(), (value) => ({ value, first: 0, second: 0 }));
    for (const step of [1, 2, 3]) {
      const gradient = draws(72, step);
      network.gradient.view().set(gradient);
      network.descend(0.1);
      expected.forEach((own, i) => {
        own.first = 0.9 * own.first + 0.1 * gradient[i];
        own.second = 0.999 * own.second + 0.001 * gradient[i] ** 2;
        own.value -= (0.1 * own.first) / (1 - 0.9 ** step) / Math.sqrt(own.second / (1 - 0.999 ** step));
      });
    }
    expect([...network.parameters.view()]).toEqual(expected.map(({ value }) => expect.closeTo(value, 4)));
  });
});
