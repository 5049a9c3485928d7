// A YAML file checked against a schema, with messages that name the line, the value and the fix.
import { closest, distance } from "fastest-levenshtein";
import { isMap, isNode, isSeq, Lexer, parseDocument, Parser } from "yaml";
import { z } from "zod";
import { checkCount, checkNesting, FILE_LIMITS } from "./file-limits.js";
import { InputError, type Place, placeOfOffset, quote, type TextFile } from "./input-error.js";

export type KeyPath = readonly PropertyKey[];

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Checked settings, and a way back to where each stands. */
export interface Document<Settings> {
  readonly settings: Settings;
  /** The place of a key, or of the nearest one above it that is there. */
  readonly placeOf: (path: KeyPath) => Place;
}

export function describePath(path: KeyPath): string {
  return z.core.toDotPath([...path]) || "the file";
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>((parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key], root);
}

export function readYaml(file: TextFile): Document<unknown> {
  const text = file.text.replaceAll(/\r(?!\n)/g, "\n");
  checkExtent({ file: file.name }, text);
  const document = parseDocument(text, {
    prettyErrors: false,
    merge: true,
    logLevel: "silent",
  });
  const [fault] = document.errors;
  if (fault) {
    const place = placeOfOffset(file, Math.min(fault.pos[0], file.text.trimEnd().length));
    const line = quote(file.text.split(/\r\n?|\n/)[place.line! - 1].trim());
    const fix = line.includes("\u00a0")
      ? "It holds a no-break space: type its spaces again."
      : "Check its indentation, brackets and quotes.";
    throw new InputError(place, `${line} is not valid YAML: ${fault.message}. ${fix}`);
  }
  const placeOf = (path: KeyPath): Place => {
    let node: unknown = document.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => plain(String(item.key)) === plain(String(key))) : undefined;
      node = isSeq(node) ? node.items[key as number] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range![0];
    }
    return placeOfOffset(file, offset);
  };
  let settings: unknown;
  try {
    settings = document.toJS();
  } catch (error) {
    throw new InputError(
      { file: file.name },
      `an alias cannot be filled in (${(error as Error).message}). Write the value out.`,
    );
  }
  // An alias may stand within the value that it names.
  let values = 0;
  const checkFilledIn = (value: unknown, depth: number): void => {
    checkCount({ file: file.name }, ++values, FILE_LIMITS.yamlBytes, "values with its aliases filled in", "Use fewer.");
    if (typeof value !== "object" || value === null) return;
    checkNesting({ file: file.name }, depth);
    for (const item of Object.values(value)) checkFilledIn(item, depth + 1);
  };
  checkFilledIn(settings, 1);
  return { settings, placeOf };
}

/** The library builds a document by recursion, but its parser keeps a stack that can be watched. */
function checkExtent(place: Place, text: string): void {
  checkCount(place, text.length, FILE_LIMITS.yamlBytes, "characters", "Check that it is the YAML file that you meant.");
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    // The document and a scalar are on it too.
    checkNesting(place, parser.stack.length - 2);
    // Each key is compared with all before it.
    for (const token of parser.stack)
      if ("items" in token)
        checkCount(place, token.items.length, FILE_LIMITS.yamlEntries, "entries in one list or group", "Use fewer.");
  }
}

/** Converting a schema takes longer than checking a file against it. */
const shapes = new WeakMap<z.ZodType, JsonSchema>();

export function checkDocument<Schema extends z.ZodType>(
  raw: Document<unknown>,
  schema: Schema,
): Document<z.output<Schema>> {
  const shape = shapes.get(schema) ?? z.toJSONSchema(schema, { io: "input" });
  shapes.set(schema, shape);
  const result = schema.safeParse(conform(raw.settings ?? {}, shape), { reportInput: true, error: ruleOf });
  if (result.success) return { settings: result.data, placeOf: raw.placeOf };

  // A newer version explains unknown keys. A misspelt key also shows as a missing one, and is the better message.
  const issues = result.error.issues.flatMap(innermost);
  const issue =
    issues.find(({ path }) => path[0] === "formatVersion") ??
    issues.find(({ code }) => code === "unrecognized_keys") ??
    issues[0];
  const own = shapeAt(shape, issue.path);
  if (issue.code === "unrecognized_keys") {
    const path = [...issue.path, issue.keys[0]];
    throw new InputError(
      raw.placeOf(path),
      `${describePath(path)} is not a known key. ${suggest(issue.keys[0], keysOf(own))}`,
    );
  }
  const state = issue.input === undefined ? "is missing" : `is ${quote(issue.input)}, but ${issue.message}`;
  throw new InputError(
    raw.placeOf(issue.path),
    `${describePath(issue.path)} ${state}. ${own?.description ?? ""}`.trim(),
  );
}

