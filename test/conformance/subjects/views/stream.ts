import { SegmentStream } from "partitia";
import { slab } from "../../../support/brute/convex.js";
import { axesOf, scale, UNIT } from "../../../support/brute/vector.js";
import { inPart } from "../item.js";
import { amount, magnitudeOf } from "../site.js";
import { itemsMovedBy } from "./views.js";

const SEGMENTS = 9;

/**
 * A track whose segments share the designs that `makers` make, and overhang their ends. The stream says
 * which segments are live; where they lie, and what is unloaded, is worked out here.
 */
export const streamed = (frame, makers, fixedAxis) => (site, random, history) => {
  const { dimensions, unit } = site;
  const axis = fixedAxis ?? random.pick(axesOf(dimensions));
  const sign = random.pick([1, -1]);
  const designs = makers.map((make) =>
    make({ ...site, centre: { ...site.centre, [axis]: 2 * sign }, radius: dimensions === 2 ? 4 : 3 }, random, history),
  );
  const track = Array.from({ length: SEGMENTS }, (_, i) => ({
    design: i === 4 ? undefined : random.pick(designs),
    length: amount(random, true, 3, 6) * unit,
    arrives: i === 0 || random.chance(0.85),
  }));
  const startOf = (segment) => track.slice(0, segment).reduce((sum, { length }) => sum + length, 0);

  const index = new SegmentStream({
    dimensions,
    frame,
    axis: sign < 0 ? `-${axis}` : axis,
    track,
    segmentLength: ({ length }) => length,
    behind: random.pick([0, 4]) * unit,
    load: (segment) => (segment.arrives ? segment : new Promise(() => {})),
    geometry: ({ design }) => design?.index,
  });

  let travelled = 0;
  const positionOf = (segment) => sign * (startOf(segment) - (frame === "player" ? travelled : 0));
  const loaded = () => index.live.map((segment) => segment.index).filter((i) => track[i].arrives);

  return {
    index,
    sources: designs.flatMap((design) => design.sources),
    viewWrites: [() => index.advance(unit), () => index.seek(0), () => index.dispose()],
    items: (region, reach) =>
      loaded()
        .filter((i) => track[i].design)
        .flatMap((i) =>
          itemsMovedBy(track[i].design, scale(UNIT[axis], positionOf(i)), region, reach).map((item) =>
            inPart(item, i, i),
          ),
        ),
    unloaded() {
      const edges = [-1, ...loaded(), SEGMENTS];
      return edges
        .slice(1)
        .map((end, i) => [edges[i] + 1, end])
        .filter(([from, to]) => from < to)
        .map(([from, to]) => slab(dimensions, axis, positionOf(from), positionOf(to)));
    },
    edit() {
      for (const design of designs) design.edit();
      const step = amount(random, random.chance(0.7), 1, 11) * unit;
      index.advance(step);
      travelled += step;
    },
    magnitude: magnitudeOf(site) + startOf(SEGMENTS),
    wraps: false,
  };
};
