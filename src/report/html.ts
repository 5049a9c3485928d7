/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | undefined | readonly Part[];

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (typeof part === "string") return part.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return part?.map(markupOf).join("") ?? "";
}

/** A template in which every inserted string stays text. */
export function markup(strings: TemplateStringsArray, ...parts: readonly Part[]): Html {
  return new Html(strings.reduce((done, text, i) => done + markupOf(parts[i - 1]) + text));
}
