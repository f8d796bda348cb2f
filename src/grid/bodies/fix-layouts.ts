import { PairSearch } from "../pairs/pair-search.js";
import { PairTest } from "../pairs/pair-test.js";
import { BodyIndex } from "./body-index.js";
import { BodyStore } from "./body-store.js";
import { Tier } from "./index/tier.js";

let areLayoutsFixed = false;

/**
 * V8 fixes the size of a class's objects when it makes the seventh. If the others have been collected by then, as from
 * one level to the next, it leaves no room for fields, and they are three times as slow for good. So seven are made at once.
 */
export function fixLayouts(): void {
  if (areLayoutsFixed) return;
  areLayoutsFixed = true;
  for (let i = 0; i < 7; i++) {
    const store = new BodyStore(2);
    new BodyIndex(store, 0);
    new PairSearch(new PairTest(store), 0);
    new Tier(2, 1);
  }
}
