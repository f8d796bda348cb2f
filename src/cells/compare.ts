// Cheaper than Math.min and Math.max, which must look out for NaN and -0, and small enough to be always inlined.

export function smaller(a: number, b: number): number {
  return a < b ? a : b;
}

export function larger(a: number, b: number): number {
  return a > b ? a : b;
}

export function clamp(value: number, min: number, max: number): number {
  return value < min ? min : value > max ? max : value;
}
