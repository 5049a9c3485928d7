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

export function isClear(faces, route) {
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
