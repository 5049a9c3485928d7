// A form for any part of a JSON schema. An empty field takes its default.
import { createContext, type ReactNode, useContext, useId, useState } from "react";
import { parseDocument, stringify } from "yaml";
import { describePath, type KeyPath } from "../../formats/yaml-document.js";
import { FileButton } from "../parts/file-button.js";
import { typedAt } from "../project/edit.js";
import { concerns, type Problem } from "../project/problem.js";
import { choicesOf, nameOf, partsOf, propertiesOf, type Shape } from "./shapes.js";

export interface Form {
  readonly values: unknown;
  readonly problem?: Problem;
  readonly onChange: (key: KeyPath, value: unknown) => void;
  /** If given, a key that names a file can be set by choosing one. */
  readonly onFile?: (key: KeyPath, file: File) => void;
}

export const FormContext = createContext<Form>(undefined!);

interface FieldProps {
  readonly shape: Shape;
  readonly path: KeyPath;
}

function textOf(value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string"
    ? value
    : stringify(value, { collectionStyle: "flow", lineWidth: 0, flowCollectionPadding: false }).trim();
}

/** Text that is no YAML stays text, for the schema to refuse in its own words. */
function valueOf(text: string, shape: Shape): unknown {
  if (text.trim() === "") return undefined;
  const document = parseDocument(shape.type === "array" && !text.trim().startsWith("[") ? `[${text}]` : text);
  return shape.type === "string" || document.errors.length > 0 || text.includes("*") ? text.trim() : document.toJS();
}

type InputProps = { readonly text: string; readonly onCommit: (text: string) => void } & React.ComponentProps<"input">;

/** It tells of its text on Enter or on leaving, and Escape takes the typing back. */
function TextInput({ text, onCommit, ...rest }: InputProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const commit = (): void => {
    if (draft !== undefined && draft !== text) onCommit(draft);
    setDraft(undefined);
  };
  return (
    <input
      {...rest}
      value={draft ?? text}
      spellCheck={false}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setDraft(undefined))}
    />
  );
}

function Field({ shape, path }: FieldProps): ReactNode {
  const { values, problem, onChange, onFile } = useContext(FormContext);
  const id = useId();
  const key = String(path.at(-1));
  const { label, unit } = nameOf(key);
  const value = typedAt(values, path);
  const error = problem && concerns(problem, describePath(path)) ? problem.detail : undefined;
  const aria = { "aria-invalid": error !== undefined, "aria-describedby": `${id}-note` };
  const [choices, parts] = [choicesOf(shape), partsOf(shape)];
  const isRow = parts && Array.isArray(value);
  const isFile = onFile && (key === "file" || key === "cells");
  const isWide = isRow || isFile || shape.type === "array" || typeof value === "object";
  const wording = (choice: unknown): string => (typeof choice === "boolean" ? (choice ? "on" : "off") : textOf(choice));

  const control = choices ? (
    <select
      id={id}
      {...aria}
      className={value === undefined ? "unset" : ""}
      value={choices.indexOf(value)}
      onChange={(event) => onChange(path, choices[Number(event.target.value)])}
    >
      <option value={-1}>
        {value !== undefined && !choices.includes(value)
          ? textOf(value)
          : shape.default === undefined
            ? "automatic"
            : `${wording(shape.default)} (default)`}
      </option>
      {choices.map((choice, i) => (
        <option key={i} value={i}>
          {wording(choice)}
        </option>
      ))}
    </select>
  ) : isRow ? (
    parts.map((part, i) => (
      <TextInput
        key={part}
        {...aria}
        id={i === 0 ? id : undefined}
        aria-label={`${label} ${part}`}
        title={part}
        text={textOf(value[i])}
        onCommit={(text) => text.trim() !== "" && onChange([...path, i], valueOf(text, {}))}
      />
    ))
  ) : (
    <TextInput
      id={id}
      {...aria}
      text={textOf(value)}
      placeholder={textOf(shape.default) || parts?.join(", ") || "–"}
      onCommit={(text) => onChange(path, valueOf(text, parts && !text.includes(":") ? { type: "array" } : shape))}
    />
  );
  return (
    <div className={isWide ? "field wide" : "field"}>
      <label htmlFor={id}>
        {label}
        {isRow && <small> {parts.join(", ")}</small>}
      </label>
      <div className="control">
        {control}
        {unit && <span className="unit">{unit}</span>}
        {isFile && (
          <FileButton label={`Choose ${describePath(path)}`} onFiles={([file]) => onFile(path, file)}>
            Choose…
          </FileButton>
        )}
      </div>
      <p id={`${id}-note`} className={error ? "error" : "help"} role={error ? "alert" : undefined}>
        {error ?? shape.description}
      </p>
    </div>
  );
}

/** The keys of an object: all of them, or `only` some. */
export function Fields({ shape, path, only }: FieldProps & { readonly only?: readonly string[] }): ReactNode {
  const properties = propertiesOf(shape);
  return (only ?? Object.keys(properties)).map((key) => {
    const Part = properties[key].properties ? Section : Field;
    return <Part key={key} shape={properties[key]} path={[...path, key]} />;
  });
}

/** Closed until it is asked for, or holds the error. */
function Section({ shape, path }: FieldProps): ReactNode {
  const { problem } = useContext(FormContext);
  const [isOpen, setOpen] = useState(false);
  const hasError = problem !== undefined && concerns(problem, describePath(path));
  return (
    <details open={isOpen || hasError} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{nameOf(String(path.at(-1))).label}</summary>
      {(isOpen || hasError) && <Fields shape={shape} path={path} />}
    </details>
  );
}
