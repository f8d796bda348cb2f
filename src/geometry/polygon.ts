import { type Convex, RELATIVE_TOLERANCE } from "./convex.js";

/** 2^-21. Times the largest coordinate, it bounds the dent that a few roundings to Float32 leave in a straight side. */
const SINGLE_ROUNDING = 4.76837158203125e-7;
/** A dent of over this share of a polygon's size is meant, however far from the origin it lies. */
const DEEPEST_DENT = 1 / 256;

/** Reverses a clockwise polygon. False if it has no area, and so no winding. */
export function windCounterClockwise({ vertices, count }: Convex): boolean {
  let area = 0;
  for (let at = 3; at + 3 < 3 * count; at += 3) {
    area +=
      (vertices[at] - vertices[0]) * (vertices[at + 4] - vertices[1]) -
      (vertices[at + 1] - vertices[1]) * (vertices[at + 3] - vertices[0]);
  }
  for (let low = 0, high = 3 * (count - 1); area < 0 && low < high; low += 3, high -= 3) {
    const x = vertices[low];
    const y = vertices[low + 1];
    vertices[low] = vertices[high];
    vertices[low + 1] = vertices[high + 1];
    vertices[high] = x;
    vertices[high + 1] = y;
  }
  return area !== 0;
}

/** Every vertex against every edge: looking only at each turn would let a five-pointed star through. */
export function isConvex(polygon: Convex): boolean {
  const { vertices, count, minX, minY, maxX, maxY } = polygon;
  const rounding = RELATIVE_TOLERANCE * Math.max(-minX, -minY, maxX, maxY) * (maxX - minX + (maxY - minY));
  for (let from = 3 * (count - 1), to = 0; to < 3 * count; from = to, to += 3) {
    const edgeX = vertices[to] - vertices[from];
    const edgeY = vertices[to + 1] - vertices[from + 1];
    for (let at = 0; at < 3 * count; at += 3) {
      const left = edgeX * (vertices[at + 1] - vertices[from + 1]) - edgeY * (vertices[at] - vertices[from]);
      if (left < -rounding) return false;
    }
  }
  return true;
}

/** Drops each vertex that only rounding has put inside the line of its neighbours. */
export function dropDents(polygon: Convex): Convex {
  const { vertices, minX, minY, maxX, maxY } = polygon;
  const depth = Math.min(
    SINGLE_ROUNDING * Math.max(-minX, -minY, maxX, maxY),
    DEEPEST_DENT * Math.max(maxX - minX, maxY - minY),
  );
  for (let i = 0, kept = 0; kept < polygon.count && polygon.count > 3; i++, kept++) {
    const { count } = polygon;
    i %= count;
    const from = 3 * ((i + count - 1) % count);
    const to = 3 * ((i + 1) % count);
    const chordX = vertices[to] - vertices[from];
    const chordY = vertices[to + 1] - vertices[from + 1];
    const left = chordX * (vertices[3 * i + 1] - vertices[from + 1]) - chordY * (vertices[3 * i] - vertices[from]);
    if (left < 0 || left > depth * Math.sqrt(chordX * chordX + chordY * chordY)) continue;
    vertices.copyWithin(3 * i, 3 * i + 3, 3 * polygon.count--);
    kept = -1;
  }
  polygon.fitBounds();
  return polygon;
}
