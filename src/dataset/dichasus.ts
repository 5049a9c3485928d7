// The TFRecords of the DICHASUS and ESPARGOS channel sounders. Several files are more samples.
import { range } from "d3-array";
import type { Batch } from "../channel/recording.js";
import type { ByteSource } from "../formats/byte-source.js";
import { InputError } from "../formats/input-error.js";
import { floatsLike } from "../formats/number-types.js";
import { type Example, isTfRecord, openTfRecords, type Tensor, type TfRecords } from "../formats/tfrecord.js";
import { product, shapeText } from "../formats/variable.js";
import { fromDb } from "../numeric/units.js";
import { type Channels, endToEnd, evenOffsets, sampleText } from "./channels.js";
import { calibrationFiles, readAssignments, readCalibration, specFile } from "./dichasus-setup.js";
import { filesOf, type Found, type Inputs } from "./inputs.js";
import { joinLabels, type Labels } from "./labels.js";
import { counted, listed, signalsText } from "./words.js";

const POSITION_FEATURES = ["pos-tachy", "pos-lidar", "pos"];

/** How a record's csi becomes the arrays' frequency responses. */
interface Sounder {
  readonly first: Tensor;
  readonly antennas: number;
  readonly subcarriers: number;
  /** DICHASUS has real [antennas, subcarriers, 2] in FFT order; ESPARGOS complex [arrays, rows, columns, subcarriers]. */
  readonly isDichasus: boolean;
}

export async function readSounderRecords(inputs: Inputs): Promise<Found | undefined> {
  // In a folder even a file with a broken start counts, so that it is refused rather than passed over.
  const isNamed = ({ name }: ByteSource): boolean => /\.tfrecords?$/i.test(name);
  const files = inputs.sources.flatMap((source) =>
    filesOf(source).filter((file) => isNamed(file) || (file === source && isTfRecord(file))),
  );
  if (files.length === 0) return undefined;
  const recordings = files.map(openTfRecords);
  const sounder = sounderOf(recordings[0]);
  const { first, antennas, subcarriers, isDichasus } = sounder;
  const calibrations = isDichasus ? calibrationFiles(inputs, files) : [];
  const spec = isDichasus ? specFile(inputs, files[0]) : undefined;
  const perArray = first.shape.length === 4 ? antennas / first.shape[0] : antennas;
  const arrays = spec
    ? readAssignments(spec, antennas)
    : range(0, antennas, perArray).map((start) => range(start, start + perArray));
  const channels = endToEnd(
    recordings.map((records, i) => {
      const factors = calibrations[i] && readCalibration(calibrations[i], antennas, subcarriers);
      return recordChannels(records, sounder, arrays, factors);
    }),
  );
  const names = (sources: readonly ByteSource[]): string[] => [...new Set(sources.map(({ name }) => name))];
  const unassigned = antennas - arrays.flat().length;
  const steps = isDichasus
    ? [
        "The subcarriers are shifted into rising order.",
        calibrations.length > 0
          ? `They are calibrated by ${listed(names(calibrations))}.`
          : "They are not calibrated (--calibration).",
        spec ? `${spec.name} assigns the antennas to arrays.` : "All antennas count as one array (--spec).",
        ...(unassigned > 0 ? [`It leaves out ${counted(unassigned, "antenna")}.`] : []),
      ]
    : recordings[0].example(0)("rssi")
      ? ["Each antenna is scaled by its rssi."]
      : [];
  const origin = `csi ${shapeText(first.shape)} in ${listed(names(files))}, read as ${isDichasus ? "DICHASUS" : "ESPARGOS"}`;
  return {
    channels,
    reading: [
      `Channels: ${origin}: ${counted(channels.samples, "sample")}, with ${signalsText(channels.signals)}.`,
      ...(steps.length > 0 ? [steps.join(" ")] : []),
    ],
    resolved: isDichasus ? { calibration: names(calibrations), spec: spec?.name } : {},
    listsUnreached: false,
    files: names(files),
    ...labelsOf(recordings, inputs),
  };
}

function sounderOf(records: TfRecords): Sounder {
  const first = records.example(0)("csi");
  const shape = first?.shape ?? [];
  const isDichasus = !first?.complex;
  if (first && product(shape) > 0 && (isDichasus ? shape.length === 3 && shape[2] === 2 : shape.length >= 2)) {
    const subcarriers = shape.at(isDichasus ? 1 : -1)!;
    return { first, antennas: first.values.length / (2 * subcarriers), subcarriers, isDichasus };
  }
  const found = first ? `its csi is ${shapeText(shape)}` : `its records hold ${listed(records.names(0)) || "nothing"}`;
  const wanted =
    "A tensor called csi is needed: real [antennas, subcarriers, 2], or complex with the subcarriers last.";
  throw new InputError({ file: records.file }, `${found}. ${wanted}`);
}