/** Within a union, the faults of the one form that the value was evidently meant to be. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const meant = issue.errors.filter((faults) =>
    faults.every(({ code, path }) => path.length > 0 || !["invalid_type", "invalid_value"].includes(code)),
  );
  if (meant.length !== 1) return [issue];
  return meant[0].flatMap((fault) => innermost({ ...fault, path: [...issue.path, ...fault.path] }));
}

function ruleOf(issue: z.core.$ZodRawIssue): string | undefined {
  const kinds: Record<string, string> = {
    int: "a whole number",
    array: "a list",
    tuple: "a list",
    object: "keys with values",
    boolean: "true or false",
    string: "text",
  };
  switch (issue.code) {
    case "invalid_type":
      return `it must be ${kinds[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `it must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
    case "too_small":
      if (issue.origin === "array") return `it needs at least ${issue.minimum} item${issue.minimum === 1 ? "" : "s"}`;
      return `it must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "array") return `it takes at most ${issue.maximum} items`;
      return `it must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    default:
      return "it has none of the allowed forms";
  }
}

function suggest(key: string, known: readonly string[]): string {
  if (/^\d+$/.test(key)) return "Inside { }, a comma ends the value: write decimals with a point.";
  const nearest = known.find((name) => plain(name).startsWith(plain(key))) ?? closest(key, [...known]);
  const isClose = plain(nearest).startsWith(plain(key)) || distance(key, nearest) <= Math.max(2, key.length / 3);
  return isClose ? `Did you mean ${nearest}?` : `The keys here are: ${known.join(", ")}.`;
}

/** Keys and words match whatever their case, dashes and underscores. */
export function plain(name: string): string {
  return name.trim().toLowerCase().replaceAll(/[_-]/g, "");
}

function formsOf(shape: JsonSchema | undefined): JsonSchema[] {
  return shape?.anyOf ? shape.anyOf.flatMap(formsOf) : shape ? [shape] : [];
}

function keysOf(shape: JsonSchema | undefined): string[] {
  return formsOf(shape).flatMap((form) => Object.keys(form.properties ?? {}));
}

function childShape(shape: JsonSchema | undefined, key: PropertyKey): JsonSchema | undefined {
  const children = formsOf(shape).map((form) =>
    typeof key === "number"
      ? (form.prefixItems?.[key] ?? form.items)
      : (form.properties?.[String(key)] ?? form.additionalProperties),
  );
  return children.find((child) => typeof child === "object") as JsonSchema | undefined;
}

function shapeAt(shape: JsonSchema, path: KeyPath): JsonSchema | undefined {
  return path.reduce(childShape, shape);
}

/** Mends what can only mean one thing: letter case, a key left empty, a number in quotes or with a decimal comma. */
function conform(value: unknown, shape: JsonSchema | undefined): unknown {
  if (!shape) return value;
  if (Array.isArray(value)) return value.map((item, index) => conform(item, childShape(shape, index)));
  if (typeof value === "object" && value !== null) {
    const mended: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(value)) {
      const known = keysOf(shape).find((name) => plain(name) === plain(key));
      const name = known !== undefined && (known === key || !(known in value || known in mended)) ? known : key;
      if (item !== null || name !== known) mended[name] = conform(item, childShape(shape, name));
    }
    return mended;
  }
  if (typeof value !== "string") return value;
  const forms = formsOf(shape);
  const words = forms.flatMap((form) => form.enum ?? [form.const]).filter((word) => typeof word === "string");
  const takes = (...types: string[]): boolean => forms.some((form) => types.includes(String(form.type)));
  if (takes("boolean") && /^(true|yes|on|false|no|off)$/i.test(value)) return /^(true|yes|on)$/i.test(value);
  // "1,500" could be either one and a half or fifteen hundred.
  if (takes("number", "integer") && /^[+-]?\d+(\.\d+|,(?!\d{3}$)\d+)?$/.test(value.trim()))
    return Number(value.replace(",", "."));
  return words.find((word) => plain(word) === plain(value)) ?? value;
}
