import { Instances } from "partitia";
import { boundsOf, box, convex, directions, triangle } from "../../../support/brute/convex.js";
import { axesOfRotation, combination, randomRotation } from "../../../support/brute/rotation.js";
import {
  add,
  axesOf,
  largest,
  length,
  normalize,
  perAxis,
  scale,
  subtract,
  UNIT,
  vec,
  ZERO,
} from "../../../support/brute/vector.js";
import { createItem, itemsWithin, LAYERS } from "../item.js";
import { magnitudeOf, pointIn } from "../site.js";

const IDS = [0, 1, 7, 2 ** 31, 2 ** 32 - 1];
const EVERYWHERE = { min: vec(-Infinity, -Infinity, -Infinity), max: vec(Infinity, Infinity, Infinity) };

/** Up to `most` copies of a subject that does not wrap. Only triangles can take `stretch`. `square` turns by
 * quarters, since the brute force would round the far corners of unloaded space. */
export const instanced =
  (make, { most = 3, stretch = false, square = false } = {}) =>
  (site, random, history) => {
    const { dimensions } = site;
    const growth = random.pick([1, 1, 2, 0.3, 1000]);
    const centre = perAxis(dimensions, () => random.pick([0, 0, 64]));
    const inner = make({ ...site, centre, unit: site.unit / growth }, random, history);
    const middle = scale(centre, site.unit / growth);
    const index = new Instances({ dimensions });
    const placed = new Map();

    function randomPlacing() {
      const snapped = square || random.chance(0.5);
      const rotation = randomRotation(random, dimensions, snapped);
      const sizes = perAxis(
        dimensions,
        () => growth * random.pick([1, 1, 1, -1]) * (stretch ? random.pick([1, 1.1, 0.4, 1.5]) : 1),
      );
      let axes = axesOfRotation(rotation).map((axis, i) => scale(axis, sizes["xyz"[i]]));
      if (square)
        axes = [...random.shuffled(axesOf(dimensions)), "z"]
          .slice(0, 3)
          .map((axis, i) => scale(UNIT[axis], sizes["xyz"[i]]));
      const isMatrix = square || random.chance(0.4);
      if (stretch && isMatrix) axes[1] = add(axes[1], scale(axes[0], random.pick([0, 0.3])));
      if (stretch && isMatrix && random.chance(0.5)) axes = axes.map((axis) => perAxis(3, (i) => Math.fround(axis[i])));
      const position = subtract(pointIn(site, random, snapped, 2), combination(axes, middle));
      const matrix = [...axes, position].flatMap(({ x, y, z }, i) => [x, y, z, +(i === 3)]);
      const layers = random.chance(0.25) ? random.pick(LAYERS) : undefined;
      return { axes, position, layers, pose: isMatrix ? matrix : { position, rotation, scale: sizes } };
    }

    function rearrange() {
      const ids = random.shuffled(IDS).slice(0, random.int(1, most));
      for (const id of placed.keys()) if (!ids.includes(id) && index.delete(id)) placed.delete(id);
      for (const id of ids) placed.set(id, randomPlacing());
      for (const id of history.shuffled(ids)) {
        if (history.chance(0.3)) index.set(id, inner.index, { position: pointIn(site, history, false) });
        index.set(id, inner.index, placed.get(id).pose, { layers: placed.get(id).layers });
      }
    }

    const list = () =>
      [...placed].flatMap(([id, placing]) =>
        inner.items(EVERYWHERE, Infinity).map((item) =>
          createItem({
            ...item,
            pieces: item.pieces.map((piece) => posed(piece, placing, item.family === "triangle")),
            // A frustum takes a shaped cell for the box around its pieces.
            bounds: item.family === "cell" ? boundsOf(posed(box(dimensions, item.bounds), placing)) : undefined,
            layers: item.layers && (placing.layers ?? item.layers),
            oneWay: item.oneWay && normalize(combination(placing.axes, item.oneWay)),
            full: false,
            offset: ZERO,
            instance: id,
            parts: [id, ...item.parts],
            shifted: true,
          }),
        ),
      );
    rearrange();
    let items = list();

    return {
      ...inner,
      index,
      viewWrites: [() => index.set(3, inner.index, {}), () => index.delete([...placed.keys()][0]), () => index.clear()],
      items: (region, reach) => itemsWithin(items, region, reach),
      unloaded: () => [...placed.values()].flatMap((placing) => inner.unloaded().map((space) => posed(space, placing))),
      edit() {
        inner.edit();
        if (random.chance(0.5)) rearrange();
        items = list();
      },
      magnitude: 4 * (inner.magnitude * growth + largest(middle) * growth) + magnitudeOf(site),
    };
  };

function posed(shape, { axes, position }, isTriangle = false) {
  const vertices = shape.vertices.map((vertex) => add(position, combination(axes, vertex)));
  if (isTriangle) return triangle(vertices);
  const turn = (vectors) => directions(vectors.map((vector) => combination(axes, vector)));
  return convex(shape.dimensions, vertices, {
    ...shape,
    type: shape.type === "box" ? "hull" : shape.type,
    edges: turn(shape.edges),
    faces: turn(shape.faces),
    radius: shape.radius * length(axes[0]),
  });
}
