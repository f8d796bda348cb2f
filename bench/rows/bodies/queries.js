import KDBush from "kdbush";
import { memoryRow, settings } from "../../harness.js";
import { BodyGrid, Hits, Matches } from "../../library.js";
import { records, vector } from "../../vectors.js";
import { Crowd } from "../../worlds/crowd.js";
import { Random } from "../../worlds/random.js";
import { addId, BODIES, flatbushOf, flatbushSettings, gridOf, loadRect, queryRow, sumMatches } from "./shared.js";

// Queries of bodies at rest.

/** `size` is chosen for about 10 results. */
function boxQueries(layout, size) {
  const count = 20_000;
  const crowd = new Crowd(layout, BODIES, 2);
  const queries = records(count, () => crowd.randomBox(size));
  const grid = gridOf(crowd);
  const box = { min: vector(), max: vector() };
  const matches = new Matches();
  const ourSums = new Int32Array(count);
  return {
    count,
    ours() {
      for (let i = 0; i < count; i++) {
        loadRect(box, queries, 4 * i);
        ourSums[i] = sumMatches(grid.overlap(box, undefined, matches));
      }
      return ourSums;
    },
    peers: flatbushSettings((nodeSize, Floats) => {
      const index = flatbushOf(crowd, nodeSize, Floats);
      const sums = new Int32Array(count);
      let sum = 0;
      const noteId = (id) => {
        sum = addId(sum, id);
        return false;
      };
      return () => {
        for (let i = 0; i < count; i++) {
          sum = 0;
          index.collides(queries[4 * i], queries[4 * i + 1], queries[4 * i + 2], queries[4 * i + 3], noteId);
          sums[i] = sum;
        }
        return sums;
      };
    }),
  };
}

/** From anywhere in the world, which between clusters is nearly always empty space. */
function nearestQueries(layout) {
  const count = 5000;
  const wanted = 8;
  const crowd = new Crowd(layout, BODIES, 2);
  const points = records(count, () => crowd.randomPoint());
  const grid = gridOf(crowd);
  const point = vector();
  const options = { count: wanted };
  const hits = new Hits();
  const ourIds = new Int32Array(count * wanted);

  function distanceTo(id, slot) {
    const at = 2 * Math.floor(slot / wanted);
    const gap = (axis) =>
      Math.max(crowd.boxes[4 * id + axis] - points[at + axis], 0, points[at + axis] - crowd.boxes[4 * id + 2 + axis]);
    return Math.hypot(gap(0), gap(1));
  }

  return {
    count,
    // Bodies equally far may come in either order.
    digest: (ids) => Float64Array.from(ids, distanceTo),
    tolerance: 1e-9,
    ours() {
      for (let i = 0; i < count; i++) {
        point.x = points[2 * i];
        point.y = points[2 * i + 1];
        grid.nearest(point, options, hits);
        for (let k = 0; k < hits.length; k++) ourIds[wanted * i + k] = hits.idAt(k);
      }
      return ourIds;
    },
    peers: flatbushSettings((nodeSize, Floats) => {
      const index = flatbushOf(crowd, nodeSize, Floats);
      const ids = new Int32Array(count * wanted);
      return () => {
        for (let i = 0; i < count; i++) {
          const found = index.neighbors(points[2 * i], points[2 * i + 1], wanted);
          for (let k = 0; k < found.length; k++) ids[wanted * i + k] = found[k];
        }
        return ids;
      };
    }),
  };
}

/** Among points, one to a square unit. */
function circleQueries(found) {
  const count = 200_000 / found;
  const side = Math.sqrt(BODIES);
  const random = new Random(4);
  const [x, y, centers] = [BODIES, BODIES, 2 * count].map((length) => records(length, () => random.between(0, side)));
  const grid = new BodyGrid({ dimensions: 2 });
  grid.setSpheres({ radius: 0, x, y });
  const radius = Math.sqrt(found / Math.PI);
  const circle = { center: vector(), radius };
  const matches = new Matches();
  const ourSums = new Int32Array(count);
  return {
    count,
    ours() {
      for (let i = 0; i < count; i++) {
        circle.center.x = centers[2 * i];
        circle.center.y = centers[2 * i + 1];
        ourSums[i] = sumMatches(grid.overlap(circle, undefined, matches));
      }
      return ourSums;
    },
    peers: settings("nodes of", [16, 64], (nodeSize) => {
      const index = new KDBush(BODIES, nodeSize);
      for (let id = 0; id < BODIES; id++) index.add(x[id], y[id]);
      index.finish();
      const ids = new Uint32Array(BODIES);
      const sums = new Int32Array(count);
      return () => {
        for (let i = 0; i < count; i++) {
          const length = index.withinInto(centers[2 * i], centers[2 * i + 1], radius, ids);
          let sum = 0;
          for (let k = 0; k < length; k++) sum = addId(sum, ids[k]);
          sums[i] = sum;
        }
        return sums;
      };
    }),
  };
}

function memory() {
  const crowd = new Crowd("uniform", BODIES, 2);
  return {
    count: BODIES,
    ours() {
      const grid = gridOf(crowd);
      for (let i = 0; i < 100; i++) grid.overlapPoint({ x: i, y: i }); // The grid builds no index for a few queries.
      return grid;
    },
    theirs: () => flatbushOf(crowd, 16, Float64Array),
  };
}

export const queryRows = [
  queryRow("box query, uniform", "flatbush", 1.4, () => boxQueries("uniform", 5.3)),
  queryRow("box query, mixed", "flatbush", 1, () => boxQueries("mixed", 4.3)),
  queryRow("circle query, finding 10", "kdbush", 1, () => circleQueries(10)),
  queryRow("circle query, finding 100", "kdbush", 0.8, () => circleQueries(100)),
  queryRow("circle query, finding 1,000", "kdbush", 0.45, () => circleQueries(1000)),
  queryRow("8 nearest, uniform", "flatbush", 1.7, () => nearestQueries("uniform")),
  queryRow("8 nearest, between clusters", "flatbush", 0.7, () => nearestQueries("clustered")),
  memoryRow({ name: "bodies memory", unit: "body", peer: "flatbush, Float64, nodes of 16" }, memory),
];
