// The k-d tree's nodes and leaves share one array of 32-bit words, depth first, so a leaf is often on its parent's
// cache line.
// A link names a subtree. Its low bits are the axis that the node splits, or LEAF; the rest is its first word.
export const KIND_BITS = 2;
export const KIND_MASK = 3;
export const LEAF = 3;
/** The link to a leaf without triangles. */
export const EMPTY = -1;

// A node starts on an even word: the position of its plane as a double, then the links to below and above it.
export const BELOW = 2;
export const ABOVE = 3;
export const NODE_WORDS = 4;

// A box is its minimum x, y and z, then its maximum.
export const MAX = 3;
export const BOX_STRIDE = 6;

/** No leaf lies deeper, so the stack of a traversal never grows. */
export const MAX_DEPTH = 80;

/** A leaf is a run of references. Each is a triangle's index, with its bits inverted if it is the last of its leaf. */
export function triangleOf(reference: number): number {
  return reference ^ (reference >> 31);
}

/** Doubles need an even word. */
export function evenUp(words: number): number {
  return words + (words & 1);
}
