// One model held six ways, each asked the same six queries. Run `npm start`, or `npm start -- model.obj`.

import { resolve } from "node:path";
import {
  BodyGrid,
  type Bounds,
  createHit,
  Hits,
  Matches,
  MeshTree,
  SegmentStream,
  type SpatialQuery,
  TileGrid,
  translate,
  type Vec3,
  VoxelStore,
  WrapBounds,
  wrapAround,
} from "partitia";
import { loadModel } from "./model.js";
import { writePicture } from "./picture.js";
import { printTable } from "./table.js";

// The model comes centred on the origin, 100 units long.
const model = loadModel(process.argv[2]);
const { half } = model;

const triangles = new MeshTree(model);

// Reusing result lists spares the garbage collector.
const matches = new Matches();
const hits = new Hits();

/** Touching is not overlapping, so the box grows a little: a face on the border of two cells must fill one. */
function meetsModel({ min, max }: Bounds): boolean {
  const grown = { min, max: { x: max.x + 0.001, y: max.y + 0.001, z: max.z + 0.001 } };
  return triangles.overlap(grown, undefined, matches).length > 0;
}

// Voxels: every cell that a triangle enters.
const voxels = new VoxelStore({ voxelSize: 1.25 });
for (const { x, y, z } of cellsOverModel(voxels.voxelSize)) {
  if (meetsModel(voxels.cellBox(x, y, z))) voxels.set(x, y, z, 1);
}

// Bodies: a bead on the surface by each voxel, wherever there is still room for one.
const bodies = new BodyGrid({ dimensions: 3 });
for (const { cell } of voxels.overlap({ center: { x: 0, y: 0, z: 0 }, radius: 100 }).sort()) {
  const [surface] = triangles.nearest(voxels.cellBox(cell.x, cell.y, cell.z).min, undefined, hits);
  if (bodies.overlap({ center: surface.point, radius: 0.6 }, undefined, matches).length > 0) continue;
  bodies.set(bodies.size, { center: surface.point, radius: 1.5 });
}

// Tiles: a slice through the middle, in 2D.
const tiles = new TileGrid({ tileSize: 1 });
for (let y = -51; y < 50; y++) {
  for (let x = -51; x < 50; x++) {
    if (meetsModel({ min: { x, y, z: -4 }, max: { x: x + 1, y: y + 1, z: 4 } })) tiles.set(x, y, 1);
  }
}

// A looping track of all three, which moves past a player who stays at the origin.
const segmentLength = 2 * half.z + 40;
const track = new SegmentStream<SpatialQuery>({
  dimensions: 3,
  track: [triangles, voxels, bodies],
  loop: true,
  axis: "-z",
  segmentLength,
  initial: 9,
  geometry: (part) => translate(part, { x: 0, y: 0, z: -segmentLength / 2 }),
});
track.advance(4.5 * segmentLength);

// A map that wraps around, so that the one model shows again in every direction.
const map = WrapBounds.centered({ x: 2 * half.x + 50, y: 200, z: 2 * half.z + 80 }, { axes: ["x", "z"] });
const wrapped = wrapAround(triangles, map);

/** The six queries at a given `x`. Nothing here knows which structure it asks; a 2D one ignores `z`. */
function queriesOf(world: SpatialQuery) {
  const hit = createHit();
  const above = (x: number) => ({ x, y: 60, z: 0 });
  const middle = (x: number) => ({ x, y: 0, z: 0 });
  const down = { x: 0, y: -120, z: 0 };
  return {
    overlapPoint: (x: number) => world.overlapPoint(middle(x), undefined, matches),
    overlap: (x: number) => world.overlap({ center: middle(x), radius: 3 }, undefined, matches),
    raycast: (x: number) => world.raycast({ origin: above(x), direction: down }, undefined, hit),
    raycastAll: (x: number) => world.raycastAll({ origin: above(x), direction: down }, undefined, hits),
    sweep: (x: number) => world.sweep({ center: above(x), radius: 1 }, down, undefined, hit),
    nearest: (x: number) => (world.nearest(above(x), undefined, hits).length > 0 ? hits.at(0, hit) : null),
  };
}

const worlds = { triangles, voxels, bodies, tiles, track, wrapped };
console.log(`${model.name}: ${triangles.size} triangles in a MeshTree, ${bodies.size} bodies, ${tiles.size} tiles\n`);
printTable(worlds, queriesOf);
writePicture("tour.png", worlds, half);
console.log(`\nDrew ${resolve("tour.png")} with the same queries.`);

function* cellsOverModel(size: number): Generator<Vec3> {
  const [nx, ny, nz] = [half.x, half.y, half.z].map((extent) => Math.floor(extent / size) + 1);
  for (let z = -nz; z < nz; z++) {
    for (let y = -ny; y < ny; y++) {
      for (let x = -nx; x < nx; x++) yield { x, y, z };
    }
  }
}
