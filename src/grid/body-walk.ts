import type { Probe } from "../query/probe.js";
import { reaches } from "../query/reach.js";
import { NONE } from "./body-buckets.js";
import { offerBody } from "./body-offer.js";
import type { BodyStore } from "./body-store.js";
import { type BodyTree, ROOT } from "./body-tree.js";

/** Offers any probe the bodies that it reaches, nearer branches first. */
export function walkTree(probe: Probe, store: BodyStore, tree: BodyTree): void {
  tree.walks++;
  try {
    walk(probe, store, tree);
  } finally {
    tree.walks--;
  }
}

function walk(probe: Probe, store: BodyStore, tree: BodyTree): void {
  const { bounds, leafCount } = tree;
  const { dimensions } = store;
  // One node waits for each level of the tree, which the probe's scratch always has room for.
  const { integers: nodes, reals: entries, item: box } = probe;
  nodes[0] = ROOT;
  entries[0] = 0;
  for (let waiting = 1; waiting > 0; ) {
    const node = nodes[--waiting];
    if (entries[waiting] > probe.limit) continue;
    if (node >= leafCount) {
      offerLeaf(probe, store, tree, node - leafCount);
      continue;
    }
    const first = waiting;
    for (let child = 2 * node; child < 2 * node + 2; child++) {
      box.loadBox(bounds, child, dimensions);
      if (!reaches(probe, box)) continue;
      const at = probe.entry > entries[first] ? first : waiting;
      nodes[waiting] = nodes[first];
      entries[waiting++] = entries[first];
      nodes[at] = child;
      entries[at] = probe.entry;
    }
  }
}

function offerLeaf(probe: Probe, store: BodyStore, tree: BodyTree, leaf: number): void {
  const { buckets } = tree;
  for (let entry = buckets.starts[leaf]; entry < buckets.starts[leaf + 1]; entry++) {
    offerEntry(probe, store, tree, entry);
  }
  for (let entry = buckets.firstStray(leaf); entry !== NONE; entry = buckets.nextStray(entry)) {
    offerEntry(probe, store, tree, entry);
  }
}

function offerEntry(probe: Probe, store: BodyStore, { buckets }: BodyTree, entry: number): void {
  const slot = buckets.slots[entry];
  if (slot === NONE) return;
  probe.item.loadBox(buckets.boxes, entry, store.dimensions);
  if (reaches(probe, probe.item)) offerBody(probe, store, slot);
}
