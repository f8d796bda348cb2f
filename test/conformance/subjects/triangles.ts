import { BspTree, MeshTree } from "partitia";
import { triangle } from "../../support/brute/convex.js";
import { add, along, perAxis, scale, UNIT, vec } from "../../support/brute/vector.js";
import { createItem, LAYERS } from "./item.js";
import { lend } from "./lend.js";
import { amount, pointIn } from "./site.js";
import { structure } from "./subject.js";

/** Loose triangles, some repeated or without area, beside a flat sheet and a bumpy one. */
function randomCorners(site, random) {
  const loose = Array.from({ length: random.int(8, 24) }, () => looseTriangle(site, random));
  const [a, b] = loose[0];
  const odd = [loose[1], loose[2], [a, b, b], [a, a, a]];
  return [...loose, ...odd, ...sheet(site, random, 0), ...sheet(site, random, 0.5)];
}

export function triangles(site, random, history) {
  const corners = random.shuffled(randomCorners(site, random));
  const layers = corners.map(() => (random.chance(0.7) ? 1 : random.pick(LAYERS)));

  const tree = lend([{ ...encode(corners, history), layers }], (mesh) => new BspTree(mesh));
  return meshSubject(site, tree, corners, layers);
}

/** Each edit gives it other triangles altogether. One history builds it on the first of those, and the other refits. */
export function refitted(site, random, history) {
  const Numbers = random.pick([Float32Array, Float64Array]);
  const layers = Array.from({ length: 48 }, () => (random.chance(0.7) ? 1 : random.pick(LAYERS)));
  const positionsBy = (source) =>
    Numbers.from(
      source
        .shuffled(randomCorners(site, source).slice(-48))
        .flat()
        .flatMap(({ x, y, z }) => [x, y, z]),
    );
  let positions = positionsBy(random);
  const index = lend(
    [{ positions: history.chance(0.5) ? positions : positionsBy(history), layers }],
    (mesh) => new MeshTree(mesh),
  );
  index.refit(positions);
  const cornersOf = (id) => [0, 3, 6].map((at) => vec(...positions.subarray(9 * id + at, 9 * id + at + 3)));
  return structure(site, {
    index,
    list: () =>
      layers.map((mask, id) =>
        createItem({ family: "triangle", source: index, id, layers: mask, pieces: [triangle(cornersOf(id))] }),
      ),
    edit() {
      positions = positionsBy(random);
      index.refit(positions);
    },
    writes: [() => index.refit(positions), () => index.dispose()],
  });
}

export function meshSubject(site, index, corners, layers = []) {
  const items = corners.map((points, id) =>
    createItem({ family: "triangle", source: index, id, layers: layers[id], pieces: [triangle(points)] }),
  );
  return structure(site, { index, list: () => items, edit() {}, writes: [] });
}

function looseTriangle(site, random) {
  const snapped = random.chance(0.7);
  const first = pointIn(site, random, snapped);
  const side = () => perAxis(3, () => (random.chance(0.25) ? 0 : amount(random, snapped, -3, 3)));
  return [first, along(first, side(), site.unit), along(first, side(), site.unit)];
}

/** Three by three squares, two triangles each, whose corners rise or fall by up to `bump` units. */
function sheet(site, random, bump) {
  const [u, v, up] = random.shuffled([UNIT.x, UNIT.y, UNIT.z]);
  const start = add(
    site.centre,
    perAxis(3, () => random.int(-3, 1)),
  );
  const corner = (i, j) =>
    scale(along(along(along(start, u, 1.5 * i), v, 1.5 * j), up, bump * random.int(-1, 1)), site.unit);
  const grid = [0, 1, 2, 3].map((i) => [0, 1, 2, 3].map((j) => corner(i, j)));
  return [0, 1, 2].flatMap((i) =>
    [0, 1, 2].flatMap((j) => [
      [grid[i][j], grid[i + 1][j], grid[i + 1][j + 1]],
      [grid[i][j], grid[i][j + 1], grid[i + 1][j + 1]],
    ]),
  );
}

/** The same triangles as a plain list, or indexed in another order and interleaved. */
function encode(corners, history) {
  const points = corners.flat();
  if (history.chance(0.5)) return { positions: points.flatMap(({ x, y, z }) => [x, y, z]) };
  const distinct = [vec(0, 0, 0), ...history.shuffled(new Set(points))];
  return {
    positions: Float64Array.from(distinct.flatMap(({ x, y, z }) => [7, x, y, z, 7])),
    indices: points.map((point) => distinct.indexOf(point)),
    stride: 5,
    offset: 1,
  };
}
