import { STAGGERS } from "../../support/brute/hexagons.js";
import { bodies } from "./bodies.js";
import { plainTiles, plainVoxels, tiles, voxels } from "./cells.js";
import { crowd } from "./crowd.js";
import { hexagons } from "./hexagons.js";
import { quadtree } from "./quadtree.js";
import { partlyLoadedVoxels, wrappedPartlyLoadedVoxels } from "./streamed-voxels.js";
import { terrain } from "./terrain.js";
import { refitted, triangles } from "./triangles.js";
import { instanced } from "./views/instances.js";
import { streamed } from "./views/stream.js";
import { combined, translated } from "./views/views.js";
import { wrapped } from "./views/wrapped.js";

const subject = (name, dimensions, make, traits = "") => ({ name, dimensions, make, traits: traits.split(" ") });

/** A track along x, which starts at 0, that wraps sideways. */
const tube = (site, random, history) => {
  const make = wrapped(streamed("track", [plainTiles, bodies], "x"), ["y"], 80);
  return make({ ...site, centre: { ...site.centre, x: 0 } }, random, history);
};

export const STRUCTURES = [
  subject("plain tiles", 2, plainTiles, "solid joints ties"),
  subject("shaped tiles", 2, tiles, "solid joints oneWay"),
  ...STAGGERS.map((stagger) =>
    subject(`hexagons and diamonds, ${stagger.index} on ${stagger.axis}`, 2, hexagons(stagger), "solid joints oneWay"),
  ),
  subject("2D bodies", 2, bodies, "solid oneWay copies"),
  subject("3D bodies", 3, bodies, "solid oneWay copies"),
  subject("2D crowd", 2, crowd("boxes"), "solid"),
  subject("3D crowd", 3, crowd("boxes"), "solid"),
  subject("plain voxels", 3, plainVoxels, "solid joints ties"),
  subject("shaped voxels", 3, voxels, "solid joints oneWay"),
  subject("triangles", 3, triangles, "joints copies"),
  subject("a MeshTree", 3, refitted, "joints copies"),
  subject("terrain", 3, terrain, "joints"),
  subject("the guide's quadtree", 2, quadtree, "solid oneWay copies"),
];

const VIEWS = [
  subject("combined 2D", 2, combined(tiles, bodies, plainTiles), "solid"),
  subject("combined 3D", 3, combined(voxels, bodies, triangles), "solid"),
  subject("translated tiles", 2, translated(tiles), "solid joints"),
  subject("translated triangles", 3, translated(triangles), "joints"),
  subject("wrapped tiles", 2, wrapped(tiles), "solid"),
  subject("wrapped 2D bodies", 2, wrapped(bodies), "solid"),
  subject("wrapped 3D parts", 3, wrapped(combined(plainVoxels, bodies, triangles)), "solid"),
  subject("2D stream, player frame", 2, streamed("player", [tiles, bodies]), "solid unloaded"),
  subject("3D stream, track frame", 3, streamed("track", [voxels, triangles]), "solid unloaded"),
  subject("2D instances", 2, instanced(combined(tiles, bodies)), "solid"),
  subject("3D instances", 3, instanced(combined(voxels, bodies), { most: 2 }), "solid"),
  subject(
    "stretched instances",
    3,
    instanced(combined(refitted, translated(terrain)), { most: 2, stretch: true }),
    "stretched",
  ),

  subject(
    "nested instances",
    3,
    instanced(combined(instanced(triangles, { most: 1, stretch: true }), instanced(terrain, { most: 1 })), {
      most: 2,
      stretch: true,
    }),
    "stretched",
  ),
  subject(
    "wrapped instances",
    2,
    wrapped(combined(instanced(translated(instanced(bodies, { most: 1 }))), tiles)),
    "solid",
  ),
  subject(
    "an instance of a stream",
    2,
    instanced(streamed("player", [tiles, bodies]), { most: 1, square: true }),
    "solid unloaded",
  ),
  subject("nested translations", 3, translated(combined(translated(voxels), translated(bodies))), "solid"),
  subject("wraps within parts", 2, combined(translated(wrapped(translated(tiles))), bodies), "solid"),
  subject(
    "stream within parts",
    3,
    combined(bodies, translated(streamed("player", [combined(translated(plainVoxels), triangles)]))),
    "solid unloaded",
  ),
  subject(
    "hexagons under views",
    2,
    combined(wrapped(hexagons()), streamed("player", [hexagons()]), instanced(hexagons(), { most: 1 })),
    "solid",
  ),
  subject("quadtrees under views", 2, combined(wrapped(quadtree), streamed("player", [quadtree])), "solid"),
  // The first is no view, but its unloaded space takes as long to check.
  subject("partly loaded voxels", 3, partlyLoadedVoxels, "solid unloaded"),
  subject("partly loaded voxels within parts", 3, combined(bodies, translated(partlyLoadedVoxels)), "solid unloaded"),
  subject(
    "an instance of partly loaded voxels",
    3,
    instanced(partlyLoadedVoxels, { most: 1, square: true }),
    "solid unloaded",
  ),
  subject("wrapped partly loaded voxels", 3, wrappedPartlyLoadedVoxels, "solid unloaded"),
  subject("wrapped stream", 2, tube, "solid unloaded"),
];

/**
 * Every test in this folder runs on each of these, so a new structure or view needs a `Subject` and a line above.
 * The traits say which outcomes its queries must produce: see `expectedOutcomes`.
 */
export const SUBJECTS = [...STRUCTURES, ...VIEWS];
