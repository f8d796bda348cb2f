import { combine, translate } from "partitia";
import { moveBounds } from "../../../support/brute/bounds.js";
import { moved } from "../../../support/brute/convex.js";
import { add, largest, perAxis, scale } from "../../../support/brute/vector.js";
import { inPart, shiftItem } from "../item.js";
import { amount, siteBefore } from "../site.js";

export const itemsMovedBy = (subject, offset, region, reach) =>
  subject.items(moveBounds(region, scale(offset, -1)), reach).map((item) => shiftItem(item, offset));

export const translated = (make) => (site, random, history) => {
  const first = perAxis(site.dimensions, () => random.pick([0, 3, -25, 512]));
  const inner = make(siteBefore(site, first), random, history);
  const offset = scale(first, site.unit);
  return {
    ...inner,
    index: translate(inner.index, offset),
    items: (region, reach) => itemsMovedBy(inner, offset, region, reach),
    unloaded: () => inner.unloaded().map((space) => moved(space, offset)),
    edit() {
      inner.edit();
      const snapped = random.chance(0.7);
      const drift = perAxis(site.dimensions, () => amount(random, snapped, -1, 1));
      // In place, because the view reads its offset at each query.
      Object.assign(offset, scale(add(first, drift), site.unit));
    },
    magnitude: inner.magnitude + largest(offset),
  };
};

export const combined =
  (...makers) =>
  (site, random, history) => {
    const all = makers.map((make) => make(site, random, history));
    const parts = [...all];
    const given = history.int(1, parts.length);
    const index = combine(...parts.slice(0, given).map((part) => part.index));
    for (const part of parts.slice(given)) index.add(part.index);

    const wraps = parts.some((part) => part.wraps);
    return {
      index,
      sources: all.flatMap((part) => part.sources),
      items: (region, reach) => parts.flatMap((part, i) => part.items(region, reach).map((item) => inPart(item, i))),
      viewWrites: [() => index.add(combine(parts[0].index)), () => index.remove(parts[0].index)],
      unloaded: () => parts.flatMap((part) => part.unloaded()),
      edit() {
        for (const part of all) part.edit();
        // The first part becomes the last, and so loses the ties that it won.
        parts.push(parts.shift());
        index.remove(parts.at(-1).index);
        index.add(parts.at(-1).index);
      },
      magnitude: Math.max(...parts.map((part) => part.magnitude)),
      wraps,
    };
  };
