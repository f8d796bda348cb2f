/** What pooled scratch holds between uses, in place of the caller's objects. It is never read. */
export const IDLE = null as never;

/** Scratch for each depth of nesting, since a caller's filter may start another query while one is under way. */
export class Pool<Scratch> {
  readonly #items: Scratch[] = [];
  readonly #create: (depth: number) => Scratch;

  constructor(create: (depth: number) => Scratch) {
    this.#create = create;
  }

  at(depth: number): Scratch {
    const items = this.#items;
    return depth < items.length ? items[depth] : this.#grow(depth);
  }

  #grow(depth: number): Scratch {
    const items = this.#items;
    while (items.length <= depth) items.push(this.#create(items.length));
    return items[depth];
  }
}
