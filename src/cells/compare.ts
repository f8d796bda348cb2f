// biome-ignore-all lint/complexity/useMathMinMax: those must look out for NaN and -0, which costs in hot loops.

export function smaller(a: number, b: number): number {
  return a < b ? a : b;
}

export function larger(a: number, b: number): number {
  return a > b ? a : b;
}

export function clamp(value: number, min: number, max: number): number {
  return value < min ? min : value > max ? max : value;
}
