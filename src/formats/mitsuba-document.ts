import type { XmlElement } from "@rgrove/parse-xml";
import { bisectRight } from "d3-array";
import { parseDecimal } from "./decimal.js";
import { InputError, type Place, quote, type TextFile } from "./input-error.js";
import { childElements } from "./xml.js";

const MOST_DEFAULT_LENGTH = 1000;

/** Reads the values of a Mitsuba scene, with each `$name` replaced by its `<default>`. */
export class MitsubaDocument {
  private readonly defaults = new Map<string, string>();
  /** A city has thousands of shapes, too many to count lines from the top for each. */
  private readonly lineStarts: number[];

  constructor(
    private readonly file: TextFile,
    readonly root: XmlElement,
  ) {
    this.lineStarts = [0, ...Array.from(file.text.matchAll(/\r\n?|\n/g), ({ index }) => index + 1)];
    for (const element of childElements(root, "default")) {
      const { name } = element.attributes;
      if (name && !this.defaults.has(name)) this.defaults.set(name, this.attribute(element, "value") ?? "");
    }
  }

  placeOf(element: XmlElement): Place {
    return { file: this.file.name, line: bisectRight(this.lineStarts, element.start) };
  }

  refuse(element: XmlElement, problem: string): never {
    throw new InputError(this.placeOf(element), problem);
  }

  attribute(element: XmlElement, key: string): string | undefined {
    const text: string | undefined = element.attributes[key];
    return text?.replaceAll(/\$(\w+)/g, (_, word: string) => {
      // A name has no end mark: "$size_x" is $size and "_x" unless size_x is defined too.
      for (let length = word.length; length > 0; length--) {
        const value = this.defaults.get(word.slice(0, length));
        if (value === undefined) continue;
        // Defaults that repeat each other would grow without bound.
        if (value.length > MOST_DEFAULT_LENGTH)
          this.refuse(element, `$${word} is over ${MOST_DEFAULT_LENGTH} characters long. Shorten it.`);
        return value + word.slice(length);
      }
      return this.refuse(element, `$${word} has no value. Add <default name="${word}" value="…"/> to the scene.`);
    });
  }

  /** An attribute's numbers, of which there must be one of these counts. */
  numbers(element: XmlElement, key: string, counts: readonly number[]): number[] {
    const text = this.attribute(element, key);
    const numbers = text?.match(/[^\s,]+/g)?.map(parseDecimal) ?? [];
    if (counts.includes(numbers.length) && numbers.every(Number.isFinite)) return numbers;
    const expected = counts.join() === "1" ? "a number" : `${counts.join(" or ")} numbers`;
    return this.refuse(element, `the ${key} of <${element.name}> is ${quote(text)}. Give ${expected}.`);
  }

  /** The child that sets a parameter. Mitsuba 0.6 wrote to_world as toWorld. */
  parameter(parent: XmlElement, name: string): XmlElement | undefined {
    const plain = (text = ""): string => text.replaceAll("_", "").toLowerCase();
    return childElements(parent).find(({ attributes }) => plain(attributes.name) === plain(name));
  }

  text(parent: XmlElement, name: string): string | undefined {
    const element = this.parameter(parent, name);
    return element && this.attribute(element, "value");
  }
}
