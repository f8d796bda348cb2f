import { Extent } from "../query/extent.js";
import { descend, enter, type Frames } from "../query/search/frames.js";
import { offerUnloaded } from "../query/search/unloaded.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Vec3 } from "../query/types.js";
import { mayReach } from "../query/views/view.js";
import type { Slot } from "./loader.js";
import type { Overhangs } from "./window.js";

/** Where the live segments lie in query coordinates, and what a search meets there. */
export class Layout<Design, Content> {
  slots: readonly Slot<Design, Content>[] = [];
  // Along the direction of travel. The track is unloaded from its start to the live part, and from there to its end.
  trackStart = 0;
  trackEnd = 0;
  hasTrackBehind = false;
  hasTrackAhead = false;
  #liveStart = 0;
  #liveEnd = 0;
  #longestOverhang = 0;

  readonly #heading: Readonly<Vec3>;
  readonly #partExtent = new Extent();
  /** The stretch of unloaded track on offer. */
  readonly #gap = new Float64Array(2);

  constructor(heading: Vec3) {
    this.#heading = heading;
  }

  /** Leaves the track where it was laid. */
  placeAtRest(): void {
    for (const slot of this.slots) slot.position = slot.stretch.start;
    this.#liveEnd = this.slots.at(-1)?.stretch.end ?? this.trackEnd;
    this.#writeOffsets();
  }

  /** Sums the lengths outwards from slot `from`, whose position is set, so that joints stay closed at any distance. */
  placeAround(from: number): void {
    const { slots } = this;
    const last = slots.length - 1;
    for (let i = from; i < last; i++) slots[i + 1].position = slots[i].position + slots[i].stretch.length;
    for (let i = from - 1; i >= 0; i--) slots[i].position = slots[i + 1].position - slots[i].stretch.length;
    this.#liveEnd = last < 0 ? this.trackEnd : slots[last].position + slots[last].stretch.length;
    this.#writeOffsets();
  }

  slotAt(point: Vec3): Slot<Design, Content> | undefined {
    const { slots } = this;
    const { x, y, z } = this.#heading;
    const position = point.x * x + point.y * y + point.z * z;
    if (position >= this.#liveEnd) return undefined;
    for (let i = slots.length - 1; i >= 0; i--) {
      if (slots[i].position <= position) return slots[i];
    }
    return undefined;
  }

  /** Geometry may stick out of its segment, so it goes by its own bounds. */
  search(frames: Frames, stream: SpatialQuery): void {
    const { slots } = this;
    const outerSegment = frames.segment;
    const gap = this.#gap;
    for (let i = 0; i < slots.length; i++) {
      const { state, geometry, segment, position, pose } = slots[i];
      frames.segment = segment.index;
      if (geometry !== undefined && mayReach(frames, geometry, pose, this.#partExtent)) {
        descend(frames, geometry, pose, 2 * i);
      }
      if (state === "ready") continue;
      gap[0] = position;
      gap[1] = i + 1 < slots.length ? slots[i + 1].position : this.#liveEnd;
      this.#offerGap(frames, stream, 2 * i + 1);
    }
    frames.segment = outerSegment;

    gap[0] = this.trackStart;
    gap[1] = this.#liveStart;
    if (this.hasTrackBehind) this.#offerGap(frames, stream, 2 * slots.length);
    gap[0] = this.#liveEnd;
    gap[1] = this.trackEnd;
    if (this.hasTrackAhead) this.#offerGap(frames, stream, 2 * slots.length + 1);
  }

  measure(out: Extent): void {
    const { slots } = this;
    const part = this.#partExtent;
    out.clear();
    out.mayBeUnloaded = true;
    for (let i = 0; i < slots.length; i++) {
      const { geometry, segment } = slots[i];
      if (geometry === undefined) continue;
      geometry.measure(part);
      part.move(segment.offset);
      out.include(part);
    }
  }

  /** As the geometry is now. A segment that is not in memory is taken to overhang as far as any has. */
  measureOverhangs(): Overhangs {
    const { x, y, z } = this.#heading;
    const axis = x !== 0 ? "x" : y !== 0 ? "y" : "z";
    const part = this.#partExtent;
    const known = new Map<number, number>();
    for (const { state, geometry, stretch } of this.slots) {
      if (state !== "ready") continue;
      part.clear();
      geometry?.measure(part);
      const overhang = Math.max((x + y + z > 0 ? part.max[axis] : -part.min[axis]) - stretch.length, 0);
      known.set(stretch.index, overhang);
      this.#longestOverhang = Math.max(this.#longestOverhang, overhang);
    }
    const longest = this.#longestOverhang;
    return { longest, of: (index: number): number => known.get(index) ?? longest };
  }

  #writeOffsets(): void {
    const { slots } = this;
    const { x, y, z } = this.#heading;
    this.#liveStart = slots.length > 0 ? slots[0].position : this.trackEnd;
    for (let i = 0; i < slots.length; i++) {
      const { position, segment } = slots[i];
      // Adding zero turns -0 into 0.
      segment.offset.x = position * x + 0;
      segment.offset.y = position * y + 0;
      segment.offset.z = position * z + 0;
    }
  }

  /** Unloaded track is a slab across all of space. */
  #offerGap(frames: Frames, stream: SpatialQuery, key: number): void {
    const { x, y, z } = this.#heading;
    const forwards = x + y + z > 0;
    const min = forwards ? this.#gap[0] : -this.#gap[1];
    const max = forwards ? this.#gap[1] : -this.#gap[0];
    const { item } = frames;
    item.setAllSpace();
    if (x !== 0) {
      item.minX = min;
      item.maxX = max;
    } else if (y !== 0) {
      item.minY = min;
      item.maxY = max;
    } else {
      item.minZ = min;
      item.maxZ = max;
    }
    enter(frames, stream, key);
    offerUnloaded(frames, item);
  }
}
