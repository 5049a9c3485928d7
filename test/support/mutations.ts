// Seeded damage to a file: to its bytes, its binary lengths, its numbers, its words and its lines.
const latin1 = (bytes) => Buffer.from(bytes).toString("latin1");

// prettier-ignore
const NUMBERS = ["0", "-1", "1", "2", "7", "0.5", "1e-9", "1e-320", "255", "65536", "1e7", "2147483648", "4294967296",
  "9007199254740993", "1e30", "1e308", "-1e308", "1e999", "NaN", "1,5", ""];
// prettier-ignore
const WORDS = ["null", "true", "[]", "{}", "[[]]", '""', '"a"', "__proto__", "constructor", "toString", "*a", "&a ", "<<",
  "!", "\xef\xbb\xbf", ...Array.from("\"'[]{}<>,;:#$&\\/-.\t\r\n \0")];
const LENGTHS = [0, 1, 2, 8, 255, 256, 0xffff, 0x10000, 0xffffff, 0x7fffffff, 0x80000000, 0xfffffff8, 0xffffffff];

/** Gives a function that makes one to three changes to a file, other ones at each call. */
export function mutator(seed: number) {
  let state = seed;
  const below = (count) => (state = (state * 48271) % 2147483647) % Math.max(1, count);
  const pick = (items) => items[below(items.length)];
  // Headers and directories lie at the ends.
  const placeIn = ({ length }) =>
    pick([below(Math.min(length, 300)), length - below(Math.min(length, 300)), below(length), below(length)]);
  const put = (text, at, removed, added) => text.slice(0, at) + added + text.slice(at + removed);
  const replacing = (pattern, make) => (text) => {
    const matches = [...text.matchAll(pattern)];
    const match = pick(matches);
    return match ? put(text, match.index, match[0].length, make(match[0], pick(matches)[0])) : text;
  };
  const inPlace = [
    (text) => put(text, placeIn(text), 1, String.fromCharCode(below(256))),
    (text, at = placeIn(text)) => put(text, at, 1, String.fromCharCode(text.charCodeAt(at) ^ (1 << below(8)))),
    (text) => put(text, placeIn(text) & pick([~0, ~3]), 4, latin1(Uint32Array.of(pick(LENGTHS)).buffer)),
  ];
  const resizing = [
    (text) => (below(3) === 0 ? text.slice(0, placeIn(text)) : put(text, placeIn(text), 1 + below(8), "")),
    (text) => put(text, placeIn(text), below(2), pick(WORDS)),
    (text, at = placeIn(text)) => put(text, placeIn(text), 0, text.slice(at, at + below(60))),
    replacing(/-?\d[\d.]*/g, () => pick(NUMBERS)),
    replacing(/-?\d[\d.]*/g, (_, other) => pick([other, pick(NUMBERS), pick(WORDS)])),
    replacing(/[a-z_]\w*/gi, (_, other) => pick([other, pick(WORDS)])),
    replacing(/"[^"\n]*"|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g, (_, other) => pick([other, pick(WORDS), pick(NUMBERS)])),
    replacing(/.*\n/g, (own, other) => pick(["", other, own + own])),
  ];
  return (bytes: Uint8Array) => {
    let text = latin1(bytes);
    // Most of a binary file is lost on its reader once its offsets shift.
    const staysInPlace = text.includes("\0") ? 3 : 1;
    for (let changes = 1 + below(3); changes > 0; changes--)
      text = pick(below(4) < staysInPlace ? inPlace : resizing)(text);
    return new Uint8Array(Buffer.from(text, "latin1"));
  };
}
