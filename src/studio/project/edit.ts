// Edits go into the scenario's own text, so its comments and its order stay.
import { type Document, isCollection, isMap, isScalar, isSeq, parseDocument, visit } from "yaml";
import { type KeyPath, plain } from "../../formats/yaml-document.js";
import type { Project } from "./project.js";

/** Undefined removes the key, which brings its default back. */
export type Change = readonly [key: KeyPath, value: unknown];

/** The path as the text spells it. On the way, it makes room where a parent is empty or a single value. */
function openPath(document: Document, path: KeyPath): unknown[] {
  const spelt: unknown[] = [];
  for (const key of path) {
    const parent = document.getIn(spelt, true);
    if (!isCollection(parent))
      document.setIn(spelt, document.createNode(typeof key === "number" ? [] : {}, { flow: spelt.length > 0 }));
    const pair = isMap(parent) ? parent.items.find((own) => plain(String(own.key)) === plain(String(key))) : undefined;
    spelt.push(pair ? String(pair.key) : key);
  }
  return spelt;
}

export function edited(project: Project, changes: readonly Change[]): Project {
  const document: Document = parseDocument(project.text.replaceAll(/\r\n?/g, "\n"), { merge: true });
  // Or an edit of an anchored value would change its aliases too.
  visit(document, { Alias: (_, alias) => document.createNode(alias.toJS(document), { flow: true }) });
  for (const [key, value] of changes) {
    const path = openPath(document, key);
    if (value === undefined) {
      document.deleteIn(path);
      // A section with nothing left in it would still switch its feature on.
      for (let parent = path.slice(0, -1); typeof parent.at(-1) === "string"; parent = parent.slice(0, -1)) {
        const node = document.getIn(parent, true);
        if (isMap(node) && node.items.length === 0) document.deleteIn(parent);
      }
    } else {
      const keepsComment = typeof value !== "object" && isScalar(document.getIn(path, true));
      document.setIn(path, keepsComment ? value : document.createNode(value, { flow: true }));
    }
  }
  // Each station and skin gets a line of its own.
  for (const { value } of isMap(document.contents) ? document.contents.items : [])
    if (isSeq(value) && value.items.length > 0) {
      value.flow = false;
      for (const item of value.items) if (isMap(item) && !item.range) item.flow = true;
    }
  return { ...project, text: document.toString({ lineWidth: 0, flowCollectionPadding: false }) };
}

/** The value as it is typed, whatever the case of its keys. */
export function typedAt(root: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>(
    (parent, key) =>
      typeof parent === "object" && parent !== null
        ? (Object.entries(parent).find(([name]) => plain(name) === plain(String(key)))?.[1] ?? undefined)
        : undefined,
    root,
  );
}
