/** Where in the user's files a value stands. Lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line?: number;
}

/** A fault in what the user supplied. The message names the place, the value and the fix. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    readonly place: Place,
    readonly problem: string,
  ) {
    super(`${describePlace(place)}: ${problem}`);
  }
}

function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A user's text file, and the name that messages call it by. */
export interface TextFile {
  readonly name: string;
  readonly text: string;
}

export function placeOfOffset(file: TextFile, offset: number): Place {
  return { file: file.name, line: file.text.slice(0, offset).split(/\r\n?|\n/).length };
}

/** A value as a message quotes it, cut short if long. */
export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "missing");
  return text.length > 60 ? `${text.slice(0, 57)}…` : text;
}

/** A user's file as it is on disk. */
export interface BinaryFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function asText({ name, bytes }: BinaryFile): TextFile {
  return { name, text: new TextDecoder().decode(bytes) };
}
