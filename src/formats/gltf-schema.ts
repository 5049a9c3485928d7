// The part of glTF 2.0 that geometry depends on. Parsing drops the rest, so images are never needed.
import type { JSONPath } from "jsonc-parser";
import { z } from "zod";

const index = z.int().min(0);
const numbers = (length: number): z.ZodOptional<z.ZodArray<z.ZodNumber>> =>
  z.array(z.number()).length(length).optional();
const listOf = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> => z.array(item).default(() => []);
const name = z.string().optional();
const span = z.object({ bufferView: index, byteOffset: index.default(0) });

const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENT_COUNTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

const accessorSchema = span.partial({ bufferView: true }).extend({
  componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
  type: z.enum(["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]),
  count: index,
  normalized: z.boolean().optional(),
  sparse: z
    .object({ count: index, indices: span.extend({ componentType: z.literal([5121, 5123, 5125]) }), values: span })
    .optional(),
});

const primitiveSchema = z.object({
  attributes: z.object({ POSITION: index.optional() }),
  indices: index.optional(),
  material: index.optional(),
  mode: z.literal([0, 1, 2, 3, 4, 5, 6]).default(4),
});

export const gltfSchema = z.object({
  asset: z.object({ version: z.literal("2.0") }),
  extensionsUsed: listOf(z.string()),
  extensionsRequired: listOf(z.string()),
  buffers: listOf(z.object({ uri: z.string().optional(), byteLength: index })),
  bufferViews: listOf(
    z.object({ buffer: index, byteOffset: index.default(0), byteLength: index, byteStride: z.int().min(4).optional() }),
  ),
  accessors: listOf(accessorSchema),
  materials: listOf(z.object({ name })),
  meshes: listOf(z.object({ name, primitives: z.array(primitiveSchema) })),
  nodes: listOf(
    z.object({
      name,
      mesh: index.optional(),
      children: listOf(index),
      matrix: numbers(16),
      translation: numbers(3),
      rotation: numbers(4),
      scale: numbers(3),
    }),
  ),
  scenes: listOf(z.object({ nodes: listOf(index) })),
  scene: index.optional(),
});

export type Gltf = z.infer<typeof gltfSchema>;

export type GltfRefusal = (path: JSONPath, problem: string) => never;

export function unpackedBytesOf({ count, componentType, type }: Gltf["accessors"][number]): number {
  return count * COMPONENT_BYTES[componentType] * COMPONENT_COUNTS[type];
}

/** glTF-Transform trusts every index and length: it would read past a buffer, or drop a mesh, without a word. */
export function checkReferences(gltf: Gltf, refuse: GltfRefusal): void {
  const check = (path: JSONPath, value: number | undefined, list: Exclude<keyof Gltf, "asset" | "scene">): void => {
    const { length } = gltf[list];
    if (value !== undefined && value >= length)
      refuse(path, `refers to number ${value} of the ${list}, but there are ${length}.`);
  };
  gltf.bufferViews.forEach(({ buffer, byteOffset, byteLength }, i) => {
    check(["bufferViews", i], buffer, "buffers");
    if (byteOffset + byteLength > gltf.buffers[buffer].byteLength)
      refuse(["bufferViews", i], "ends beyond its buffer.");
  });

  const totalBytes = gltf.buffers.reduce((sum, { byteLength }) => sum + byteLength, 0);
  gltf.accessors.forEach((accessor, i) => {
    const checkSpan = ({ bufferView, byteOffset, count, componentType, type }: typeof accessor): void => {
      check(["accessors", i], bufferView, "bufferViews");
      const itemBytes = COMPONENT_BYTES[componentType] * COMPONENT_COUNTS[type];
      // Without a view, an accessor is zeros. No real one outnumbers the bytes of the whole scene.
      const view =
        bufferView === undefined ? { byteStride: 1, byteLength: totalBytes + itemBytes } : gltf.bufferViews[bufferView];
      if (byteOffset + (count - 1) * (view.byteStride ?? itemBytes) + itemBytes > view.byteLength) {
        refuse(["accessors", i], `declares ${count} items, more than its data holds.`);
      }
    };
    checkSpan(accessor);
    if (!accessor.sparse) return;
    const { count, indices, values } = accessor.sparse;
    checkSpan({ ...indices, count, type: "SCALAR" });
    checkSpan({ ...accessor, ...values, count });
  });

  gltf.meshes.forEach(({ primitives }, i) => {
    for (const { attributes, indices, material } of primitives) {
      for (const accessor of [attributes.POSITION, indices]) check(["meshes", i], accessor, "accessors");
      check(["meshes", i], material, "materials");
    }
  });
  gltf.nodes.forEach(({ mesh, children }, i) => {
    check(["nodes", i], mesh, "meshes");
    for (const child of children) check(["nodes", i], child, "nodes");
  });
  gltf.scenes.forEach(({ nodes }, i) => nodes.forEach((node) => check(["scenes", i], node, "nodes")));
  check(["scene"], gltf.scene, "scenes");
}
