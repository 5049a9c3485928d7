// Path lists in text: the WiSeCom layout, and tables with a row for each path.
import { baseName, type ByteSource, signatureAt, textOf } from "../formats/byte-source.js";
import { isText, openContainer } from "../formats/container.js";
import { InputError } from "../formats/input-error.js";
import { readPathRows } from "../formats/path-rows.js";
import { readTable } from "../formats/table.js";
import { hasLinkMarks, readWisecomPaths } from "../formats/wisecom.js";
import { fileBeside, type Found, type Inputs } from "./inputs.js";
import { joinLabels, type Labels, readPositions, sameLabels } from "./labels.js";
import { chosenStations, type ListedStation, pathChannels } from "./path-channels.js";
import { flaggedLabels } from "./roles.js";
import { listed } from "./words.js";

export const DIRECT_LINK = "Info_BM.txt";
export const USERS = "UE_pos.txt";

export function isPathList(file: ByteSource): boolean {
  return /\.txt$/i.test(file.name) && (/^Info_\w+\.txt$/.test(baseName(file.name)) || hasLinkMarks(file));
}

/** Of a folder that also has the links of a surface, only the direct one. */
function pathListsIn({ sources }: Inputs): ByteSource[] {
  return sources.flatMap((source) => {
    if (!("files" in source)) return isPathList(source) ? [source] : [];
    const lists = source.files.filter(isPathList);
    const direct = lists.filter(({ name }) => baseName(name) === DIRECT_LINK);
    if (direct.length > 0 || lists.length <= 1) return direct.length > 0 ? direct : lists;
    const problem = `it holds the path lists ${listed(lists.map(({ name }) => baseName(name)))}. Give those to chart.`;
    throw new InputError({ file: source.name }, problem);
  });
}

export async function readWisecom(inputs: Inputs): Promise<Found | undefined> {
  const files = pathListsIn(inputs);
  if (files.length === 0) return undefined;
  const { options } = inputs;
  const own: Labels[] = [];
  for (const file of options.positions ? [] : files) {
    const users = fileBeside(inputs, file, USERS);
    if (users) own.push(readPositions(flaggedLabels(await openContainer(users), "positions")[0]));
  }
  const isShared = own.every((labels) => sameLabels(labels, own[0]));
  const join =
    files.length === 1
      ? "samples"
      : (options.join ?? (own.length === files.length ? (isShared ? "arrays" : "samples") : options.hints?.join));
  if (!join) {
    const problem = `${files.length} path lists could be more stations or more samples.`;
    throw new InputError({ file: files[0].name }, `${problem} Give --join arrays or --join samples.`);
  }
  const parts = files.map((file) => ({ file: file.name, paths: readWisecomPaths(textOf(file)) }));
  const all: ListedStation[] =
    join === "samples" ? [{ number: 1, parts }] : parts.map((part, i) => ({ number: i + 1, parts: [part] }));
  const found = chosenPathChannels(listed(files.map(({ name }) => name)), all, inputs);
  const positions = own.length === 0 ? undefined : join === "samples" ? joinLabels(own) : own[0];
  return { ...found, resolved: { ...found.resolved, join: files.length > 1 ? join : undefined }, positions };
}

export async function readPathTable(inputs: Inputs): Promise<Found | undefined> {
  const [file, second] = inputs.sources;
  // The header is looked at first, so that a table of channels is not parsed twice.
  if (
    "files" in file ||
    !isText(file) ||
    !/az/i.test(signatureAt(file, 0, 2 ** 13)) ||
    inputs.options.kind === "features"
  )
    return undefined;
  const table = readTable(textOf(file));
  const rows = readPathRows(table);
  if (!rows) return undefined;
  if (second && second.name !== inputs.flagged.positions?.[0].file)
    throw new InputError(
      { file: second.name },
      `${file.name} is a table of paths, which must come alone. Merge the tables.`,
    );
  const where = (link: number): string => `sample ${rows.sampleNames[link]}`;
  const all = rows.stations.map(({ number, paths }) => ({ number, parts: [{ file: file.name, paths, where }] }));
  return { ...chosenPathChannels(file.name, all, inputs), positions: rows.positions && readPositions(rows.positions) };
}

function chosenPathChannels(origin: string, all: readonly ListedStation[], { options }: Inputs): Found {
  const numbers = all.map(({ number }) => number);
  const chosen = chosenStations(all[0].parts[0].file, numbers, options);
  return pathChannels(
    origin,
    chosen.map((number) => all[numbers.indexOf(number)]),
    options,
  );
}
