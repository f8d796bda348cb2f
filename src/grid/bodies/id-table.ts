export const ABSENT = -1;

// Each place holds an id and its slot plus one, so that a zeroed place is free.
const ID = 0;
const SLOT = 1;
const PLACE_STRIDE = 2;
const MIN_PLACES = 8;
/** 2^32 over the golden ratio, which spreads ids that follow each other. */
const SPREAD = 0x9e3779b1 | 0;

/** Maps ids, as signed 32-bit integers, to slots. Unlike a `Map`, it makes no garbage as they come and go. */
export class IdTable {
  size = 0;
  #places = new Int32Array(MIN_PLACES * PLACE_STRIDE);

  get(id: number): number {
    return this.#places[this.#find(id) + SLOT] - 1;
  }

  /** The id must be new. */
  add(id: number, slot: number): void {
    if (2 * PLACE_STRIDE * ++this.size > this.#places.length) this.#resize(2 * this.#places.length);
    this.#write(id, slot + 1);
  }

  /** The id must be there. */
  remove(id: number): void {
    const places = this.#places;
    const mask = places.length - 1;
    let gap = this.#find(id);
    // Ids that had to step over this one move back, so that no search stops short at the gap.
    for (let at = (gap + PLACE_STRIDE) & mask; places[at + SLOT] !== 0; at = (at + PLACE_STRIDE) & mask) {
      if (((at - this.#home(places[at + ID])) & mask) < ((at - gap) & mask)) continue;
      places[gap + ID] = places[at + ID];
      places[gap + SLOT] = places[at + SLOT];
      gap = at;
    }
    places[gap + SLOT] = 0;
    if (16 * PLACE_STRIDE * (--this.size + MIN_PLACES) < places.length) this.#resize(places.length / 4);
  }

  #home(id: number): number {
    return (Math.imul(id, SPREAD) >>> (Math.clz32(this.#places.length) + 2)) * PLACE_STRIDE;
  }

  /** The place that holds the id, or the free one where it would go. */
  #find(id: number): number {
    const places = this.#places;
    let at = this.#home(id);
    while (places[at + SLOT] !== 0 && places[at + ID] !== id) at = (at + PLACE_STRIDE) & (places.length - 1);
    return at;
  }

  #write(id: number, slotPlusOne: number): void {
    const at = this.#find(id);
    this.#places[at + ID] = id;
    this.#places[at + SLOT] = slotPlusOne;
  }

  #resize(length: number): void {
    const old = this.#places;
    this.#places = new Int32Array(length);
    for (let at = 0; at < old.length; at += PLACE_STRIDE) {
      if (old[at + SLOT] !== 0) this.#write(old[at + ID], old[at + SLOT]);
    }
  }
}
