import { add, along, cross, scale, UNIT, vec } from "./vector.js";

/** Where a rotation, in any form that the library accepts, takes x, y and z. */
export function axesOfRotation(rotation) {
  if (typeof rotation === "number") {
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    return [vec(cos, sin), vec(-sin, cos), UNIT.z];
  }
  if (rotation.elements) return [0, 3, 6].map((at) => vec(...Array.from(rotation.elements).slice(at, at + 3)));
  const size = Math.hypot(rotation.x, rotation.y, rotation.z, rotation.w);
  const axis = scale(rotation, 1 / size);
  return Object.values(UNIT).map((v) => {
    const twice = scale(cross(axis, v), 2);
    return add(along(v, twice, rotation.w / size), cross(axis, twice));
  });
}

export const combination = ([u, v, w], { x, y, z }) => along(along(scale(u, x), v, y), w, z);

/** In any of its forms. A `snapped` one is by eighths of a turn about one of the world's axes. */
export function randomRotation(random, dimensions, snapped) {
  const angle = snapped ? (random.int(-8, 8) * Math.PI) / 4 : random.float(-7, 7);
  if (dimensions === 2 && random.chance(0.7)) return angle;
  const axis = dimensions === 2 ? UNIT.z : snapped ? random.pick(Object.values(UNIT)) : random.direction(3);
  const quaternion = { ...scale(axis, Math.sin(angle / 2)), w: Math.cos(angle / 2) };
  if (random.chance(0.7)) return quaternion;
  return { elements: axesOfRotation(quaternion).flatMap(({ x, y, z }) => [x, y, z]) };
}
