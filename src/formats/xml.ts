import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { checkCount, checkNesting, countOf, FILE_LIMITS, SMALLER_AREA } from "./file-limits.js";
import { InputError, type TextFile } from "./input-error.js";

/** The root element. Each element's `start` is its offset in the text. */
export function parseXmlRoot(file: TextFile): XmlElement {
  const place = { file: file.name };
  const most = FILE_LIMITS.xmlElements;
  checkCount(place, countOf(/<[^/]/g, file, most), most, "XML elements", `${SMALLER_AREA} A map may be larger as PBF.`);
  const checkDepth = ({ children }: XmlElement, depth: number): void => {
    checkNesting(place, depth);
    for (const child of children) if (child instanceof XmlElement) checkDepth(child, depth + 1);
  };
  const root = parseRoot(file);
  checkDepth(root, 1);
  return root;
}

function parseRoot(file: TextFile): XmlElement {
  try {
    return parseXml(file.text, { includeOffsets: true }).root!;
  } catch (error) {
    if (error instanceof RangeError) checkNesting({ file: file.name }, Infinity);
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.split(" (line")[0];
    const rootName = /<([a-z][\w:-]*)/i.exec(file.text)?.[1];
    const cutOff = rootName !== undefined && !file.text.includes(`</${rootName}`);
    const fix = cutOff
      ? `It has no closing </${rootName}>, so it is cut off: export or download it again.`
      : "Mend it there.";
    throw new InputError({ file: file.name, line: error.line }, `the file is not well-formed XML (${cause}). ${fix}`);
  }
}

export function childElements(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children.filter(
    (child): child is XmlElement => child instanceof XmlElement && (name === undefined || child.name === name),
  );
}
