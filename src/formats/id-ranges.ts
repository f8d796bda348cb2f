/** Things that each own the tile ids from their first up to the next one's. */
export class IdRanges<Owner> {
  readonly #ranges: { first: number; owner: Owner }[] = [];

  /** `first` must not be below any earlier one. */
  add(first: number, owner: Owner): void {
    this.#ranges.push({ first, owner });
  }

  /** Who owns an id, and its index among theirs. */
  find(id: number): { owner: Owner; index: number } | undefined {
    let [low, high] = [0, this.#ranges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#ranges[middle].first <= id) low = middle + 1;
      else high = middle;
    }
    if (low === 0 || !Number.isInteger(id)) return undefined;
    const { first, owner } = this.#ranges[low - 1];
    return { owner, index: id - first };
  }
}
