import { itemsWithin } from "./item.js";
import { magnitudeOf } from "./site.js";

/**
 * A subject is a structure or view, paired with a plain record of what it should hold.
 *
 * Each is made by a function of `(site, random, history)`. `random` decides the contents and `history`
 * only how they get there, so two histories give twins that must answer alike.
 */
export interface Subject {
  index;
  /** The structures under it, each as `{ index, writes }`. A write is a call that changes its contents. */
  sources;
  /** The writes of the outermost view that has any. */
  viewWrites;
  /** At least the items within `reach` of the box `region`; of a repeated item, the images that can matter. */
  items(region, reach);
  /** Convex shapes that cover the space that is not loaded. */
  unloaded();
  /** Adds, moves and deletes. */
  edit();
  /** The largest coordinate in any frame. */
  magnitude: number;
  /** Something in it repeats for ever. */
  wraps: boolean;
}

/** The subject for a single structure. `list` returns all of its items. */
export function structure(site, { index, list, edit, writes }): Subject {
  let items = list();
  return {
    index,
    sources: [{ index, writes }],
    viewWrites: [],
    items: (region, reach) => itemsWithin(items, region, reach),
    unloaded: () => [],
    edit() {
      edit();
      items = list();
    },
    magnitude: magnitudeOf(site),
    wraps: false,
  };
}
