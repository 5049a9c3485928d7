// The WiSeCom lab's path lists: seven numbers a line, and a line "<ue>" between links.
import { type ByteSource, signatureAt } from "./byte-source.js";
import { parseDecimal } from "./decimal.js";
import { cellsOf, linesOf } from "./delimited.js";
import { InputError, quote, type TextFile } from "./input-error.js";
import { type PathList, pathListOf, type PathRow, WATT_DBM } from "./path-list.js";

const NEXT_LINK = "<ue>";

export function hasLinkMarks(source: ByteSource): boolean {
  return /^<ue>\s*$/m.test(signatureAt(source, 0, 2 ** 15));
}

export function readWisecomPaths(file: TextFile): PathList {
  const links: PathRow[][] = [[]];
  for (const [index, line] of linesOf(file).entries()) {
    if (line.trim() === NEXT_LINK) links.push([]);
    else if (line.trim() !== "") {
      const row = cellsOf(line, " ").map(parseDecimal);
      if (row.length !== 7 || !row.every(Number.isFinite)) {
        const problem = `${quote(line)} is no path of link ${links.length} (counted from 1); the file may be cut off.`;
        const fix =
          "A path has seven numbers: phase, delay, power, and azimuth and elevation of arrival and departure.";
        throw new InputError({ file: file.name, line: index + 1 }, `${problem} ${fix}`);
      }
      links.at(-1)!.push(row.with(2, row[2] - WATT_DBM) as unknown as PathRow);
    }
  }
  // A mark may also end the last link.
  if (links.length > 1 && links.at(-1)!.length === 0) links.pop();
  return pathListOf(
    links.map((rows) => rows.length),
    (link) => links[link],
  );
}
