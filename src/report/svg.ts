import { parse, resetSVGDefIds, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { FIGURE_STYLE } from "./figure.js";

export function renderSvg(spec: TopLevelSpec): Promise<string> {
  // Otherwise the ids of clips and gradients would depend on what this thread drew before.
  resetSVGDefIds();
  return new View(parse(compile(spec, { config: FIGURE_STYLE }).spec), { renderer: "none" }).toSVG();
}
