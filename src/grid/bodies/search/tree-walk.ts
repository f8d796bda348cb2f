import { Pool } from "../../../internal/pool.js";
import type { Search } from "../../../query/search/search.js";
import type { BodyStore } from "../body-store.js";
import { type BodyTree, ROOT } from "../index/body-tree.js";
import { NONE } from "../index/buckets.js";
import { offerBody } from "./offer.js";

/** One node waits for each level of the tree. */
const stacks = /* @__PURE__ */ new Pool(() => ({ nodes: new Int32Array(32), entries: new Float64Array(32) }));

/** Offers any search the bodies that it reaches, nearer branches first. */
export function walkTree(search: Search, store: BodyStore, tree: BodyTree): void {
  tree.walks++;
  try {
    walk(search, store, tree);
  } finally {
    tree.walks--;
  }
}

function walk(search: Search, store: BodyStore, tree: BodyTree): void {
  const { bounds, leafCount } = tree;
  const { dimensions } = store;
  const { nodes, entries } = stacks.at(search.depth);
  const { item: box } = search;
  nodes[0] = ROOT;
  entries[0] = 0;
  for (let waiting = 1; waiting > 0; ) {
    const node = nodes[--waiting];
    if (entries[waiting] > search.limit) continue;
    if (node >= leafCount) {
      offerLeaf(search, store, tree, node - leafCount);
      continue;
    }
    const first = waiting;
    for (let child = 2 * node; child < 2 * node + 2; child++) {
      box.loadBox(bounds, child, dimensions);
      if (!search.reaches(box)) continue;
      const at = search.entry > entries[first] ? first : waiting;
      nodes[waiting] = nodes[first];
      entries[waiting++] = entries[first];
      nodes[at] = child;
      entries[at] = search.entry;
    }
  }
}

function offerLeaf(search: Search, store: BodyStore, tree: BodyTree, leaf: number): void {
  const { buckets } = tree;
  for (let entry = buckets.starts[leaf]; entry < buckets.starts[leaf + 1]; entry++) {
    offerEntry(search, store, tree, entry);
  }
  for (let entry = buckets.firstStray(leaf); entry !== NONE; entry = buckets.nextStray(entry)) {
    offerEntry(search, store, tree, entry);
  }
}

function offerEntry(search: Search, store: BodyStore, { buckets }: BodyTree, entry: number): void {
  const slot = buckets.slots[entry];
  if (slot === NONE) return;
  search.item.loadBox(buckets.boxes, entry, store.dimensions);
  if (search.reaches(search.item)) offerBody(search, store, slot);
}
