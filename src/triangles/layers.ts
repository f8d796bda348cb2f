/** The layers of a mesh's triangles. */
export class TriangleLayers {
  /** One for each triangle, or one for all. */
  readonly masks: Int32Array;
  /** Turns a triangle into its index in `masks`: all bits, or none when they share one entry. */
  readonly #indexMask: number = 0;
  readonly #inUse: number = 0;
  readonly #ofAll: number = 0;

  constructor(masks: Int32Array) {
    this.masks = masks;
    this.#indexMask = masks.length > 1 ? -1 : 0;
    this.#inUse = masks.reduce((all, mask) => all | mask, 0);
    this.#ofAll = masks.reduce((all, mask) => all & mask, -1);
  }

  isAnyOn(mask: number): boolean {
    return (this.#inUse & mask) !== 0;
  }

  /** True only if every triangle is. */
  areAllOn(mask: number): boolean {
    return (this.#ofAll & mask) !== 0;
  }

  isOn(triangle: number, mask: number): boolean {
    return (this.masks[triangle & this.#indexMask] & mask) !== 0;
  }
}
