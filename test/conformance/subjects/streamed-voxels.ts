import { VoxelStore } from "partitia";
import { box } from "../../support/brute/convex.js";
import { add, perAxis, scale, vec, ZERO } from "../../support/brute/vector.js";
import { cells } from "./cells.js";
import { kindsFor } from "./kinds.js";
import { wrapped } from "./views/wrapped.js";

const SIDE = 4;
const ONE = vec(1, 1, 1);
/** The cells are first painted into this many chunks on each side of the middle. */
const PAINTED = 4;
/** In units: beyond any query. */
const FAR = 2 ** 36;

/**
 * A voxel store that keeps some of the 4 × 4 × 4 chunks around its middle, other ones after each edit. The rest go
 * through storage. With `rows`, chunks are kept or dropped in whole rows along x.
 */
export function partlyLoadedVoxels(site, random, history, { rows = false } = {}) {
  const { unit } = site;
  const kinds = kindsFor(3, true);
  const index = new VoxelStore({ voxelSize: unit, chunkSize: SIDE, kinds, storage: new Map(), maxChunks: 0 });
  const middle = perAxis(3, (axis) => Math.round(site.centre[axis]));
  const home = perAxis(3, (axis) => Math.round(middle[axis] / SIDE));
  const cornerOf = (chunk) => scale(scale(add(home, chunk), SIDE), unit);
  const centreOf = (chunk) => cornerOf(add(chunk, scale(ONE, 0.5)));

  function holdOnly(anchors) {
    while (!anchors.every(({ ready }) => ready)) index.update();
    do index.update();
    while (index.stats.dirty > 0);
    return anchors;
  }
  let anchors = holdOnly([index.anchor(centreOf(ZERO), PAINTED)]);
  let missing = [];
  const painted = cells(site, random, history, {
    index,
    size: scale(ONE, unit),
    origin: ZERO,
    kinds,
    middle,
    set: ({ x, y, z }, id) => index.set(x, y, z, id),
  });

  function keepSome() {
    const chosen = Array.from({ length: 64 }, () => random.chance(0.85));
    const all = chosen.map((_, i) => vec((i & 3) - 2, ((i >> 2) & 3) - 2, (i >> 4) - 2));
    // The middle stays, for the tests that write there.
    const stays = (chunk, i) => chosen[rows ? i & ~3 : i] || (chunk.y === 0 && chunk.z === 0);
    missing = all.filter((chunk, i) => !stays(chunk, i));
    for (const anchor of anchors) anchor.release();
    anchors = holdOnly(history.shuffled(all.filter(stays)).map((chunk) => index.anchor(centreOf(chunk), 0)));
  }
  keepSome();

  const isLoaded = ({ cell }) => {
    const { x, y, z } = perAxis(3, (axis) => Math.floor(cell[axis] / SIDE) - home[axis]);
    const inBlock = Math.min(x, y, z) >= -2 && Math.max(x, y, z) < 2;
    return inBlock && !missing.some((chunk) => chunk.x === x && chunk.y === y && chunk.z === z);
  };
  const space = (from, to) => box(3, { min: cornerOf(from), max: cornerOf(to) });
  const far = scale(ONE, FAR);
  const outside = (axis) => [
    space(scale(far, -1), { ...far, [axis]: -2 }),
    space({ ...scale(far, -1), [axis]: 2 }, far),
  ];

  return {
    ...painted,
    sources: [{ index, writes: [...painted.sources[0].writes, () => index.update()] }],
    items: (region, reach) => painted.items(region, reach).filter(isLoaded),
    unloaded: () => [...["x", "y", "z"].flatMap(outside), ...missing.map((chunk) => space(chunk, add(chunk, ONE)))],
    missing: () => missing.map((chunk) => ({ min: cornerOf(chunk), max: cornerOf(add(chunk, ONE)) })),
    edit() {
      anchors.push(...holdOnly([index.anchor(centreOf(ZERO), 2)]));
      painted.edit();
      keepSome();
    },
  };
}

/** It wraps along x, so each missing row is a bar without end. The unloaded space beyond the bounds is not seen. */
export function wrappedPartlyLoadedVoxels(site, random, history) {
  const clearance = 2 * SIDE;
  const make = wrapped((...all) => partlyLoadedVoxels(...all, { rows: true }), ["x"], clearance);
  const subject = make(site, random, history);
  const reach = FAR * site.unit;
  const barOf = ({ min, max }) => box(3, { min: { ...min, x: -reach }, max: { ...max, x: reach } });
  return { ...subject, unloaded: () => subject.missing().map(barOf) };
}
