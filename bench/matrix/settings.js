// The ways to ask one structure. Each gives the `world` to ask, `options`, and where it shows a point of the structure.

import {
  BodyGrid,
  combine,
  Instances,
  SegmentStream,
  TileGrid,
  translate,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "../library.js";
import { aboutY, beside } from "./structures.js";

const ANGLE = 0.5;
/** Further than any query reaches. */
const MARGIN = 24;

/** Four structures that no query reaches. */
function farParts(dimensions) {
  return [1, 2].flatMap((i) => {
    const at = -1000 * i;
    const [cells, bodies] = [dimensions === 2 ? new TileGrid() : new VoxelStore(), new BodyGrid({ dimensions })];
    const from = { x: at, y: at, z: at };
    cells.fill({ from, to: beside(from, 8) }, 1);
    for (let id = 0; id < 50; id++) bodies.set(id, { center: beside(from, id), radius: 0.5 });
    return [cells, bodies];
  });
}

function turned(index) {
  const { dimensions } = index;
  const world = new Instances({ dimensions });
  world.set(0, index, { rotation: dimensions === 2 ? ANGLE : aboutY(ANGLE) });
  const [cos, sin] = [Math.cos(ANGLE), Math.sin(ANGLE)];
  const place = ({ x, y, z }) =>
    dimensions === 2
      ? { x: cos * x - sin * y, y: sin * x + cos * y, z }
      : { x: cos * x + sin * z, y, z: cos * z - sin * x };
  return { world, place, isTurned: true };
}

function wrapped(index, side) {
  const corner = (at) => ({ x: at, y: at, ...(index.dimensions === 3 && { z: at }) });
  return { world: wrapAround(index, new WrapBounds({ min: corner(-MARGIN), max: corner(side + MARGIN) })) };
}

function streamed(index, side) {
  const { dimensions } = index;
  const options = { dimensions, axis: "x", frame: "track", segmentLength: side, geometry: (part) => part };
  return { world: new SegmentStream({ ...options, track: [index] }) };
}

export const SETTINGS = {
  bare: (world) => ({ world }),
  mask: (world) => ({ world, options: { mask: 1 } }),
  filter: (world) => ({ world, options: { filter: ({ id }) => id !== -2 } }),
  combine: (index) => ({ world: combine(index, ...farParts(index.dimensions)) }),
  moved: (index) => ({ world: translate(index, { x: 64, y: 0, z: 0 }), place: (at) => beside(at, 64, 0, 0) }),
  wrapped,
  stream: streamed,
  turned,
};
