import type { Contact } from "./contact.js";
import { BOX, CENTER, Convex, HALF_SIZE, ORIENTED, POLYGON, SEGMENT } from "./convex.js";
import { Point } from "./point.js";

const corner = /* @__PURE__ */ new Point();
const corners = /* @__PURE__ */ new Float64Array(12);
const ownBox = /* @__PURE__ */ new Convex();

/** Makes `out` an oriented box, and returns the numbers to fill. `settleOriented` must follow. */
export function startOriented(out: Convex): Float64Array {
  return out.reset(ORIENTED, 5);
}

/** Fits the bounds, and turns it into a simpler kind where one will do: a box if it can, and any outline in 2D. */
export function settleOriented(box: Convex, flat: boolean): void {
  const { vertices } = box;
  box.fitBounds();
  let zeros = 0;
  for (let i = 0; i < CENTER; i++) if (vertices[i] === 0) zeros++;
  if (zeros === 6) box.kind = BOX;
  else if (flat) makeOutline(box);
}

function makeOutline(box: Convex): void {
  const { vertices, tolerance } = box.measure();
  const isThin = Math.min(vertices[HALF_SIZE], vertices[HALF_SIZE + 1]) <= tolerance / 64;
  const isMirrored = vertices[0] * vertices[4] < vertices[1] * vertices[3];
  // Corners 0, 1, 3 and 2 go round, and 0 and 3 are opposite.
  const order = isThin ? 0x30 : isMirrored ? 0x1320 : 0x2310;
  const count = isThin ? 2 : 4;
  for (let i = 0; i < count; i++) {
    loadCorner(box, (order >> (4 * i)) & 3, corner);
    corner.store(corners, i);
  }
  box.reset(isThin ? SEGMENT : POLYGON, count).set(corners);
  box.fitBounds();
}

/** Oriented or not. */
export function isAnyBox({ kind }: Convex): boolean {
  return kind === BOX || kind === ORIENTED;
}

/** Of a box, oriented or not. Bits 0, 1 and 2 of `index` pick the upper side along its three axes. */
export function loadCorner(box: Convex, index: number, out: Point): void {
  if (box.kind !== ORIENTED) {
    out.set(index & 1 ? box.maxX : box.minX, index & 2 ? box.maxY : box.minY, index & 4 ? box.maxZ : box.minZ);
    return;
  }
  const { vertices } = box;
  out.load(vertices, HALF_SIZE / 3);
  out.set(index & 1 ? out.x : -out.x, index & 2 ? out.y : -out.y, index & 4 ? out.z : -out.z);
  leave(vertices, out);
}

/** An oriented box in its own frame. Borrowed. */
export function inOwnFrame({ vertices }: Convex): Convex {
  ownBox.kind = BOX;
  ownBox.maxX = vertices[HALF_SIZE];
  ownBox.maxY = vertices[HALF_SIZE + 1];
  ownBox.maxZ = vertices[HALF_SIZE + 2];
  ownBox.minX = -ownBox.maxX;
  ownBox.minY = -ownBox.maxY;
  ownBox.minZ = -ownBox.maxZ;
  return ownBox;
}

export function intoOwnFrame({ vertices }: Convex, point: Point, out: Point): void {
  const x = point.x - vertices[CENTER];
  const y = point.y - vertices[CENTER + 1];
  const z = point.z - vertices[CENTER + 2];
  out.x = vertices[0] * x + vertices[1] * y + vertices[2] * z;
  out.y = vertices[3] * x + vertices[4] * y + vertices[5] * z;
  out.z = vertices[6] * x + vertices[7] * y + vertices[8] * z;
}

export function outOfOwnFrame({ vertices }: Convex, { point, normal }: Contact): void {
  leave(vertices, point);
  normal.setTransformed(vertices, normal);
}

function leave(box: Float64Array, point: Point): void {
  point.setTransformed(box, point);
  point.x += box[CENTER];
  point.y += box[CENTER + 1];
  point.z += box[CENTER + 2];
}
