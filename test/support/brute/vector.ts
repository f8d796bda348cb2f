export const vec = (x, y, z = 0) => ({ x, y, z });

export const ZERO = Object.freeze(vec(0, 0, 0));
export const UNIT = { x: vec(1, 0, 0), y: vec(0, 1, 0), z: vec(0, 0, 1) };

export const axesOf = (dimensions) => (dimensions === 2 ? ["x", "y"] : ["x", "y", "z"]);

/** A vector from one value per axis; `z` is 0 in 2D. */
export const perAxis = (dimensions, value) => vec(value("x"), value("y"), dimensions === 3 ? value("z") : 0);

export const add = (a, b) => vec(a.x + b.x, a.y + b.y, a.z + b.z);
export const subtract = (a, b) => vec(a.x - b.x, a.y - b.y, a.z - b.z);
export const scale = (a, factor) => vec(a.x * factor, a.y * factor, a.z * factor);
export const along = (a, direction, distance) => add(a, scale(direction, distance));
export const midpoint = (a, b) => scale(add(a, b), 0.5);
export const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a, b) => vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
export const length = (a) => Math.sqrt(dot(a, a));
export const distance = (a, b) => length(subtract(a, b));
export const equal = (a, b) => a.x === b.x && a.y === b.y && a.z === b.z;
export const largest = (a) => Math.max(Math.abs(a.x), Math.abs(a.y), Math.abs(a.z));

/** The zero vector stays zero. */
export function normalize(a) {
  const size = length(a);
  return size === 0 ? ZERO : vec(a.x / size, a.y / size, a.z / size);
}

/** Two unit vectors at right angles to each other and to the unit vector `a`. */
export function basisAround(a) {
  const u = normalize(cross(a, Math.abs(a.z) < 0.9 ? UNIT.z : UNIT.x));
  return [u, cross(a, u)];
}

/** Unit vectors at right angles to `a`: both of them in 2D, and `count` around a circle in 3D. */
export function sideways(a, dimensions, count) {
  const [u, v] = basisAround(a);
  if (dimensions === 2) return [u, scale(u, -1)];
  return Array.from({ length: count }, (_, i) => {
    // The odd phase keeps every direction off the planes of a lattice.
    const angle = (2 * Math.PI * (i + 0.37)) / count;
    return along(scale(u, Math.cos(angle)), v, Math.sin(angle));
  });
}
