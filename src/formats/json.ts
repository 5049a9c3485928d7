import { findNodeAtLocation, type JSONPath, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { checkCount, checkNesting, FILE_LIMITS, SMALLER_AREA } from "./file-limits.js";
import { InputError, type Place, placeOfOffset, quote, type TextFile } from "./input-error.js";

export type JsonObject = Readonly<Record<string, unknown>>;

/** The value if it is an object, or else an empty one. */
export function objectOf(value: unknown): JsonObject {
  return typeof value === "object" && value !== null ? (value as JsonObject) : {};
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('"\\[]{}', (mark) =>
  mark.charCodeAt(0),
);

/** `JSON.parse` takes any depth and size, but what reads its result does not. */
function checkExtent({ name, text }: TextFile): void {
  const place = { file: name };
  let [depth, count] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === QUOTE) {
      while (++i < text.length && text.charCodeAt(i) !== QUOTE) if (text.charCodeAt(i) === BACKSLASH) i++;
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      checkNesting(place, ++depth);
      checkCount(place, ++count, FILE_LIMITS.jsonContainers, "lists and objects", SMALLER_AREA);
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
  }
}

export function parseJson(file: TextFile): unknown {
  checkExtent(file);
  try {
    return JSON.parse(file.text);
  } catch {
    const errors: ParseError[] = [];
    try {
      parseTree(file.text, errors, { disallowComments: true });
    } catch (error) {
      // It skips stray closing brackets, so it may nest deeper than the brackets' balance.
      if (!(error instanceof RangeError)) throw error;
    }
    // The tolerant parser takes a few spaces and line breaks that JSON forbids.
    if (errors.length === 0) throw new InputError({ file: file.name }, "this is not JSON. Export the file again.");
    const { offset, error } = errors[0];
    const end = file.text.trimEnd().length;
    if (errors.some((fault) => fault.offset >= end)) {
      const problem = `the JSON stops short after ${quote(file.text.slice(Math.max(0, end - 30), end))}.`;
      throw new InputError(placeOfOffset(file, end), `${problem} The file is cut off: export or download it again.`);
    }
    const rule = printParseErrorCode(error)
      .replaceAll(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const found = quote(file.text.slice(offset, offset + 30));
    throw new InputError(placeOfOffset(file, offset), `this is not JSON (${rule}) at ${found}. Mend the file there.`);
  }
}

/** The place of a value. This parses the file again, so keep it for messages. */
export function placeInJson(file: TextFile, path: JSONPath): Place {
  return placeOfOffset(file, findNodeAtLocation(parseTree(file.text)!, path)?.offset ?? 0);
}
