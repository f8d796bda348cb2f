/** An input vector to reuse. It starts fractional, so that V8 gives it unboxed fields from the start. */
export const vector = () => ({ x: 0.5, y: 0.5, z: 0.5 });

export function loadVector(target, numbers, at) {
  target.x = numbers[at];
  target.y = numbers[at + 1];
  target.z = numbers[at + 2];
}

export function loadArray(target, numbers, at) {
  target[0] = numbers[at];
  target[1] = numbers[at + 1];
  target[2] = numbers[at + 2];
}

/** `count` records, each made by `make`, end to end in one array. */
export function records(count, make) {
  return Float64Array.from(Array.from({ length: count }, (_, i) => make(i)).flat());
}
