// Renumbers a graph breadth first, so that neighbours lie near each other in memory.
import { f32At, i32At, setF32, setI32 } from "./access";

/** `places` [points] gets each point's new number, and `order` its inverse. Rows keep their length and their order. */
export function renumberGraph(
  order: usize,
  places: usize,
  outOffsets: usize,
  outTargets: usize,
  outWeights: usize,
  offsets: usize,
  targets: usize,
  weights: usize,
  points: i32,
): void {
  memory.fill(places, 0xff, points * 4);
  let size = 0;
  for (let place = 0, found = 0, seed = 0; place < points; place++) {
    if (place == found) {
      while (i32At(places, seed) >= 0) seed++;
      setI32(places, seed, found);
      setI32(order, found++, seed);
    }
    const point = i32At(order, place);
    setI32(outOffsets, place, size);
    for (let edge = i32At(offsets, point); edge < i32At(offsets, point + 1); edge++) {
      const target = i32At(targets, edge);
      if (i32At(places, target) < 0) {
        setI32(places, target, found);
        setI32(order, found++, target);
      }
      setI32(outTargets, size, i32At(places, target));
      setF32(outWeights, size++, f32At(weights, edge));
    }
  }
  setI32(outOffsets, points, size);
}
