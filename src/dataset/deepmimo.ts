// DeepMIMO's scenario folders. Each station is an array, and the sets of users follow one another.
import { group, sort } from "d3-array";
import { baseName, type ByteSource } from "../formats/byte-source.js";
import { openContainer } from "../formats/container.js";
import { deepMimo3Users, readDeepMimo3, readDeepMimo4, V4_MATRICES } from "../formats/deepmimo.js";
import { InputError } from "../formats/input-error.js";
import { valuesOf } from "../formats/strides.js";
import { type Container, shapeText, type Variable } from "../formats/variable.js";
import { indicesUpTo, pickRows } from "../numeric/arrays.js";
import { fileBeside, type Found, type Inputs } from "./inputs.js";
import { joinLabels, type Labels, sameLabels } from "./labels.js";
import type { OpenOptions } from "./options.js";
import { chosenStations, type ListedStation, pathChannels, type PathPart } from "./path-channels.js";
import { seriesNamed } from "./roles.js";
import { originText } from "./words.js";

const V3_FILE = /^BS(\d+)_UE_(\d+)-\d+\.mat$/;
const V4_FILE = /^[a-z_]+_t(\d+)_tx(\d+)_r(\d+)(\.[\w.]+)$/;

/** The paths from a station to a set of users. They are read only if the station is chosen. */
interface Link {
  readonly station: number;
  read(): Promise<PathPart & { readonly users: Labels }>;
}

export async function readDeepMimo(inputs: Inputs): Promise<Found | undefined> {
  const { sources, files, options } = inputs;
  const version4 = linksOfVersion4(inputs);
  if (version4.length > 0) return fromLinks(`DeepMIMO v4 in ${sources[0].name}`, version4, sources[0].name, options);
  const named = files.flatMap((file) => {
    const [, station, firstUser] = V3_FILE.exec(baseName(file.name)) ?? [];
    return station ? [{ file, station: Number(station), firstUser: Number(firstUser) }] : [];
  });
  if (named.length === 0) return undefined;
  const links = sort(named, ({ firstUser }) => firstUser).map(({ file, station }) => ({
    station,
    read: async () => version3Part(await openContainer(file)),
  }));
  return fromLinks(`DeepMIMO v3 in ${sources[0].name}`, links, sources[0].name, options);
}

/** A station's file of version 3 that has lost its name. */
export function readRenamedDeepMimo(container: Container, options: OpenOptions): Promise<Found> | undefined {
  if (deepMimo3Users(container).length === 0) return undefined;
  const link = { station: options.hints?.stations?.[0] ?? 1, read: async () => version3Part(container) };
  return fromLinks(`DeepMIMO v3 in ${container.file}`, [link], container.file, options);
}

async function fromLinks(origin: string, links: readonly Link[], name: string, options: OpenOptions): Promise<Found> {
  const byStation = group(links, ({ station }) => station);
  const stations: ListedStation[] = [];
  let positions: Labels | undefined;
  for (const number of chosenStations(name, sort(byStation.keys()), options)) {
    const parts = [];
    for (const link of byStation.get(number)!) parts.push(await link.read());
    const own = joinLabels(parts.map(({ users }) => users));
    if (!sameLabels(own, (positions ??= own))) {
      const problem = `station ${number} has other users than station ${stations[0].number}.`;
      throw new InputError({ file: parts[0].file }, `${problem} Choose stations of the same users with --stations.`);
    }
    stations.push({ number, parts: parts.map(({ file, paths }) => ({ file, paths })) });
  }
  return { ...pathChannels(origin, stations, options), positions };
}

/** Further columns hold distance and path loss. */
function usersOf(variable: Variable): Labels {
  const { file, name, shape, complex } = variable;
  if (shape.length !== 2 || shape[1] < 3 || complex)
    throw new InputError({ file }, `${name} is ${shapeText(shape)}, but DeepMIMO has a row of x, y, z for each user.`);
  const values = pickRows(valuesOf(variable), shape[1], indicesUpTo(shape[0]), 3);
  return { file, origin: originText(variable), columns: 3, values };
}

function version3Part(container: Container): PathPart & { users: Labels } {
  const users = usersOf(seriesNamed(container, "rx_locs").parts[0]);
  return { file: container.file, paths: readDeepMimo3(deepMimo3Users(container)), users };
}

/** Stations are numbered from 1, by their set and their index in it. Links between stations are left out. */
function linksOfVersion4(inputs: Inputs): Link[] {
  const matched = inputs.files.flatMap((file) => {
    const [, set, index, users, ending] = V4_FILE.exec(baseName(file.name)) ?? [];
    return set ? [{ file, set, sender: `${set}_tx${index}`, users, ending }] : [];
  });
  const toUsers = matched.filter(({ users }) => !matched.some(({ set }) => set === users));
  const codes = group(toUsers.length > 0 ? toUsers : matched, ({ sender, users }) => `t${sender}_r${users}`);
  const senders = sort(new Set(matched.map(({ sender }) => sender)));
  return sort(codes, ([code]) => code).map(([code, [{ file, sender, ending }]]) => ({
    station: senders.indexOf(sender) + 1,
    read: async () => {
      const matrices: Variable[] = [];
      for (const name of [...V4_MATRICES, "rx_pos"])
        matrices.push(await matrixBeside(inputs, file, `${name}_${code}${ending}`));
      return { file: matrices[2].file, users: usersOf(matrices.pop()!), paths: readDeepMimo4(matrices) };
    },
  }));
}

async function matrixBeside(inputs: Inputs, file: ByteSource, name: string): Promise<Variable> {
  const source = fileBeside(inputs, file, name);
  const [matrix] = source ? (await openContainer(source)).variables : [];
  if (matrix) return matrix;
  throw new InputError(
    { file: file.name },
    `${name} belongs beside it, but is missing or empty. Download the scenario again.`,
  );
}
