import { Point } from "./point.js";

// What a contact touches. Among simultaneous contacts the lowest wins, so that flush joints catch nothing.
/** A face, or the smooth surface, of the item. */
export const FACE = 0;
/** An edge or corner of the item, where only one normal is possible. */
export const EDGE = 1;
/** A meeting of edges, where several normals are. */
export const CORNER = 2;
/** For a mover, an edge or corner of a one-way item, which may be no more than a joint. */
export const ONE_WAY_EDGE = 3;

/** What a shape test found. */
export class Contact {
  /** Along the path, as a multiple of its direction; for closest points, the distance between them. */
  distance = 0;
  /** On the item. */
  readonly point = new Point();
  /** Unit length, from the item towards the query. */
  readonly normal = new Point();
  inside = false;
  depth = 0;
  feature = FACE;

  copy(other: Contact): void {
    this.distance = other.distance;
    this.point.copy(other.point);
    this.normal.copy(other.normal);
    this.inside = other.inside;
    this.depth = other.depth;
    this.feature = other.feature;
  }
}
