import type { Vec3 } from "../numeric/vec3.js";

/** Binary PLY. Equal corners become one vertex, which is how a reader finds the edges between faces. */
export function writePly(triangles: readonly (readonly Vec3[])[]): Uint8Array {
  const vertices = [...new Map(triangles.flat().map((corner) => [corner.join(), corner])).values()];
  const numbers = new Map(vertices.map((corner, index) => [corner.join(), index]));
  const header = new TextEncoder().encode(`ply
format binary_little_endian 1.0
element vertex ${vertices.length}
property float x
property float y
property float z
element face ${triangles.length}
property list uchar int vertex_indices
end_header
`);
  const bytes = new Uint8Array(header.length + 12 * vertices.length + 13 * triangles.length);
  bytes.set(header);
  const body = new DataView(bytes.buffer, header.length);
  vertices.flat().forEach((value, i) => body.setFloat32(4 * i, value, true));
  triangles.forEach((corners, triangle) => {
    const start = 12 * vertices.length + 13 * triangle;
    body.setUint8(start, 3);
    corners.forEach((corner, i) => body.setInt32(start + 1 + 4 * i, numbers.get(corner.join())!, true));
  });
  return bytes;
}
