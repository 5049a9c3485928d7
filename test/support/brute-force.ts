// The slow twin of the tracer: every sequence of faces, every leg against every piece. It shares no geometry code.
const minus = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const step = (from, share, along) => from.map((value, i) => value + share * along[i]);
const length = (a) => Math.sqrt(dot(a, a));

function normalOf([a, b, c]) {
  const normal = cross(minus(b, a), minus(c, a));
  return normal.map((value) => value / length(normal));
}

/** Where the open segment passes through a convex piece, if it does. */
function crossing(piece, from, to) {
  const normal = normalOf(piece);
  const share = dot(minus(piece[0], from), normal) / dot(minus(to, from), normal);
  if (!(share > 1e-9 && share < 1 - 1e-9)) return undefined;
  const point = step(from, share, minus(to, from));
  const inside = piece.every(
    (corner, i) => dot(cross(minus(piece[(i + 1) % piece.length], corner), minus(point, corner)), normal) >= 0,
  );
  return inside ? point : undefined;
}

function mirror(face, point) {
  const normal = normalOf(face.pieces[0]);
  return step(point, -2 * dot(minus(point, face.pieces[0][0]), normal), normal);
}

function isClear(faces, route) {
  return route
    .slice(1)
    .every((to, i) => !faces.some(({ pieces }) => pieces.some((piece) => crossing(piece, route[i], to))));
}

/** The route from source to target off the faces in turn, blocked or not; undefined if it misses one. */
function reflectedRoute(source, sequence, target) {
  if (sequence.length === 0) return [source, target];
  const image = sequence.reduce((point, face) => mirror(face, point), source);
  const hit = sequence
    .at(-1)
    .pieces.map((piece) => crossing(piece, target, image))
    .find(Boolean);
  const before = hit && reflectedRoute(source, sequence.slice(0, -1), hit);
  return before && [...before, target];
}

function sequencesOf(faces, maxDepth) {
  if (maxDepth === 0) return [[]];
  const shorter = sequencesOf(faces, maxDepth - 1);
  return [[], ...faces.flatMap((face) => shorter.filter((rest) => rest[0] !== face).map((rest) => [face, ...rest]))];
}

const routeLength = (route) => route.slice(1).reduce((sum, to, i) => sum + length(minus(to, route[i])), 0);

export function specularLengths(faces, source, target, maxDepth) {
  return sequencesOf(faces, maxDepth)
    .map((sequence) => reflectedRoute(source, sequence, target))
    .filter((route) => route && isClear(faces, route))
    .map(routeLength)
    .sort((a, b) => a - b);
}

/** The same with one diffraction, at any of the edges [from, to]. */
export function diffractedLengths(faces, edges, source, target, maxDepth) {
  const lengths: number[] = [];
  const imageOf = (point, sequence) => sequence.reduce((own, face) => mirror(face, own), point);
  for (const before of sequencesOf(faces, maxDepth - 1)) {
    for (const after of sequencesOf(faces, maxDepth - 1 - before.length)) {
      const ends = [imageOf(source, before), imageOf(target, after)];
      for (const [from, to] of edges) {
        const span = minus(to, from);
        const [near, far] = ends.map((end) => ({
          along: dot(minus(end, from), span) / dot(span, span),
          across: length(cross(minus(end, from), span)),
        }));
        const share = (near.along * far.across + far.along * near.across) / (near.across + far.across);
        if (!(share > 0 && share < 1)) continue;
        const routes = [
          reflectedRoute(source, before, step(from, share, span)),
          reflectedRoute(target, after, step(from, share, span)),
        ];
        if (routes.every((route) => route && isClear(faces, route)))
          lengths.push(routeLength(routes[0]) + routeLength(routes[1]));
      }
    }
  }
  return lengths.sort((a, b) => a - b);
}
