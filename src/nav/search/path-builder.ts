import type { Lattice } from "../../cells/lattice.js";
import type { Vec3 } from "../../query/types.js";

/** A place this near to a cell's centre, in cells, is at it: going through world coordinates rounds. */
const SNAP = 1e-6;

/** Collects a path. It works in cells, where whole numbers are centres, or for a walker's y the floor. */
export class PathBuilder {
  cost = 0.5;
  /** Three for each point. Lowering it takes points back. */
  size = 0;
  /** x, y and z of each point. */
  readonly #places: number[] = [0.5];
  /** The direction of the last point, as a number, if `go` added it. */
  #heading = 0;
  readonly #lattice: Lattice;
  readonly #walks: boolean;

  constructor(lattice: Lattice, walks: boolean) {
    this.#lattice = lattice;
    this.#walks = walks;
  }

  begin({ x, y, z }: Vec3): void {
    this.cost = this.size = this.#heading = 0;
    this.add(x, y, z);
  }

  /** Adds a point, unless it is the last one. */
  add(x: number, y: number, z: number): void {
    const places = this.#places;
    const end = this.size;
    if (end > 0 && places[end - 3] === x && places[end - 2] === y && places[end - 1] === z) return;
    places[end] = x;
    places[end + 1] = y;
    places[end + 2] = z;
    this.size += 3;
    this.#heading = 0;
  }

  /** Goes on along an axis or a diagonal. The last point moves along unless it is a turn. */
  go(dx: number, dy: number, dz: number): void {
    const heading = Math.sign(dx) + 3 * Math.sign(dy) + 9 * Math.sign(dz);
    if (heading === 0) return;
    const places = this.#places;
    const last = this.size - 3;
    if (heading === this.#heading) this.size = last;
    this.add(places[last] + dx, places[last + 1] + dy, places[last + 2] + dz);
    this.#heading = heading;
  }

  places(): Vec3[] {
    const places = this.#places;
    const points = new Array<Vec3>(this.size / 3);
    for (let i = 0; i < points.length; i++)
      points[i] = { x: places[3 * i], y: places[3 * i + 1], z: places[3 * i + 2] };
    return points;
  }

  /** The points in world coordinates. */
  toWorld(): Vec3[] {
    const points = this.places();
    for (const point of points) this.moveToWorld(point);
    return points;
  }

  moveToWorld(place: Vec3): void {
    const { origin, size } = this.#lattice;
    place.x = origin.x + (place.x + 0.5) * size.x;
    place.y = origin.y + (place.y + (this.#walks ? 0 : 0.5)) * size.y;
    place.z = origin.z + (place.z + 0.5) * size.z;
  }

  /** Takes a point from world coordinates to cells. */
  toCells({ x, y, z }: Vec3): Vec3 {
    const { origin, size, flat } = this.#lattice;
    return {
      x: snap((x - origin.x) / size.x - 0.5),
      y: snap((y - origin.y) / size.y - (this.#walks ? 0 : 0.5)),
      z: flat ? 0 : snap((z - origin.z) / size.z - 0.5),
    };
  }
}

function snap(place: number): number {
  const center = Math.round(place);
  return Math.abs(place - center) < SNAP ? center : place;
}
