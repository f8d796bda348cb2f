import { isPromise } from "../internal/checks.js";
import { Listeners } from "../internal/events.js";
import { createVec3 } from "../query/input/read-vec.js";
import type { MovedPose } from "../query/search/frames.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Vec3 } from "../query/types.js";
import { checkPart, type View } from "../query/views/view.js";
import type { StreamOptions } from "./options.js";
import type { Stretch } from "./track.js";

interface Failure {
  readonly error: unknown;
  readonly index: number;
}

/** A live segment and the state of its content. */
export class Slot<Design, Content> {
  readonly segment: { index: number; design: Design; content: Content | undefined; offset: Vec3; length: number };
  readonly stretch: Stretch<Design>;
  state: "loading" | "ready" | "failed" | "left" = "loading";
  /** Whether `unload` is owed. */
  hasContent = false;
  geometry: SpatialQuery | undefined;
  failure: Failure | undefined;
  /** Where it begins now, in query coordinates along the direction of travel. */
  position = 0;
  readonly pose: MovedPose;

  constructor(stretch: Stretch<Design>) {
    const { index, design, length } = stretch;
    this.segment = { index, design, content: undefined, offset: createVec3(), length };
    this.stretch = stretch;
    this.pose = { position: this.segment.offset };
  }
}

/** Calls `load`, `geometry` and `unload`, pairs them up whatever the timing, and collects their errors. */
export class Loader<Design, Content> {
  readonly errors = new Listeners<[error: unknown, index: number]>();
  /** A callback of the caller's is running. */
  busy = false;

  readonly #callbacks: Pick<StreamOptions<Design, Content>, "load" | "unload" | "geometry">;
  readonly #owner: View;
  #unreported: Failure[] = [];
  #waiters: (() => void)[] = [];

  constructor({ load, unload, geometry }: StreamOptions<Design, Content>, owner: View) {
    this.#callbacks = { load, unload, geometry };
    this.#owner = owner;
  }

  load(slot: Slot<Design, Content>): void {
    const { load } = this.#callbacks;
    const { design, index } = slot.stretch;
    this.#attempt(slot, (): void => {
      const result = load ? load(design, index) : (design as unknown as Content);
      if (load === undefined || !isPromise(result)) {
        this.#receive(slot, result as Content);
        return;
      }
      Promise.resolve(result as Promise<Content>).then(
        (content) => this.#finishLater(slot, () => this.#receive(slot, content)),
        (error) => this.#finishLater(slot, () => this.#fail(slot, error)),
      );
    });
  }

  unload(slot: Slot<Design, Content>): void {
    slot.geometry = undefined;
    slot.state = "left";
    if (slot.hasContent) this.#attempt(slot, () => this.#giveBack(slot));
  }

  /** Resolves at the next `wake`. */
  changed(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  wake(): void {
    for (const resolve of this.#waiters.splice(0)) resolve();
  }

  /** Gives each error to the listeners. Without any, they wait for `report`. */
  tellListeners(): void {
    while (this.errors.active && this.#unreported.length > 0) {
      const { error, index } = this.#unreported.shift() as Failure;
      this.errors.emit(error, index);
    }
  }

  /** As `tellListeners`, but throws the first error if nobody listens. */
  report(): void {
    this.tellListeners();
    if (this.#unreported.length > 0) throw this.#unreported.splice(0)[0].error;
  }

  /** Notes that the caller has been given this error another way. */
  markReported(failure: Failure): void {
    this.tellListeners();
    this.#unreported = this.#unreported.filter((other) => other !== failure);
  }

  #receive(slot: Slot<Design, Content>, content: Content): void {
    slot.segment.content = content;
    slot.hasContent = true;
    if (slot.state === "left") {
      this.#giveBack(slot);
      return;
    }
    const { geometry } = this.#callbacks;
    const part = geometry?.(content);
    if (part !== undefined) {
      checkPart(`The geometry of segment ${slot.stretch.index}`, part, this.#owner);
      this.#owner.parts.push(part);
    }
    slot.geometry = part;
    slot.state = "ready";
  }

  #giveBack(slot: Slot<Design, Content>): void {
    const { unload } = this.#callbacks;
    slot.hasContent = false;
    unload?.(slot.segment.content as Content, slot.stretch.index);
  }

  #finishLater(slot: Slot<Design, Content>, work: () => void): void {
    this.#attempt(slot, work);
    this.wake();
    this.tellListeners();
  }

  #attempt(slot: Slot<Design, Content>, work: () => void): void {
    this.busy = true;
    try {
      work();
    } catch (error) {
      this.#fail(slot, error);
    }
    this.busy = false;
  }

  #fail(slot: Slot<Design, Content>, error: unknown): void {
    slot.failure = { error, index: slot.stretch.index };
    if (slot.state !== "left") slot.state = "failed";
    this.#unreported.push(slot.failure);
  }
}
