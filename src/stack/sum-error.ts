/** What rounding left out of `sum`, which is `a + b` (Knuth's two-sum). */
export function sumError(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}
