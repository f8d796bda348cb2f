// Each test gives a bit for every triangle of a leaf that it cannot rule out. NaN rules nothing out.

import { dot, least, loadVertex, most, saturate, sumOfSizes } from "./lanes";
import {
  ACROSS,
  BEST,
  CENTER,
  ENTRIES,
  HALF_BOX,
  HALF_SEGMENT,
  LEAST_RADIUS,
  LIMIT,
  MOVE,
  RADIUS,
  ROUNDING,
  TRIANGLE_BYTES,
} from "./layout";

// The corners of the leaf's triangles, from the query's centre.
let ax = f32x4.splat(0);
let ay = f32x4.splat(0);
let az = f32x4.splat(0);
let bx = f32x4.splat(0);
let by = f32x4.splat(0);
let bz = f32x4.splat(0);
let cx = f32x4.splat(0);
let cy = f32x4.splat(0);
let cz = f32x4.splat(0);

/** Returns how far rounding may move a sum of their coordinates. Lanes past the leaf's end repeat its last triangle. */
export function gather(query: usize, tree: usize, first: usize, count: i32): v128 {
  const center = v128.load(query, CENTER);
  const second = first + TRIANGLE_BYTES * usize(count > 1);
  const third = second + TRIANGLE_BYTES * usize(count > 2);
  const fourth = third + TRIANGLE_BYTES * usize(count > 3);
  inline.always(gatherCorner(tree, first, second, third, fourth, center));
  ax = cx;
  ay = cy;
  az = cz;
  inline.always(gatherCorner(tree, first + 4, second + 4, third + 4, fourth + 4, center));
  bx = cx;
  by = cy;
  bz = cz;
  inline.always(gatherCorner(tree, first + 8, second + 8, third + 8, fourth + 8, center));
  const size = most(sumOfSizes(ax, ay, az), sumOfSizes(bx, by, bz), sumOfSizes(cx, cy, cz));
  return f32x4.mul(size, f32x4.splat(f32(ROUNDING)));
}

/** Transposes four vertices into corner c. */
function gatherCorner(tree: usize, first: usize, second: usize, third: usize, fourth: usize, center: v128): void {
  const p = f32x4.sub(loadVertex(tree, first), center);
  const q = f32x4.sub(loadVertex(tree, second), center);
  const r = f32x4.sub(loadVertex(tree, third), center);
  const s = f32x4.sub(loadVertex(tree, fourth), center);
  const pq = v128.shuffle<f32>(p, q, 0, 4, 1, 5);
  const rs = v128.shuffle<f32>(r, s, 0, 4, 1, 5);
  cx = v128.shuffle<f32>(pq, rs, 0, 1, 4, 5);
  cy = v128.shuffle<f32>(pq, rs, 2, 3, 6, 7);
  cz = v128.shuffle<f32>(v128.shuffle<f32>(p, q, 2, 6, 3, 7), v128.shuffle<f32>(r, s, 2, 6, 3, 7), 0, 1, 4, 5);
}

/** Seen along the ray, the areas between it and a triangle's edges have one sign if it passes inside. */
export function cullForRay(query: usize, rounding: v128): i32 {
  const ux = v128.load32_splat(query, ACROSS);
  const vx = v128.load32_splat(query, ACROSS + 4);
  const uz = v128.load32_splat(query, ACROSS + 8);
  const vy = v128.load32_splat(query, ACROSS + 12);
  const vz = v128.load32_splat(query, ACROSS + 16);
  const au = dot(ax, ay, az, ux, vx, uz);
  const bu = dot(bx, by, bz, ux, vx, uz);
  const cu = dot(cx, cy, cz, ux, vx, uz);
  const av = dot(ax, ay, az, vx, vy, vz);
  const bv = dot(bx, by, bz, vx, vy, vz);
  const cv = dot(cx, cy, cz, vx, vy, vz);
  const ab = f32x4.sub(f32x4.mul(au, bv), f32x4.mul(av, bu));
  const bc = f32x4.sub(f32x4.mul(bu, cv), f32x4.mul(bv, cu));
  const ca = f32x4.sub(f32x4.mul(cu, av), f32x4.mul(cv, au));
  const slack = f32x4.add(rounding, v128.load32_splat(query, RADIUS));
  const margin = f32x4.mul(
    slack,
    f32x4.add(f32x4.add(sumOfSizes(au, bu, cu), sumOfSizes(av, bv, cv)), f32x4.add(slack, slack)),
  );
  const isBeside = v128.and(f32x4.lt(least(ab, bc, ca), f32x4.neg(margin)), f32x4.gt(most(ab, bc, ca), margin));
  return ~i32x4.bitmask(isBeside);
}

/**
 * Conservative advancement, along the line between the closest points, which also bounds the distance of a shape that
 * is still. With `isNearest`, the limit is its radius. The scores that they cannot beat go to `ENTRIES`.
 */
