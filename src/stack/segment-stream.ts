import { checkNonNegative } from "../internal/checks.js";
import { Listeners, subscribe } from "../internal/events.js";
import type { Extent } from "../query/extent.js";
import { createVec3, readVec } from "../query/input/read-vec.js";
import type { Frames } from "../query/search/frames.js";
import type { Vec } from "../query/types.js";
import { View } from "../query/views/view.js";
import { Layout } from "./layout.js";
import { Loader, Slot } from "./loader.js";
import { checkOptions, readHeading, readReach, type Segment, type StreamOptions } from "./options.js";
import { sumError } from "./sum-error.js";
import { Track } from "./track.js";
import { nextChange, planWindow, type Reach, type Window } from "./window.js";

const checkedPoint = /* @__PURE__ */ createVec3();

/**
 * A track of segments, a few of them live at a time: each is loaded ahead of the player and unloaded behind.
 * The segment just passed stays live, and so does any whose geometry reaches into it or beyond.
 * Queries see the live segments' geometry. Space before the track and past its end is empty; any other track
 * without content is unloaded.
 *
 * An error from `load`, `geometry` or `unload` goes to the "error" listeners. Without any, `settle` rejects with
 * it, or else `advance`, `seek` or `dispose` throws it once its own work is done.
 */
export class SegmentStream<Design, Content = Design> extends View {
  readonly #track: Track<Design>;
  readonly #reach: Reach;
  readonly #loader: Loader<Design, Content>;
  readonly #layout: Layout<Design, Content>;
  readonly #events = {
    pass: new Listeners<[index: number]>(),
    finish: new Listeners<[]>(),
    /** Advances whose events are due, as the windows before and after. */
    due: [] as [Window<Design>, Window<Design>][],
  };
  /** `error` is what rounding has left out of the distance, so that many small moves add up to one large one. */
  readonly #travel = { distance: 0, error: 0, nextChange: 0, movesTrack: true };

  #window: Window<Design>;
  #live: readonly Segment<Design, Content>[] = [];
  #disposed = false;

  /**
   * Starts at distance 0, and starts the first loads.
   * @throws `RangeError` or `TypeError` for a bad option or an empty track.
   */
  constructor(options: StreamOptions<Design, Content>) {
    super(checkOptions(options), []);
    this.#reach = readReach(options);
    this.#layout = new Layout(readHeading(options.axis, this.dimensions));
    this.#travel.movesTrack = options.frame !== "track";
    this.#track = new Track(options.track, options.segmentLength, options.loop ?? false);
    this.#loader = new Loader(options, this);
    this.#window = this.#plan(0);
    this.#show(this.#window, false);
    // Nobody can be listening yet.
    Promise.resolve().then(() => this.#loader.tellListeners());
  }

  /** Travelled since the start of the track. It keeps counting past the end. */
  get distance(): number {
    return this.#travel.distance;
  }

  /** In running order. A change of segments makes a new array. */
  get live(): readonly Segment<Design, Content>[] {
    return this.#live;
  }

  /** The distance has reached the end of the track. */
  get finished(): boolean {
    return this.#window.finished;
  }

  /** The distance at the end of the last segment passed; after `seek`, at the start of the one reached. */
  get checkpoint(): number {
    const { current, finished } = this.#window;
    return finished ? current.end : current.start;
  }

  /**
   * Moves forwards, unloads and loads, then emits a "pass" for every segment passed, and "finish" at the end.
   * @throws `RangeError`, changing nothing, if `distance` is negative or passes more than 2^20 segments.
   */
  advance(distance: number): void {
    this.#checkMovable();
    const step = checkNonNegative("distance", distance) + this.#travel.error;
    const total = checkNonNegative("The total distance", this.#travel.distance + step);
    const before = this.#window;
    const after = total < this.#travel.nextChange ? before : this.#plan(total, before);
    this.#travel.error = sumError(this.#travel.distance, step, total);
    this.#travel.distance = total;
    if (after === before) {
      this.#place();
    } else {
      this.#show(after, false);
      this.#announce(before, after);
    }
    this.#loader.report();
  }

  /**
   * Jumps either way without passing the segments between: `seek(checkpoint)`, or `seek(0)` to restart.
   * Segments that stay live keep their content, and failed ones are loaded again.
   * @throws `RangeError`, changing nothing, if `distance` is negative.
   */
  seek(distance: number): void {
    this.#checkMovable();
    const window = this.#plan(checkNonNegative("distance", distance));
    this.#travel.distance = distance + 0;
    this.#travel.error = 0;
    this.#show(window, true);
    this.#loader.report();
  }

  /** The live segment that `point` is level with, however far to the side. A joint belongs to the later one. */
  segmentAt(point: Vec): Segment<Design, Content> | undefined {
    readVec(point, this.dimensions === 2, checkedPoint, "point");
    return this.#layout.slotAt(checkedPoint)?.segment;
  }

  /** Resolves once every live segment has its content; rejects if one failed. */
  async settle(): Promise<void> {
    while (this.#layout.slots.some((slot) => slot.state !== "ready")) {
      const failure = this.#layout.slots.find((slot) => slot.failure)?.failure;
      if (failure) {
        this.#loader.markReported(failure);
        throw failure.error;
      }
      await this.#loader.changed();
    }
  }

  /** Unloads everything. Afterwards `advance` and `seek` throw, and the whole track answers as unloaded. */
  dispose(): void {
    if (this.#disposed) return;
    this.#checkMovable();
    this.#disposed = true;
    this.#show({ ...this.#window, live: [], first: Infinity, next: undefined }, false);
    this.#loader.report();
  }

  /** Calls `listener` for each segment whose end `advance` reaches. Returns the function that removes it. */
  on(event: "pass", listener: (index: number) => void): () => void;
  /** Calls `listener` when `advance` reaches the end of the track. Returns the function that removes it. */
  on(event: "finish", listener: () => void): () => void;
  /** Calls `listener` when `load`, `geometry` or `unload` fails. Returns the function that removes it. */
  on(event: "error", listener: (error: unknown, index: number) => void): () => void;
  on(event: string, listener: unknown): () => void {
    return subscribe(
      { pass: this.#events.pass, finish: this.#events.finish, error: this.#loader.errors },
      event,
      listener,
    );
  }

  /** @internal */
  search(frames: Frames): void {
    this.#layout.search(frames, this);
  }

  /** @internal */
  measure(out: Extent): void {
    this.#layout.measure(out);
  }

  #checkMovable(): void {
    this.checkEditable();
    if (this.#disposed) throw new Error("The stream is disposed; make a new one.");
    if (this.#loader.busy) throw new Error("A stream cannot move from its own load, unload or geometry callback.");
  }

  #plan(distance: number, from?: Window<Design>): Window<Design> {
    return planWindow(this.#track, this.#reach, this.#layout.measureOverhangs(), distance, from);
  }

  /** Makes `window` the live one. The caller's code only runs once the stream is whole again. */
  #show(window: Window<Design>, retryFailed: boolean): void {
    const layout = this.#layout;
    const old = layout.slots;
    const oldFirst = old[0]?.stretch.index ?? 0;
    const arriving: Slot<Design, Content>[] = [];
    const slots = window.live.map((stretch) => {
      const slot = old[stretch.index - oldFirst];
      if (slot && !(retryFailed && slot.state === "failed")) return slot;
      const fresh = new Slot<Design, Content>(stretch);
      arriving.push(fresh);
      return fresh;
    });

    this.#window = window;
    this.#travel.nextChange = nextChange(window, this.#reach);
    const leaving = old.filter((slot) => slots[slot.stretch.index - window.first] !== slot);
    if (arriving.length + leaving.length > 0) this.#live = slots.map((slot) => slot.segment);
    layout.slots = slots;
    this.parts.length = 0;
    for (const { geometry } of slots) if (geometry) this.parts.push(geometry);
    layout.hasTrackBehind = window.first > 0;
    layout.hasTrackAhead = window.next !== undefined;
    this.#place();

    for (const slot of leaving) this.#loader.unload(slot);
    for (const slot of arriving) this.#loader.load(slot);
    this.#loader.wake();
  }

  #place(): void {
    const layout = this.#layout;
    layout.trackStart = this.#travel.movesTrack ? -this.#travel.distance : 0;
    layout.trackEnd = layout.trackStart + this.#track.end;
    if (!this.#travel.movesTrack) {
      layout.placeAtRest();
      return;
    }
    const { current, first } = this.#window;
    const at = layout.slots.length > 0 ? current.index - first : 0;
    // A joint is passed by the rounded distance, so the error must not put the player back before it.
    const position = Math.min(current.start - this.#travel.distance - this.#travel.error, 0);
    if (layout.slots.length > 0) layout.slots[at].position = position;
    layout.placeAround(at);
  }

  /** A listener that throws does not keep the later events from the others, and one that advances waits its turn. */
  #announce(from: Window<Design>, to: Window<Design>): void {
    if (this.#events.due.push([from, to]) > 1) return;
    const errors: unknown[] = [];
    const attempt = (emit: () => void): void => {
      try {
        if (!this.#disposed) emit();
      } catch (error) {
        errors.push(error);
      }
    };
    const passed = ({ current, finished }: Window<Design>): number => current.index + Number(finished);
    for (const [before, after] of this.#events.due) {
      for (let index = passed(before); index < passed(after); index++) attempt(() => this.#events.pass.emit(index));
      if (after.finished && !before.finished) attempt(() => this.#events.finish.emit());
    }
    this.#events.due.length = 0;
    if (errors.length > 0) throw errors[0];
  }
}
