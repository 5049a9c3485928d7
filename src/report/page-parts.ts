// What every report.html is made of. A page is one file that needs no network and no script.
import { range } from "d3-array";
import type { DrawnFigure, FigureName } from "./figure.js";
import { Html, markup } from "./html.js";
import { PAGE_STYLE } from "./page-style.js";
import type { Table } from "./tables.js";

export function pageOf(headline: string, body: Html, credit?: string): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${headline}</title>
<style>${new Html(PAGE_STYLE)}</style>
</head>
<body>
<main>
<h1>${headline}</h1>
${body}
<footer>The folder figures/ holds every figure as SVG and PNG. Made with skinchart, after “Channel Charting in Smart Radio Environments” (arXiv:2508.07305).
${credit}</footer>
</main>
</body>
</html>
`.markup;
}

export function paragraphs(texts: readonly string[]): Html[] {
  return texts.map((text) => markup`<p>${text}</p>`);
}

export function tableHtml({ header, rows, textColumns }: Table): Html {
  const align = (column: number): string => (column < textColumns ? "text" : "number");
  const head = header.map((cell, column) => markup`<th class="${align(column)}">${cell}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td class="${align(column)}">${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="table"><table>${head.length > 0 ? markup`<tr>${head}</tr>` : ""}\n${body}</table></div>`;
}

export function figureHtml(figures: readonly DrawnFigure[], name: FigureName): Html | undefined {
  const figure = figures.find((own) => own.name === name);
  if (!figure) return undefined;
  const { title, caption, svg, png, dense } = figure;
  const source = dense ? `data:image/png;base64,${base64(png)}` : `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return markup`<figure><img src="${source}" width="${/width="([\d.]+)"/.exec(svg)![1]}" alt="${title}">
<figcaption><b>${title}.</b> ${caption}</figcaption></figure>`;
}

export function base64(bytes: Uint8Array): string {
  // In pieces, since a call takes only so many arguments.
  return btoa(
    range(0, bytes.length, 8192)
      .map((at) => Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192)))
      .join(""),
  );
}
