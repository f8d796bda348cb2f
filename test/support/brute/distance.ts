// The signed distance between convex shapes is the widest gap between their shadows on any line, and
// the best line always joins two of their features. So this tries every pair: slow, but hard to get wrong.

import { moved } from "./convex.js";
import * as vector from "./vector.js";

// Local names, because the test runner turns each use of an import into a property look-up.
const { cross, dot, normalize, scale, subtract, UNIT } = vector;

/** How far `a` lies beyond `b` along the unit vector `normal`; negative where their shadows overlap. */
export function gap(a, b, normal) {
  let low = Infinity;
  let high = -Infinity;
  for (const vertex of a.vertices) low = Math.min(low, dot(vertex, normal));
  for (const vertex of b.vertices) high = Math.max(high, dot(vertex, normal));
  return low - high - a.radius - b.radius;
}

/**
 * The distance between two shapes, or minus the shortest move that parts them.
 * Once it is known to exceed `enough`, any value above that is returned.
 */
export function signedDistance(a, b, enough = Infinity) {
  const acrossFaces = widestGap(a, b, faceLines(a, b), enough);
  // Hulls that meet part soonest across a face, provided that one of them has volume.
  const hullsMeet = acrossFaces + a.radius + b.radius <= 0 && (hasSolidHull(a) || hasSolidHull(b));
  if (acrossFaces > enough || hullsMeet) return acrossFaces;
  return Math.max(acrossFaces, widestGap(a, b, vertexLines(a, b), enough));
}

const hasSolidHull = (shape) => !shape.flat && shape.radius === 0;

/** The largest `gap` along any of `lines`, in either direction. The suite spends most of its time here. */
function widestGap(a, b, lines, enough) {
  let widest = -Infinity;
  for (const { x, y, z } of lines) {
    let lowA = Infinity;
    let highA = -Infinity;
    for (const vertex of a.vertices) {
      const shadow = vertex.x * x + vertex.y * y + vertex.z * z;
      if (shadow < lowA) lowA = shadow;
      if (shadow > highA) highA = shadow;
    }
    let lowB = Infinity;
    let highB = -Infinity;
    for (const vertex of b.vertices) {
      const shadow = vertex.x * x + vertex.y * y + vertex.z * z;
      if (shadow < lowB) lowB = shadow;
      if (shadow > highB) highB = shadow;
    }
    widest = Math.max(widest, Math.max(lowA - highB, lowB - highA) - a.radius - b.radius);
    if (widest > enough) break;
  }
  return widest;
}

/** Each direction from `b` to `a` that could be the normal of their contact, with the gap along it. */
export function gaps(a, b) {
  return [...faceLines(a, b), ...vertexLines(a, b)]
    .flatMap((line) => [line, scale(line, -1)])
    .map((normal) => ({ normal, gap: gap(a, b, normal) }));
}

/** How far `a` moves along the unit vector `direction` before it is within `margin` of `b`; else Infinity. */
export function firstContact(a, b, direction, margin) {
  // Distance is a convex function of time, so Newton's method closes in without ever overshooting.
  let travelled = 0;
  for (let step = 0; step < 200; step++) {
    const widest = gaps(moved(a, scale(direction, travelled)), b).reduce((p, q) => (q.gap > p.gap ? q : p));
    if (widest.gap <= margin) return travelled;
    const closing = -dot(widest.normal, direction);
    if (closing <= 0) break;
    travelled += widest.gap / closing;
  }
  return Infinity;
}

/** The axes are included for points and parallel segments, whose own edges span no plane. */
const edgesOf = (a, b) => [...new Set([UNIT.x, UNIT.y, UNIT.z, ...a.edges, ...b.edges])];

/** The normal of each plane that two edges span, which covers every face too. */
function faceLines(a, b) {
  if (b.type === "slab") return b.faces;
  const edges = edgesOf(a, b);
  const lines = [];
  for (let i = 0; i < edges.length; i++) {
    if (a.dimensions === 2) addLine(lines, cross(edges[i], UNIT.z));
    else for (let j = 0; j < i; j++) addLine(lines, across(cross(edges[i], edges[j]), edges[i]));
  }
  return lines;
}

/** From each vertex to each vertex and edge of the other shape. */
function vertexLines(a, b) {
  const lines = [];
  if (b.type === "slab") return lines;
  const edges = a.dimensions === 2 ? [] : new Set([...a.edges, ...b.edges]);
  for (const from of a.vertices) {
    for (const to of b.vertices) {
      const between = subtract(to, from);
      addLine(lines, between);
      for (const edge of edges) addLine(lines, across(between, edge));
    }
  }
  return lines;
}

/** The part of `v` at right angles to the unit vector `edge`; unlike a subtraction, still so when it is tiny. */
const across = (v, edge) => cross(edge, cross(v, edge));

function addLine(lines, line) {
  if (dot(line, line) > 1e-200) lines.push(normalize(line));
}
