const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export function indicesUpTo(count: number): Int32Array {
  return new Int32Array(count).map((_, index) => index);
}

/** Running totals, starting at 0: item i owns offsets[i] up to, but excluding, offsets[i + 1]. */
export function offsetsOf(counts: ArrayLike<number>): Uint32Array {
  const offsets = new Uint32Array(counts.length + 1);
  for (let i = 0; i < counts.length; i++) offsets[i + 1] = offsets[i] + counts[i];
  return offsets;
}

/** Zeroed memory that workers can read without a copy, where the platform shares memory. */
export function sharableBuffer(bytes: number): ArrayBufferLike {
  return typeof SharedArrayBuffer === "undefined" ? new ArrayBuffer(bytes) : new SharedArrayBuffer(bytes);
}

/** The listed rows of a row-major table, cut or padded with zeros to `outWidth` columns. */
export function pickRows(
  table: ArrayLike<number>,
  width: number,
  rows: ArrayLike<number>,
  outWidth: number = width,
): Float64Array {
  const picked = new Float64Array(rows.length * outWidth);
  for (let i = 0; i < rows.length; i++) {
    for (let column = 0; column < Math.min(width, outWidth); column++) {
      picked[i * outWidth + column] = table[rows[i] * width + column];
    }
  }
  return picked;
}

/** The mean of each column of a row-major table. */
export function columnMeans(table: Float64Array, width: number): Float64Array {
  const means = new Float64Array(width);
  table.forEach((value, index) => (means[index % width] += (value * width) / table.length));
  return means;
}

/** Writes `values` [rows, width] into the listed rows of a table, and gives that table. */
export function putRows(table: Float64Array, rows: Int32Array, values: Float64Array): Float64Array {
  const width = values.length / rows.length;
  rows.forEach((row, i) => table.set(values.subarray(i * width, (i + 1) * width), row * width));
  return table;
}

/** Of the widest type among the parts. */
export function concatenated<Values extends Int32Array | Float32Array | Float64Array>(
  parts: readonly Values[],
): Values {
  if (parts.length === 1) return parts[0];
  const offsets = offsetsOf(parts.map(({ length }) => length));
  const widest = parts.find((part) => part instanceof Float64Array) ?? parts[0];
  const whole = new (widest.constructor as new (length: number) => Values)(offsets[parts.length]);
  parts.forEach((part, i) => whole.set(part, offsets[i]));
  return whole;
}

/** Up to `most` of the values, one from each equal stretch. The place within it never repeats, so no stride meets a grid's. */
export function spreadOut(values: Int32Array, most: number): Int32Array {
  if (values.length <= most) return values;
  const startOf = (stretch: number): number => Math.floor((stretch * values.length) / most);
  return indicesUpTo(most).map(
    (i) => values[startOf(i) + Math.floor(((i * GOLDEN_RATIO) % 1) * (startOf(i + 1) - startOf(i)))],
  );
}

export function sumOfSquares(values: Float32Array | Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}
