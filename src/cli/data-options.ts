// The flags that say how to read a user's files. --help waits for this file, so it imports no reader.
import { type Command, InvalidArgumentError, Option } from "commander";
import { SIGNAL_KINDS } from "../channel/recording.js";
import { type DataOptions, JOINS, METRES_PER } from "../dataset/options.js";
import { SECONDS_PER } from "../numeric/units.js";

/** A list with commas. A repeated flag adds to it. */
function names(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/,(?![^([]*[)\]])/).map((name) => name.trim())];
}

function numbers(example: string, isValid: (values: number[]) => boolean = () => true): (text: string) => number[] {
  return (text) => {
    const values = text.split(/[,x×]/).map((part) => (part.trim() === "" ? NaN : Number(part)));
    if (values.every(Number.isFinite) && isValid(values)) return values;
    throw new InvalidArgumentError(`Give ${example}.`);
  };
}

function positive(example: string): (text: string) => number {
  return (text) => numbers(example, (values) => values.length === 1 && values[0] > 0)(text)[0];
}

function dataFlags(): Option[] {
  const files = (path: string, earlier: readonly string[] = []): string[] => [...earlier, path];
  // prettier-ignore
  return [
    new Option("--positions <file>", "x, y and perhaps z of each sample, as FILE or FILE:variable; NaN is unknown"),
    new Option("--position-unit <unit>", "their unit (default: m)").choices(Object.keys(METRES_PER)),
    new Option("--times <file>", "the time of each sample, as FILE or FILE:variable"),
    new Option("--time-unit <unit>", "their unit (default: s)").choices(Object.keys(SECONDS_PER)),
    new Option("--variable <names>", "the variable with the channels; several are arrays of the same samples").argParser(names),
    new Option("--axes <names>", "its axes in order, from samples, arrays, antennas, rows, columns, subcarriers, taps, snapshots, complex and features").argParser((text) => names(text)),
    new Option("--kind <kind>", "what a sample is, where the axes do not tell").choices(SIGNAL_KINDS),
    new Option("--join <how>", "what several files add").choices(JOINS),
    new Option("--calibration <file>", "DICHASUS: the reftx-offsets JSON, once or for each file").argParser(files),
    new Option("--spec <file>", "DICHASUS: spec.json, which assigns the antennas to arrays"),
    new Option("--stations <numbers>", "path lists: the stations to take (default: all)").argParser(numbers("numbers such as 1,3")),
    new Option("--array <columns>x<rows>", "path lists: the array at each station (default: 8x4)").argParser(numbers("columns and rows, such as 8x4", (values) => values.length === 2)),
    new Option("--spacing <wavelengths>", "path lists: its spacing (default: 0.5)").argParser(positive("wavelengths, such as 0.5")),
    new Option("--facing <degrees>", "path lists: its azimuth, once or for each station (default: towards the paths)").argParser(numbers("degrees from +x towards +y, such as 90")),
    new Option("--bandwidth <hertz>", "path lists: make frequency responses of this width").argParser(positive("hertz, such as 100e6")),
    new Option("--subcarriers <n>", "path lists: their length (default: 64)").argParser(positive("a count, such as 64")),
  ];
}

export function addDataOptions(command: Command): Command {
  for (const flag of dataFlags()) command.addOption(flag.helpGroup("Reading the data:"));
  return command;
}

/** Only the data's options, from all that a command parsed. */
export function dataOptionsOf(parsed: DataOptions): DataOptions {
  const keys = new Set(dataFlags().map((flag) => flag.attributeName()));
  return Object.fromEntries(Object.entries(parsed).filter(([key]) => keys.has(key)));
}
