// The keys of a scenario that name files.
import { type KeyPath, valueAt } from "../formats/yaml-document.js";
import type { Scenario } from "./schema.js";

export function namedFiles(settings: Partial<Scenario>): { key: KeyPath; path: string }[] {
  const keys = [
    ["scene", "file"],
    ["users", "file"],
    ["build", "cells"],
    ["world", "scene", "file"],
    ...(settings.skins ?? []).map((_, skin) => ["skins", skin, "profile", "file"]),
  ];
  return keys.flatMap((key) => {
    const path = valueAt(settings, key);
    return typeof path === "string" ? [{ key, path }] : [];
  });
}

export function withFilesMoved<Settings extends Partial<Scenario>>(
  settings: Settings,
  moved: (path: string) => string,
): Settings {
  const copy = structuredClone(settings);
  for (const { key, path } of namedFiles(settings))
    Object.assign(valueAt(copy, key.slice(0, -1))!, { [key.at(-1)!]: moved(path) });
  return copy;
}