export function cullForShape(query: usize, rounding: v128, isNearest: bool): i32 {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const moveX = v128.load32_splat(query, MOVE);
  const moveY = v128.load32_splat(query, MOVE + 4);
  const moveZ = v128.load32_splat(query, MOVE + 8);
  const segmentX = v128.load32_splat(query, HALF_SEGMENT);
  const segmentY = v128.load32_splat(query, HALF_SEGMENT + 4);
  const segmentZ = v128.load32_splat(query, HALF_SEGMENT + 8);
  const overLength = f32x4.div(
    one,
    f32x4.add(dot(segmentX, segmentY, segmentZ, segmentX, segmentY, segmentZ), f32x4.splat(1e-30)),
  );
  const limit = v128.load32_splat(query, LIMIT);
  const radius = f32x4.add(f32x4.add(rounding, v128.load32_splat(query, RADIUS)), isNearest ? limit : zero);

  // Deep inside a large ball, one corner of each tells.
  if (
    !keepsBest(query) &&
    !isNearest &&
    i32x4.all_true(f32x4.le(dot(ax, ay, az, ax, ay, az), f32x4.mul(radius, radius)))
  )
    return -1;

  // The edges e and f from corner a. A point of the triangle is a + s e + t f.
  const ex = f32x4.sub(bx, ax);
  const ey = f32x4.sub(by, ay);
  const ez = f32x4.sub(bz, az);
  const fx = f32x4.sub(cx, ax);
  const fy = f32x4.sub(cy, ay);
  const fz = f32x4.sub(cz, az);
  const ee = dot(ex, ey, ez, ex, ey, ez);
  const ef = dot(ex, ey, ez, fx, fy, fz);
  const ff = dot(fx, fy, fz, fx, fy, fz);
  const overArea = f32x4.div(one, f32x4.sub(f32x4.mul(ee, ff), f32x4.mul(ef, ef)));

  let enter = zero;
  let isApart = zero;
  // What each triangle scores at least, before it has advanced, and at most.
  let bound = f32x4.splat(-Infinity);
  let score = f32x4.splat(Infinity);
  const leastRadius = f32x4.sub(v128.load32_splat(query, LEAST_RADIUS), rounding);
  // From the shape's centre, where it has got to, to the triangle's closest point so far.
  let x = ax;
  let y = ay;
  let z = az;
  for (let steps = isNearest || load<f32>(query, LIMIT) === 0 ? 1 : 3; steps > 0; steps--) {
    const along = f32x4.pmin(
      one,
      f32x4.pmax(f32x4.neg(one), f32x4.mul(dot(x, y, z, segmentX, segmentY, segmentZ), overLength)),
    );
    const px = f32x4.sub(ax, f32x4.add(f32x4.mul(moveX, enter), f32x4.mul(segmentX, along)));
    const py = f32x4.sub(ay, f32x4.add(f32x4.mul(moveY, enter), f32x4.mul(segmentY, along)));
    const pz = f32x4.sub(az, f32x4.add(f32x4.mul(moveZ, enter), f32x4.mul(segmentZ, along)));
    const pe = dot(px, py, pz, ex, ey, ez);
    const pf = dot(px, py, pz, fx, fy, fz);

    // The closest point in the plane, or else the best of those on the three edges.
    const faceS = f32x4.mul(f32x4.sub(f32x4.mul(ef, pf), f32x4.mul(ff, pe)), overArea);
    const faceT = f32x4.mul(f32x4.sub(f32x4.mul(ef, pe), f32x4.mul(ee, pf)), overArea);
    const isOver = f32x4.ge(least(faceS, faceT, f32x4.sub(one, f32x4.add(faceS, faceT))), zero);
    const onE = saturate(f32x4.div(f32x4.neg(pe), ee));
    const onF = saturate(f32x4.div(f32x4.neg(pf), ff));
    const gg = f32x4.sub(f32x4.add(ee, ff), f32x4.add(ef, ef));
    const bg = f32x4.sub(f32x4.add(pf, ef), f32x4.add(pe, ee));
    const onG = saturate(f32x4.div(f32x4.neg(bg), gg));
    const byE = gain(onE, pe, ee);
    const byF = gain(onF, pf, ff);
    const byG = f32x4.add(gain(one, pe, ee), gain(onG, bg, gg));
    const takesF = f32x4.lt(byF, byE);
    const takesG = f32x4.lt(byG, f32x4.pmin(byE, byF));
    const s = v128.bitselect(faceS, v128.bitselect(f32x4.sub(one, onG), v128.andnot(onE, takesF), takesG), isOver);
    const t = v128.bitselect(faceT, v128.bitselect(onG, v128.and(onF, takesF), takesG), isOver);
    x = f32x4.add(px, f32x4.add(f32x4.mul(s, ex), f32x4.mul(t, fx)));
    y = f32x4.add(py, f32x4.add(f32x4.mul(s, ey), f32x4.mul(t, fy)));
    z = f32x4.add(pz, f32x4.add(f32x4.mul(s, ez), f32x4.mul(t, fz)));

    // Any axis can prove a gap. Beside the middle of a capsule, the best is square to it.
    const slant = v128.and(
      f32x4.mul(dot(x, y, z, segmentX, segmentY, segmentZ), overLength),
      f32x4.lt(f32x4.abs(along), one),
    );
    let axisX = f32x4.sub(x, f32x4.mul(slant, segmentX));
    let axisY = f32x4.sub(y, f32x4.mul(slant, segmentY));
    let axisZ = f32x4.sub(z, f32x4.mul(slant, segmentZ));
    const size = sumOfSizes(axisX, axisY, axisZ);
    axisX = f32x4.div(axisX, size);
    axisY = f32x4.div(axisY, size);
    axisZ = f32x4.div(axisZ, size);
    const length = f32x4.sqrt(dot(axisX, axisY, axisZ, axisX, axisY, axisZ));
    const reach = f32x4.add(
      f32x4.add(f32x4.mul(radius, length), f32x4.abs(dot(axisX, axisY, axisZ, segmentX, segmentY, segmentZ))),
      dot(
        f32x4.abs(axisX),
        f32x4.abs(axisY),
        f32x4.abs(axisZ),
        v128.load32_splat(query, HALF_BOX),
        v128.load32_splat(query, HALF_BOX + 4),
        v128.load32_splat(query, HALF_BOX + 8),
      ),
    );
    const nearest = least(
      dot(axisX, axisY, axisZ, ax, ay, az),
      dot(axisX, axisY, axisZ, bx, by, bz),
      dot(axisX, axisY, axisZ, cx, cy, cz),
    );
    const gap = f32x4.sub(nearest, reach);
    const speed = dot(axisX, axisY, axisZ, moveX, moveY, moveZ);
    const isClear = f32x4.gt(gap, f32x4.mul(speed, enter));
    const squared = dot(x, y, z, x, y, z);
    if (isNearest) {
      const slack = f32x4.add(rounding, v128.load32_splat(query, RADIUS));
      v128.store(query, f32x4.sub(f32x4.div(nearest, length), slack), ENTRIES);
      lowerBest(query, f32x4.add(f32x4.sqrt(squared), f32x4.add(slack, slack)));
      return ~i32x4.bitmask(isClear);
    }
    // The ball around that point of the segment surely meets that point of the triangle, as a ray meets a sphere.
    const ahead = dot(x, y, z, moveX, moveY, moveZ);
    const asideX = f32x4.sub(x, f32x4.mul(ahead, moveX));
    const asideY = f32x4.sub(y, f32x4.mul(ahead, moveY));
    const asideZ = f32x4.sub(z, f32x4.mul(ahead, moveZ));
    const chord = f32x4.sqrt(
      f32x4.sub(f32x4.mul(leastRadius, leastRadius), dot(asideX, asideY, asideZ, asideX, asideY, asideZ)),
    );
    const meets = f32x4.add(enter, f32x4.pmax(f32x4.sub(ahead, chord), zero));
    const isSure = v128.and(v128.and(f32x4.gt(ahead, zero), f32x4.gt(leastRadius, zero)), f32x4.lt(meets, limit));
    const sunk = f32x4.sub(f32x4.sqrt(squared), leastRadius);
    score = f32x4.pmin(score, v128.bitselect(meets, score, isSure));
    score = f32x4.pmin(score, v128.bitselect(sunk, score, v128.and(f32x4.lt(sunk, zero), f32x4.eq(enter, zero))));
    bound = f32x4.pmax(bound, f32x4.pmin(f32x4.div(gap, length), zero));
    isApart = v128.or(
      isApart,
      v128.and(isClear, v128.or(f32x4.le(speed, zero), f32x4.gt(gap, f32x4.mul(speed, limit)))),
    );
    if (i32x4.all_true(isApart)) break;
    const advance = v128.and(f32x4.sub(f32x4.div(gap, speed), enter), v128.andnot(isClear, isApart));
    enter = f32x4.add(enter, advance);
    x = f32x4.add(x, f32x4.sub(f32x4.mul(segmentX, along), f32x4.mul(moveX, advance)));
    y = f32x4.add(y, f32x4.sub(f32x4.mul(segmentY, along), f32x4.mul(moveY, advance)));
    z = f32x4.add(z, f32x4.sub(f32x4.mul(segmentZ, along), f32x4.mul(moveZ, advance)));
  }
  v128.store(query, f32x4.add(bound, enter), ENTRIES);
  lowerBest(query, score);
  return ~i32x4.bitmask(isApart);
}

export function keepsBest(query: usize): bool {
  return load<f32>(query, BEST) <= Infinity;
}

/** NaN in a lane changes nothing, and NaN in `BEST` stays. */
function lowerBest(query: usize, scores: v128): void {
  let lowest = f32x4.pmin(v128.load32_splat(query, BEST), scores);
  lowest = f32x4.pmin(lowest, v128.shuffle<f32>(lowest, lowest, 2, 3, 0, 1));
  v128.store32_lane(query + BEST, f32x4.pmin(lowest, v128.shuffle<f32>(lowest, lowest, 1, 0, 3, 2)), 0);
}

/** How the squared distance from p changes, at `t` along an edge e. */
function gain(t: v128, pe: v128, ee: v128): v128 {
  return f32x4.mul(t, f32x4.add(f32x4.add(pe, pe), f32x4.mul(t, ee)));
}
