// Scene files in memory, whole and damaged.
import fc from "fast-check";
import { InputError } from "../../src/formats/input-error.js";
import { readSceneFile } from "../../src/formats/scene-file.js";

export const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);

export function readScene(name, content, beside = {}, up?) {
  const open = async (path) => {
    if (!Object.hasOwn(beside, path)) throw new Error("no such file");
    return { name: path, bytes: bytesOf(beside[path]) };
  };
  return readSceneFile({ name, bytes: bytesOf(content) }, open, up);
}

/** Passes damaged copies of a file to `use`, which may refuse them but throw nothing else. */
export function damage(content, use) {
  const whole = [...bytesOf(content)];
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...bytesOf('0123456789-.e" \n')));
  const edit = fc.tuple(
    fc.nat(whole.length),
    fc.constantFrom(0, 1, 1, 1, 5, Infinity),
    fc.array(byte, { maxLength: 2 }),
  );
  const property = fc.asyncProperty(fc.array(fc.noBias(edit), { minLength: 1, maxLength: 2 }), async (edits) => {
    const bytes = [...whole];
    for (const [start, removed, added] of edits) bytes.splice(start, removed, ...added);
    await use(Uint8Array.from(bytes)).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  });
  return fc.assert(property, { seed: 1, numRuns: 400 });
}
