/** A plain generator runs within `update`, so a limit spreads a burst of loads over frames. */
const MIN_LOADS = 48;
export const MIN_IN_FLIGHT = 64;
/** 2^23: the loads in flight borrow at most 16 MiB, unless the least number of them takes more. */
const MAX_VALUES_IN_FLIGHT = 8_388_608;
/** The updates over which demand is averaged. */
const WINDOW = 32;
/** Loading only as fast as anchors ask would never work off a backlog. */
const HEADROOM = 1.5;
/** The updates that a load may take without falling behind. */
const LATENCY = 16;

/** How fast to load, from an exponential moving average of the chunks that anchors ask for in each update. */
export class Pace {
  #rate = 0;
  readonly #maxInFlight: number;

  constructor(chunkVolume: number) {
    this.#maxInFlight = MAX_VALUES_IN_FLIGHT / chunkVolume;
  }

  /** How many loads an update starts by default. */
  get loads(): number {
    return Math.max(MIN_LOADS, Math.ceil(HEADROOM * this.#rate));
  }

  get inFlight(): number {
    return Math.max(MIN_IN_FLIGHT, Math.min(Math.ceil(LATENCY * this.#rate), this.#maxInFlight));
  }

  demand(chunks: number): void {
    this.#rate += chunks / WINDOW;
  }

  tick(): void {
    this.#rate -= this.#rate / WINDOW;
  }
}
