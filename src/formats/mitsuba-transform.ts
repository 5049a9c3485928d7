import type { XmlElement } from "@rgrove/parse-xml";
import { cos, sin } from "../numeric/elementary.js";
import { addScaled, cross, dot, norm, normalise, scale, subtract, type Vec3, vec3At } from "../numeric/vec3.js";
import { type Affine, chain, IDENTITY } from "./affine.js";
import type { MitsubaDocument } from "./mitsuba-document.js";
import { childElements } from "./xml.js";

const [X, Y, Z, ORIGIN] = IDENTITY;

/** A shape's `to_world`. Its steps act in the order in which they are written. */
export function readToWorld(document: MitsubaDocument, shape: XmlElement): Affine {
  const transform = document.parameter(shape, "to_world");
  const stray = childElements(shape, "transform").find((other) => other !== transform);
  if (stray) document.refuse(stray, 'a shape has one transform. Write it as <transform name="to_world">.');
  if (!transform) return IDENTITY;
  if (transform.name !== "transform")
    document.refuse(transform, `to_world is given as <${transform.name}>. Use <transform>.`);
  return childElements(transform).reduce((sofar, step) => chain(sofar, readStep(document, step)), IDENTITY);
}

function readStep(document: MitsubaDocument, step: XmlElement): Affine {
  switch (step.name.toLowerCase()) {
    case "translate":
      return [X, Y, Z, readVector(document, step, 0)];
    case "scale": {
      const [x, y, z] = readVector(document, step, 1);
      return [scale(X, x), scale(Y, y), scale(Z, z), ORIGIN];
    }
    case "rotate":
      return readRotation(document, step);
    case "matrix":
      return readMatrix(document, step);
    case "lookat":
      return readLookAt(document, step);
    default:
      return document.refuse(step, `<${step.name}> is no transform. Use translate, rotate, scale, matrix or lookat.`);
  }
}

/** From `value`, with one number or three, or from any of `x`, `y` and `z`. */
function readVector(document: MitsubaDocument, step: XmlElement, fallback: number): Vec3 {
  if ("value" in step.attributes) {
    const [x, y = x, z = x] = document.numbers(step, "value", [1, 3]);
    return [x, y, z];
  }
  const along = (axis: string): number => (axis in step.attributes ? document.numbers(step, axis, [1])[0] : fallback);
  return [along("x"), along("y"), along("z")];
}

function readRotation(document: MitsubaDocument, step: XmlElement): Affine {
  const direction = readVector(document, step, 0);
  if (norm(direction) === 0) document.refuse(step, '<rotate> has no axis. Give one, such as z="1".');
  const axis = normalise(direction);
  if (Math.abs(norm(direction) - 1) > 0.01) {
    const fix = `Give the unit vector value="${axis.map((value) => value.toFixed(6)).join(" ")}".`;
    document.refuse(
      step,
      `the axis of <rotate> is ${direction.join(" ")}, by which Mitsuba would also stretch the shape. ${fix}`,
    );
  }
  const angleRad = (document.numbers(step, "angle", [1])[0] * Math.PI) / 180;
  const [cosine, sine] = [cos(angleRad), sin(angleRad)];
  const turned = (unit: Vec3): Vec3 =>
    addScaled(addScaled(scale(unit, cosine), sine, cross(axis, unit)), (1 - cosine) * dot(axis, unit), axis);
  return [turned(X), turned(Y), turned(Z), ORIGIN];
}

function readMatrix(document: MitsubaDocument, step: XmlElement): Affine {
  const rows = document.numbers(step, "value", [9, 16]);
  const size = Math.sqrt(rows.length);
  if (size === 4 && rows.slice(12).some((value, i) => Math.abs(value - (i === 3 ? 1 : 0)) > 1e-6)) {
    document.refuse(step, `the matrix ends in ${rows.slice(12).join(" ")}. Write it row by row, ending in 0 0 0 1.`);
  }
  const column = (i: number): Vec3 => [rows[i], rows[size + i], rows[2 * size + i]];
  return [column(0), column(1), column(2), size === 4 ? column(3) : ORIGIN];
}

function readLookAt(document: MitsubaDocument, step: XmlElement): Affine {
  const [origin, target, up] = ["origin", "target", "up"].map((key) => vec3At(document.numbers(step, key, [3]), 0));
  const forward = normalise(subtract(target, origin));
  const left = normalise(cross(up, forward));
  if (!left.every(Number.isFinite)) {
    document.refuse(
      step,
      "<lookat> has no direction. Give a target apart from the origin, and an up across that line.",
    );
  }
  return [left, cross(forward, left), forward, origin];
}
