import { boundsDistance, boundsOfPoints } from "../../support/brute/bounds.js";
import { boundsOf, box, fromShape, pointAt } from "../../support/brute/convex.js";
import { signedDistance } from "../../support/brute/distance.js";
import { along, axesOf, distance, dot, length, midpoint, vec } from "../../support/brute/vector.js";
import { areSiblings, nameOf } from "../subjects/item.js";
import { demand, Scene } from "./scene.js";

export function checkOverlapPoint(world, query, answer, outcomes) {
  const [point] = query.inputs;
  const probe = pointAt(world.site.dimensions, point);
  const scene = new Scene(world, query, outcomes, boundsOf(probe));

  const found = checkList(scene, answer, (item, piece) => {
    if (item.family === "triangle") return false;
    const gap = signedDistance(probe, piece, scene.slack);
    if (Math.abs(gap) > scene.slack) return gap < 0;
    scene.saw("touch");
    // Which faces hold a point goes by the frame of the part.
    if (item.instance >= 0) return undefined;
    if (piece.type === "box" && (scene.isExact(probe, piece) || hasOwnBorders(item))) {
      const { min, max } = boundsOf(piece);
      return axesOf(scene.dimensions).every((axis) => min[axis] <= point[axis] && point[axis] < max[axis]);
    }
    // A joint between the pieces of one cell is not its surface, and a hexagon has some of its borders.
    return scene.isExact(probe, piece) && item.pieces.length === 1 && !item.full ? false : undefined;
  });
  checkOneCell(scene, point, found);
  scene.checkIncomplete(answer, probe);
}

export function checkOverlap(world, query, answer, outcomes) {
  if (query.frustum) return checkFrustum(world, query, answer, outcomes);
  const shape = fromShape(world.site.dimensions, query.inputs[0]);
  const scene = new Scene(world, query, outcomes, boundsOf(shape));

  const found = checkList(scene, answer, (item, piece) => {
    const gap = signedDistance(shape, piece, scene.slack);
    if (gap > scene.slack) return false;
    // Neither has an interior for the other to enter.
    if (shape.flat && piece.flat) return undefined;
    if (gap < -scene.slack) return true;
    if (shape.flat) return undefined;
    const givenBoxes = query.inputs[0].min && piece.type === "box" && hasOwnBorders(item) && gap >= 0;
    const touches = givenBoxes || scene.isExact(shape, piece);
    scene.saw("touch", touches);
    return touches ? false : undefined;
  });
  if (world.wraps) checkNearestImages(scene, shape, found);
  scene.checkIncomplete(answer, shape, box(scene.dimensions, boundsOf(shape)));
}

function checkFrustum(world, query, answer, outcomes) {
  const { hull, open } = query.frustum;
  // A large box beside a corner can pass every plane, so look well beyond the hull.
  const scene = new Scene(world, query, outcomes, boundsOf(hull), open ? Infinity : 12 * world.site.unit);
  const ruledOut = (item) => {
    const corners = box(scene.dimensions, item.bounds).vertices;
    return query.inputs[0].planes.some(({ normal, constant }) =>
      corners.every((corner) => dot(normal, corner) + constant < -scene.slack * length(normal)),
    );
  };
  checkList(scene, answer, (item, piece) => {
    if (ruledOut(item)) return false;
    return signedDistance(hull, piece, -scene.slack) < -scene.slack ? true : undefined;
  });
  scene.saw("frustum", answer.matches.length > 0);
  scene.checkIncomplete(answer, hull, null);
}

/** `overlaps` says of a piece true, false, or undefined where either is right. Returns the items reported. */
function checkList(scene, { matches }, overlaps) {
  const found = scene.itemsOf(matches);
  const names = new Set(found.map(nameOf));
  for (const item of found) {
    const possible = item.pieces.some((piece) => overlaps(item, piece) !== false);
    demand(possible, "holds an item that does not overlap", item);
  }
  for (const item of scene.required.filter((other) => !names.has(nameOf(other)))) {
    demand(!item.pieces.some((piece) => overlaps(item, piece)), "lacks an item that overlaps", item);
  }
  scene.saw(found.length > 0 ? "hit" : "miss");
  scene.saw("hidden", scene.visible.length < scene.nearby.length);
  return found;
}

/** The library holds the very numbers that the brute force does. */
const hasOwnBorders = (item) => !item.shifted && (item.full || item.family === "body");

/** However a view rounds, a point among the full cells of one grid is in exactly one of them. */
function checkOneCell(scene, point, found) {
  const corners = box(scene.dimensions, boundsOfPoints([point], scene.slack)).vertices;
  const ring = Array.from({ length: 16 }, (_, i) =>
    along(point, vec(Math.cos(0.4 * i), Math.sin(0.4 * i)), scene.slack),
  );
  for (const cell of scene.required.filter((item) => item.full)) {
    const around = cell.sides ? ring : corners;
    const inSameGrid = (item) => item.full && areSiblings(item, cell);
    const count = found.filter(inSameGrid).length;
    const block = scene.required.filter(inSameGrid);
    const buried = around.every((corner) =>
      block.some((item) => scene.gapTo(pointAt(scene.dimensions, corner), item) < 0),
    );
    // Another image of the cell may have been reported in its place.
    const elsewhere = found.some((item) => !inSameGrid(item) && block.some((other) => nameOf(other) === nameOf(item)));
    demand(count <= 1, "puts a point in two cells", cell);
    demand(count === 1 || !buried || elsewhere, "puts a point in no cell", cell);
  }
}

/** "Nearest" has no one meaning for shapes, so only an image that is further by every measure is wrong. */
function checkNearestImages(scene, shape, found) {
  const { min, max } = boundsOf(shape);
  const centre = midpoint(min, max);
  const fromCentre = (bounds) => distance(midpoint(bounds.min, bounds.max), centre);
  const measures = [
    ({ bounds }) => fromCentre(bounds),
    ({ pieces }) => Math.min(...pieces.map(boundsOf).map(fromCentre)),
    ({ bounds }) => boundsDistance(bounds, { min: centre, max: centre }),
  ];
  for (const item of found) {
    const images = scene.required.filter((other) => other.id === item.id && nameOf(other) === nameOf(item));
    for (const image of images) {
      const nearer = measures.every((measure) => measure(image) < measure(item) - scene.slack);
      demand(!nearer || scene.gapTo(shape, image) >= -scene.slack, "is not the nearest image", item, image);
    }
  }
}
