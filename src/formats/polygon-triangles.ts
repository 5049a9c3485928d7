import earcut from "earcut";
import { add, cross, dot, subtract, type Vec3, vec3At } from "../numeric/vec3.js";

/** Appends a polygon's triangles, which face the way it does. It need not be convex. */
export function addPolygon(triangles: number[], corners: readonly number[], vertices: ArrayLike<number>): void {
  if (corners.length === 3) {
    triangles.push(corners[0], corners[1], corners[2]);
    return;
  }
  const points = corners.map((corner) => subtract(vec3At(vertices, corner), vec3At(vertices, corners[0])));
  const normal = points.map((point, i) => cross(point, points[(i + 1) % points.length])).reduce(add);
  // Seen along the axis nearest its normal, the polygon keeps its shape but for a stretch.
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const found = earcut(points.flatMap((point: Vec3) => [point[(axis + 1) % 3], point[(axis + 2) % 3]]));
  for (let first = 0; first < found.length; first += 3) {
    const [a, b, c] = found.slice(first, first + 3);
    const agrees = dot(cross(subtract(points[b], points[a]), subtract(points[c], points[a])), normal) >= 0;
    triangles.push(corners[a], corners[agrees ? b : c], corners[agrees ? c : b]);
  }
}
