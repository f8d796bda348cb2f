// The kernel's memory, in bytes. This file is both AssemblyScript and TypeScript.

// A tree is one block: a header, its vertices, its triangles in the order of the leaves, and its nodes. Nothing in it is
// an address, so it can be moved.
export const TRIANGLES_AT = 0;
export const NODES_AT = 4;
export const NODE_COUNT = 8;
/** Each is three Float32. Loads read one more, so a triangle or some padding must follow. */
export const VERTICES = 16;
export const VERTEX_BYTES = 12;

/** A triangle is the numbers of its three vertices, then its own. */
export const TRIANGLE_ID = 12;
export const TRIANGLE_BYTES = 16;

// A node has four children, side by side: the least x, y and z of each, then the greatest, then their links.
export const LANE_BYTES = 16;
export const MAX_SIDES = 48;
export const LINKS = 96;
export const NODE_BYTES = 112;
// A link is a node's offset among the nodes. For a leaf it is the complement of its first triangle's offset, plus how
// many it has. A missing child is a leaf of none, with an inverted box.
export const LEAF_SIZE = 4;
export const LEAF_COUNT_MASK = 15;
/** Below this depth the build halves by count, so no tree is more than 16 levels deeper. */
export const MAX_SAH_DEPTH = 32;

/** What the build needs for each triangle, past the nodes. */
export const BUILD_BYTES = 32;

// A query is a block too. Its vectors are three Float32, in the tree's frame.
/** Around the shape, where it starts. */
export const LOW = 0;
export const HIGH = 12;
/** Of unit length, or zero. */
export const MOVE = 24;
export const INVERSE = 36;
// The shape is a box around a centre, stretched both ways along a segment, and rounded by a radius.
export const CENTER = 48;
export const HALF_BOX = 60;
export const HALF_SEGMENT = 72;
/** For a ray, in their place: two unit axes square to it, u and v, as ux, uy = vx, uz, vy and vz. */
export const ACROSS = 60;
export const RADIUS = 84;
/** A distance: along the move, or from the centre. */
export const LIMIT = 88;
export const PLANE_COUNT = 92;
export const PLANES = 96;
export const MAX_PLANES = 8;
/** The offsets of the triangles that may answer. */
export const FOUND = 224;
export const MAX_FOUND = 16;
/** The bytes of `STACK` in use. Each entry is a link, and how soon the query reaches it. */
export const TOP = 288;
/**
 * A triangle's score is how far the query goes to meet it, or for a sweep that begins in it, minus the depth. While only
 * the best is wanted and none can be refused, this is a score that some triangle surely reaches. Otherwise it is NaN.
 */
export const BEST = 292;
/** The radius less its margins, or negative if the shape is not round. */
export const LEAST_RADIUS = 296;
/** Scratch for four lanes. */
export const ENTRIES = 304;
/** For each triangle found, a score that it cannot beat. */
export const BOUNDS = 320;
export const STACK = 384;
export const QUERY_BYTES = 1664;

/** The kernel's own scratch begins here, and blocks after it. */
export const SCRATCH = 1024;
export const FIRST_BLOCK = 16384;

/** 2^-20: covers the rounding of a few steps in Float32, as a share of the numbers in them. */
export const ROUNDING = 0.00000095367431640625;
