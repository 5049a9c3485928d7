import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { FIGURE_STYLE } from "./figure.js";

export function renderSvg(spec: TopLevelSpec): Promise<string> {
  return new View(parse(compile(spec, { config: FIGURE_STYLE }).spec), { renderer: "none" }).toSVG();
}