function recordChannels(
  records: TfRecords,
  sounder: Sounder,
  arrays: readonly (readonly number[])[],
  factors?: Float64Array,
): Channels {
  const { first: model, antennas, subcarriers, isDichasus } = sounder;
  const shift = isDichasus ? Math.ceil(subcarriers / 2) : 0;
  const tensorOf = (example: Example, sample: number): Tensor => {
    const csi = example("csi");
    if (csi?.values.length === model.values.length && csi.shape.join() === model.shape.join()) return csi;
    const problem = `csi of ${sampleText(sample)} is ${csi ? shapeText(csi.shape) : "missing"}, but the first is ${shapeText(model.shape)}.`;
    throw new InputError({ file: records.file }, `${problem} Give only records of one shape.`);
  };
  const read = (first: number, end: number): Batch => {
    const batch = arrays.map((array) => floatsLike([model.values], 2 * (end - first) * subcarriers * array.length));
    for (let sample = first; sample < end; sample++) {
      const example = records.example(sample);
      const csi = tensorOf(example, sample).values;
      const rssiDb = isDichasus ? undefined : example("rssi")?.values;
      if (rssiDb && rssiDb.length !== antennas)
        throw new InputError(
          { file: records.file },
          `rssi of ${sampleText(sample)} has ${rssiDb.length} values for ${antennas} antennas.`,
        );
      arrays.forEach((array, a) => {
        const [values, stride] = [batch[a], 2 * array.length];
        array.forEach((antenna, n) => {
          const scale = rssiDb ? fromDb(rssiDb[antenna] / 2) : 1;
          const row = 2 * antenna * subcarriers;
          for (let k = 0, to = (sample - first) * subcarriers * stride + 2 * n; k < subcarriers; k++, to += stride) {
            const from = row + 2 * (k + shift < subcarriers ? k + shift : k + shift - subcarriers);
            const cos = factors ? factors[row + 2 * k] : scale;
            const sin = factors ? factors[row + 2 * k + 1] : 0;
            values[to] = csi[from] * cos - csi[from + 1] * sin;
            values[to + 1] = csi[from] * sin + csi[from + 1] * cos;
          }
        });
      });
    }
    return batch.map((values) => ({ offsets: evenOffsets(end - first, subcarriers), values }));
  };
  return {
    samples: records.count,
    signals: arrays.map((array) => ({ kind: "subcarriers", width: array.length, rows: subcarriers })),
    read,
    placeOf: (array, sample) => ({
      file: records.file,
      where: `csi, ${arrays.length > 1 ? `array ${array + 1}, ` : ""}${sampleText(sample)}`,
    }),
  };
}

/** Positions and times, from the features that the first record has, or that ":name" chooses. */
function labelsOf(recordings: readonly TfRecords[], { options }: Inputs): Pick<Found, "positions" | "times"> {
  const first = recordings[0].example(0);
  const chosen = (
    flag: string | undefined,
    usual: readonly string[],
    lengths: readonly number[],
  ): string | undefined => {
    const fits = (name: string): boolean => lengths.includes(first(name)?.values.length ?? 0);
    if (!flag?.startsWith(":")) return flag === undefined ? usual.find(fits) : undefined;
    if (fits(flag.slice(1))) return flag.slice(1);
    const problem = `its records have no ${flag.slice(1)} of ${lengths.join(" or ")} numbers.`;
    throw new InputError({ file: recordings[0].file }, `${problem} They hold ${listed(recordings[0].names(0))}.`);
  };
  const names = [chosen(options.positions, POSITION_FEATURES, [2, 3]), chosen(options.times, ["time"], [1])];
  const wanted = names.map((name) =>
    name === undefined ? undefined : { name, columns: first(name)!.values.length, parts: [] as Labels[] },
  );
  for (const records of recordings) {
    const tables = wanted.flatMap((own) =>
      own ? [{ ...own, values: new Float64Array(records.count * own.columns).fill(NaN) }] : [],
    );
    for (let record = 0; tables.length > 0 && record < records.count; record++) {
      const summary = records.summary(record);
      for (const { name, columns, values } of tables) {
        const own = summary(name)?.values;
        if (own?.length === columns) values.set(own, record * columns);
      }
    }
    for (const { name, columns, values, parts } of tables)
      parts.push({ file: records.file, origin: `${name} in ${records.file}`, columns, values });
  }
  const [positions, times] = wanted.map((own) => own && joinLabels(own.parts));
  return { positions, times };
}
