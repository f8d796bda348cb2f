import { BVH, HybridBuilder, WebGLCoordinateSystem } from "bvh.js";
import { Matrix4, PerspectiveCamera } from "three";
import { frustumFromMatrix, Matches } from "../../library.js";
import { Crowd } from "../../worlds/crowd.js";
import { Random } from "../../worlds/random.js";
import { addId, BODIES, frameRow, gridOf, loadBvhBox } from "./shared.js";

const VIEWS = 16;
/** Wider than the rounding of bvh.js's Float32 planes. */
const DOUBT = 1e-3;

/** Cameras in the middle of the crowd that look every way, each seeing about `share` of it. */
function viewsOf({ side }, share, count) {
  const random = new Random(5);
  const [degrees, far] = share < 0.1 ? [50, 0.27] : [110, 1];
  return Array.from({ length: count }, () => {
    const camera = new PerspectiveCamera(degrees, 16 / 9, 0.1, far * side);
    camera.position.setScalar(side / 2);
    camera.lookAt(...random.direction().map((step) => side / 2 + step));
    camera.updateMatrixWorld();
    return new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).elements;
  });
}

/** Each side lists the ids that it sees in each view. `list` writes them from `at` on, and returns where they end. */
function lister(views, list) {
  const seen = { ids: new Int32Array(views.length * BODIES), ends: new Int32Array(views.length) };
  return () => {
    for (let i = 0, at = 0; i < views.length; i++) at = seen.ends[i] = list(views[i], seen.ids, at);
    return seen;
  };
}

/**
 * Any side may add boxes near the edges of a frustum. So for each view this compares the number and the sum of those
 * listed that have a corner inside, and the number listed that a plane rules out.
 */
function digestOf({ boxes }, views) {
  return ({ ids, ends }) =>
    views.flatMap((matrix, view) => {
      const { planes } = frustumFromMatrix(matrix);
      let [count, sum, wrong] = [0, 0, 0];
      for (const id of ids.subarray(ends[view - 1] ?? 0, ends[view])) {
        let [cornersInside, isRuledOut] = [255, false];
        for (const { normal, constant } of planes) {
          let furthest = -Infinity;
          for (let corner = 0; corner < 8; corner++) {
            const x = boxes[6 * id + (corner & 1 ? 3 : 0)];
            const y = boxes[6 * id + (corner & 2 ? 4 : 1)];
            const z = boxes[6 * id + (corner & 4 ? 5 : 2)];
            const side = normal.x * x + normal.y * y + normal.z * z + constant;
            if (side < DOUBT) cornersInside &= ~(1 << corner);
            furthest = Math.max(furthest, side);
          }
          isRuledOut ||= furthest < -DOUBT;
        }
        if (isRuledOut) wrong++;
        if (cornersInside !== 0) [count, sum] = [count + 1, addId(sum, id)];
      }
      return [count, sum, wrong];
    });
}

function ourList(grid) {
  const frustum = { planes: [] };
  const matches = new Matches();
  return (matrix, ids, at) => {
    grid.overlap(frustumFromMatrix(matrix, undefined, frustum), undefined, matches);
    for (let i = 0; i < matches.length; i++) ids[at + i] = matches.idAt(i);
    return at + matches.length;
  };
}

function bvhList({ boxes, count }) {
  const bvh = new BVH(new HybridBuilder(), WebGLCoordinateSystem);
  const all = Array.from({ length: count }, (_, id) => id);
  bvh.createFromArray(
    all,
    all.map((id) => loadBvhBox(new Float32Array(6), boxes, 6 * id, 0)),
  );
  let [list, end] = [new Int32Array(), 0];
  const note = (node) => {
    list[end++] = node.object;
  };
  return (matrix, ids, at) => {
    list = ids;
    end = at;
    bvh.frustumCulling(matrix, note);
    return end;
  };
}

function plainList({ boxes, count }) {
  const frustum = { planes: [] };
  const planes = new Float64Array(24);
  return (matrix, ids, at) => {
    for (const [i, { normal, constant }] of frustumFromMatrix(matrix, undefined, frustum).planes.entries()) {
      planes.set([normal.x, normal.y, normal.z, constant], 4 * i);
    }
    return cullEach(boxes, count, planes, ids, at);
  };
}

function cullEach(boxes, count, planes, ids, at) {
  let end = at;
  for (let id = 0; id < count; id++) {
    let plane = 0;
    for (; plane < 24; plane += 4) {
      const x = planes[plane] * boxes[6 * id + (planes[plane] > 0 ? 3 : 0)];
      const y = planes[plane + 1] * boxes[6 * id + (planes[plane + 1] > 0 ? 4 : 1)];
      const z = planes[plane + 2] * boxes[6 * id + (planes[plane + 2] > 0 ? 5 : 2)];
      if (x + y + z + planes[plane + 3] < 0) break;
    }
    if (plane === 24) ids[end++] = id;
  }
  return end;
}

function atRest(share) {
  const crowd = new Crowd("uniform", BODIES, 3);
  const views = viewsOf(crowd, share, share < 0.1 ? 4 * VIEWS : VIEWS / 4);
  const ours = lister(views, ourList(gridOf(crowd)));
  for (let asked = 0; asked < 64; asked += views.length) ours(); // The grid builds no index for a few queries.
  return {
    count: views.length,
    digest: digestOf(crowd, views),
    ours,
    peers: { frustumCulling: lister(views, bvhList(crowd)) },
  };
}

/** The move itself is off the clock. We pay for taking the boxes in, which the plain loop need not do. */
function afterMoving() {
  const crowd = new Crowd("uniform", BODIES, 3);
  const views = viewsOf(crowd, 0.25, 1);
  const grid = gridOf(crowd);
  const list = lister(views, ourList(grid));
  return {
    prepare: () => crowd.moveAll(),
    digest: digestOf(crowd, views),
    ours() {
      grid.setBoxes(crowd.boxes);
      return list();
    },
    peers: { "over the boxes": lister(views, plainList(crowd)) },
  };
}

export const frustumRows = [
  frameRow("frustum, 1% seen", "bvh.js", 1, () => atRest(0.01)),
  frameRow("frustum, a quarter seen", "bvh.js", 2.5, () => atRest(0.25)),
  frameRow("all move, one frustum", "a plain loop", 0.6, afterMoving),
];
