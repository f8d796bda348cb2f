import { signedDistance } from "../../support/brute/distance.js";
import { distance, equal, largest } from "../../support/brute/vector.js";
import { nameOf } from "../subjects/item.js";
import { show } from "../worlds.js";

/** The part of a world that one query can reach, and how closely its answer is judged. */
export class Scene {
  constructor(world, query, outcomes, region, reach = 0) {
    const { mask = -1, filter, unloaded } = query.options ?? {};
    this.dimensions = world.site.dimensions;
    this.unit = world.site.unit;
    this.outcomes = outcomes;
    this.widen(Math.max(world.magnitude, largest(region.min), largest(region.max)));

    this.nearby = world.items(region, reach + this.slack);
    this.sees = (item) => (item.layers & mask) !== 0 && (!filter || filter(item));
    this.visible = this.nearby.filter(this.sees);
    /** The items that the answer may not pass over. */
    this.required = this.visible.filter((item) => !item.optional);
    this.unloaded = world.unloaded();
    this.stopsAtUnloaded = unloaded !== "empty";
  }

  /** Sets the margins for coordinates up to `magnitude`, if that is more than before. */
  widen(magnitude) {
    this.magnitude = Math.max(this.magnitude ?? 0, magnitude);
    /** Rounding alone: well within the tolerance. */
    this.noise = this.magnitude * 2 ** -47;
    /** Well past the tolerance. What lies between the two may go either way. */
    this.slack = this.magnitude * 2 ** -38;
    /** For contact points and normals, which amplify errors in distance. */
    this.loose = this.slack + this.unit * 2 ** -20;
  }

  /** Counts an outcome, so that a test can show that its queries met each kind. */
  saw(outcome, happened = true) {
    if (happened) this.outcomes.add(outcome);
  }

  /** The item that `match` names, which the query must be allowed to see. */
  itemOf(match) {
    const item = this.nearby.find(
      ({ source, id, cell, segment, instance, offset }) =>
        id === match.id &&
        source === match.source &&
        segment === match.segment &&
        instance === match.instance &&
        equal(cell, match.cell) &&
        distance(offset, match.offset) <= this.slack,
    );
    demand(item, "reported an item that is absent or out of reach");
    demand(this.sees(item), "reported an item that the mask or filter excludes", item);
    return item;
  }

  /** As `itemOf` for a list, which names each item once. */
  itemsOf(matches) {
    const items = matches.map((match) => this.itemOf(match));
    demand(new Set(items.map(nameOf)).size === items.length, "reported an item twice");
    return items;
  }

  /** The least signed distance from `shape` to a piece of `item`. Past `enough` it is only a lower bound. */
  gapTo(shape, item, enough = this.slack) {
    return Math.min(...item.pieces.map((piece) => signedDistance(shape, piece, enough)));
  }

  /** No rounding touched these shapes, so whether they touch or tie is not open to doubt. */
  isExact(...shapes) {
    const snapped = (value) => Number.isInteger((value / this.unit) * 256);
    return (
      Number.isInteger(Math.log2(this.unit)) &&
      shapes.every(({ vertices, radius }) => snapped(radius) && vertices.every((v) => [v.x, v.y, v.z].every(snapped)))
    );
  }

  /** `incomplete` must be set if `shape` enters unloaded space, and clear if `around` is nowhere near any. */
  checkIncomplete({ incomplete }, shape, around = shape) {
    if (this.stopsAtUnloaded && this.unloaded.some((space) => signedDistance(shape, space) < -this.slack)) {
      demand(incomplete === true, "searched unloaded space without saying so");
      this.saw("unloaded");
    }
    if (this.unloaded.every((space) => around && signedDistance(around, space) > this.slack)) {
      demand(incomplete === false, "called a search of loaded space incomplete");
    }
  }
}

export function demand(condition, fault, ...items) {
  if (!condition) throw new Error([`The answer ${fault}`, ...items.map(describeItem)].join("\n"));
}

function describeItem(item) {
  const pieces = item.pieces.map(({ type, vertices, radius }) =>
    type === "box" ? { min: vertices[0], max: vertices.at(-1) } : { vertices, radius },
  );
  return `${nameOf(item)}: ${show({ pieces, offset: item.offset, oneWay: item.oneWay })}`;
}
