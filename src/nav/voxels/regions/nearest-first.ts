/** A binary heap. */
export class NearestFirst<Item> {
  readonly #distances: number[] = [];
  readonly #items: Item[] = [];

  /** That of `first`; infinite if there is none. */
  get distance(): number {
    return this.#items.length > 0 ? this.#distances[0] : Infinity;
  }

  get first(): Item {
    return this.#items[0];
  }

  add(item: Item, distance: number): void {
    const distances = this.#distances;
    const items = this.#items;
    let hole = items.length;
    for (; hole > 0 && distances[(hole - 1) >> 1] > distance; hole = (hole - 1) >> 1) {
      distances[hole] = distances[(hole - 1) >> 1];
      items[hole] = items[(hole - 1) >> 1];
    }
    distances[hole] = distance;
    items[hole] = item;
  }

  removeFirst(): void {
    const distances = this.#distances;
    const items = this.#items;
    const distance = distances.pop() as number;
    const item = items.pop() as Item;
    if (items.length === 0) return;
    let hole = 0;
    for (let child = 1; child < items.length; child = 2 * hole + 1) {
      if (child + 1 < items.length && distances[child + 1] < distances[child]) child++;
      if (distances[child] >= distance) break;
      distances[hole] = distances[child];
      items[hole] = items[child];
      hole = child;
    }
    distances[hole] = distance;
    items[hole] = item;
  }
}
