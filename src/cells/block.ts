/** A box of cells, with `max` excluded. In 2D it runs from 0 to 1 in z. */
export class Block {
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;

  get empty(): boolean {
    return this.minX >= this.maxX || this.minY >= this.maxY || this.minZ >= this.maxZ;
  }

  get volume(): number {
    return (this.maxX - this.minX) * (this.maxY - this.minY) * (this.maxZ - this.minZ);
  }

  /** One whole number that came out of a vector as a double would make V8 box these fields in every block. */
  set(minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number): void {
    this.minX = minX | 0;
    this.minY = minY | 0;
    this.minZ = minZ | 0;
    this.maxX = maxX | 0;
    this.maxY = maxY | 0;
    this.maxZ = maxZ | 0;
  }

  copy(other: Block): void {
    this.set(other.minX, other.minY, other.minZ, other.maxX, other.maxY, other.maxZ);
  }

  /** Becomes the cells that are in both. Returns whether there are any. */
  setIntersection(a: Block, b: Block): boolean {
    this.minX = Math.max(a.minX, b.minX);
    this.minY = Math.max(a.minY, b.minY);
    this.minZ = Math.max(a.minZ, b.minZ);
    this.maxX = Math.min(a.maxX, b.maxX);
    this.maxY = Math.min(a.maxY, b.maxY);
    this.maxZ = Math.min(a.maxZ, b.maxZ);
    return !this.empty;
  }

  /** Grows to hold `other`. */
  include(other: Block): void {
    if (this.empty) this.copy(other);
    this.minX = Math.min(this.minX, other.minX);
    this.minY = Math.min(this.minY, other.minY);
    this.minZ = Math.min(this.minZ, other.minZ);
    this.maxX = Math.max(this.maxX, other.maxX);
    this.maxY = Math.max(this.maxY, other.maxY);
    this.maxZ = Math.max(this.maxZ, other.maxZ);
  }

  has(x: number, y: number, z: number): boolean {
    return x >= this.minX && y >= this.minY && z >= this.minZ && x < this.maxX && y < this.maxY && z < this.maxZ;
  }

  /** Where a cell comes in the order of `visit`. The block must have fewer than 2^31. */
  indexOf(x: number, y: number, z: number): number {
    const { minX, minY } = this;
    return (x - minX + Math.imul(this.maxX - minX, y - minY + Math.imul(this.maxY - minY, z - this.minZ))) | 0;
  }

  /** Goes along x, then y, then z. */
  visit(action: (x: number, y: number, z: number) => void): void {
    for (let z = this.minZ; z < this.maxZ; z++) {
      for (let y = this.minY; y < this.maxY; y++) {
        for (let x = this.minX; x < this.maxX; x++) action(x, y, z);
      }
    }
  }

  equals(other: Block): boolean {
    const sameMin = this.minX === other.minX && this.minY === other.minY && this.minZ === other.minZ;
    return sameMin && this.maxX === other.maxX && this.maxY === other.maxY && this.maxZ === other.maxZ;
  }
}
