import { Point } from "../../geometry/point.js";
import { ensureCapacity, NO_INTEGERS, NO_REALS, resized } from "../../internal/arrays.js";
import { badIndex } from "../../internal/checks.js";
import { MAX_RESULTS, UNLOADED } from "../constants.js";
import { storeVec } from "../input/read-vec.js";
import type { Probe } from "../search/probe.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { Hit, Match, Vec3 } from "../types.js";
import { NO_SOURCE } from "./hit.js";

// Every row says which item was found: its id, its place, and its cell.
export const ID = 0;
export const PLACE = 1;
export const CELL = 2;
export const ITEM_STRIDE = 5;

// A row of a hit also holds the contact.
export const DISTANCE = 0;
export const T = 1;
export const POINT = 2;
export const NORMAL = 5;
export const DEPTH = 8;
/** Orders simultaneous hits: starting inside comes first, then by feature, with an item before unloaded space. */
export const RANK = 9;
export const CONTACT_STRIDE = 10;
const RANK_UNLOADED = 1;
export const RANK_PER_FEATURE = 2;
export const RANK_OF_FACE = RANK_PER_FEATURE;

// A place is what all the items from one frame share. It ends with its keys, so places differ in length.
export const OFFSET = 0;
const SEGMENT = 3;
const INSTANCE = 4;
const SOURCE = 5;
export const KEY_COUNT = 6;
export const KEYS = 7;

type Frame = Pick<Probe, "source" | "offset" | "segment" | "instance" | "keys" | "keyCount">;

const UNMOVED: Frame = {
  source: NO_SOURCE,
  offset: /* @__PURE__ */ new Point(),
  segment: -1,
  instance: -1,
  keys: [],
  keyCount: 0,
};

/** Query results in flat arrays. `order` picks and sorts the rows. */
export class Rows {
  items: Int32Array = NO_INTEGERS;
  contacts: Float64Array = NO_REALS;
  /** The rows written. */
  count = 0;

  places: Float64Array = NO_REALS;
  readonly sources: (SpatialQuery | null)[] = [null];
  placeCount = 0;
  #placesEnd = 0;

  /** Once `ordered`, the results are the first `kept` rows named here. Until then they are all rows. */
  order: Int32Array = NO_INTEGERS;
  kept = 0;
  ordered = false;

  incomplete = false;

  get length(): number {
    return this.ordered ? this.kept : this.count;
  }

  clear(): void {
    // A list must not keep alive the structures of its earlier queries.
    this.sources[0] = null;
    if (this.placeCount > 1) this.#dropSources();
    this.count = 0;
    this.placeCount = 0;
    this.#placesEnd = 0;
    this.kept = 0;
    this.ordered = false;
    this.incomplete = false;
  }

  #dropSources(): void {
    for (let place = 1; place < this.placeCount; place++) this.sources[place] = null;
  }

  rowAt(i: number): number {
    if (i >>> 0 !== i || i >= this.length) throw badIndex(i, this.length);
    return this.ordered ? this.order[i] : i;
  }

  /** Appends an item of the structure that the probe is in, and returns its row. */
  add(probe: Probe, id: number, cellX: number, cellY: number, cellZ: number): number {
    if (probe.place < 0) probe.place = this.#addPlace(probe);
    return this.#addRow(probe.place, id, cellX, cellY, cellZ);
  }

  #addRow(place: number, id: number, cellX: number, cellY: number, cellZ: number): number {
    const row = this.count;
    const at = row * ITEM_STRIDE;
    if (at === this.items.length) this.#grow();
    const { items } = this;
    items[at + ID] = id;
    items[at + PLACE] = place;
    items[at + CELL] = cellX;
    items[at + CELL + 1] = cellY;
    items[at + CELL + 2] = cellZ;
    this.count = row + 1;
    return row;
  }

  /** As `add`, without a probe. All such rows must be from one structure, which no view has moved. */
  addUnmoved(source: SpatialQuery, id: number, cellX: number, cellY: number, cellZ: number): void {
    if (this.count === 0) {
      this.#addPlace(UNMOVED);
      this.sources[0] = source;
    }
    this.#addRow(0, id, cellX, cellY, cellZ);
  }

  /** As `add`, for items without cells. `picks` holds indices into `ids`. */
  addPicked(probe: Probe, ids: Int32Array, picks: Int32Array, count: number): void {
    if (count === 0) return;
    const rowCount = this.count + count;
    while (rowCount * ITEM_STRIDE > this.items.length) this.#grow();
    if (probe.place < 0) probe.place = this.#addPlace(probe);
    const { items } = this;
    const { place } = probe;
    for (let i = 0, at = this.count * ITEM_STRIDE; i < count; i++, at = (at + ITEM_STRIDE) | 0) {
      // Truncating spares a check for overflow at each index.
      items[(at + ID) | 0] = ids[picks[i]];
      items[(at + PLACE) | 0] = place;
      items[(at + CELL) | 0] = items[(at + CELL + 1) | 0] = items[(at + CELL + 2) | 0] = 0;
    }
    this.count = rowCount;
  }

  /** `contacts`, with room for every row. */
  reserveContacts(): Float64Array {
    const length = this.count * CONTACT_STRIDE;
    if (length > this.contacts.length) this.contacts = ensureCapacity(this.contacts, length + 3 * CONTACT_STRIDE);
    return this.contacts;
  }

  /** Appends the probe's current item with its contact, and returns its row. */
  addHit(probe: Probe, unloaded: boolean): number {
    const row = this.add(probe, probe.id, probe.cellX, probe.cellY, probe.cellZ);
    const at = row * CONTACT_STRIDE;
    const contacts = this.reserveContacts();
    const { contact, offset } = probe;
    const { point, normal } = contact;
    contacts[at + DISTANCE] = contact.distance * probe.stepLength;
    contacts[at + T] = contact.distance / probe.stepsPerT;
    contacts[at + POINT] = point.x + offset.x;
    contacts[at + POINT + 1] = point.y + offset.y;
    contacts[at + POINT + 2] = point.z + offset.z;
    // Adding zero turns -0 into 0.
    contacts[at + NORMAL] = normal.x + 0;
    contacts[at + NORMAL + 1] = normal.y + 0;
    contacts[at + NORMAL + 2] = normal.z + 0;
    contacts[at + DEPTH] = contact.depth;
    const featureRank = contact.inside ? 0 : (1 + contact.feature) * RANK_PER_FEATURE;
    contacts[at + RANK] = featureRank + (unloaded ? RANK_UNLOADED : 0);
    return row;
  }

  /** Makes a hit that is on an item, in a structure without views, the only result. */
  holdOnly({ source, id, cell, distance, t, point, normal }: Hit): void {
    this.clear();
    this.addUnmoved(source, id, cell.x, cell.y, cell.z);
    const contacts = this.reserveContacts();
    contacts[DISTANCE] = distance;
    contacts[T] = t;
    storeVec(point, contacts, POINT);
    storeVec(normal, contacts, NORMAL);
    contacts[DEPTH] = 0;
    contacts[RANK] = RANK_OF_FACE;
  }

  /** Appends a row to `order`. */
  keep(row: number): void {
    if (this.kept === this.order.length) this.order = ensureCapacity(this.order, this.kept + 16);
    this.order[this.kept++] = row;
  }

  /** Names every row in `order`, unless that is in use already. */
  startOrder(): void {
    if (this.ordered) return;
    this.ordered = true;
    for (let row = 0; row < this.count; row++) this.keep(row);
  }

  /** Overwrites row `to` with a hit. */
  move(from: number, to: number): void {
    const { items, contacts } = this;
    for (let i = 0; i < ITEM_STRIDE; i++) items[to * ITEM_STRIDE + i] = items[from * ITEM_STRIDE + i];
    for (let i = 0; i < CONTACT_STRIDE; i++) contacts[to * CONTACT_STRIDE + i] = contacts[from * CONTACT_STRIDE + i];
  }

  isUnloaded(row: number): boolean {
    return (this.contacts[row * CONTACT_STRIDE + RANK] & RANK_UNLOADED) !== 0;
  }

  readMatch(row: number, out: Match): void {
    const { items, places } = this;
    const at = row * ITEM_STRIDE;
    const place = items[at + PLACE];
    const { cell, offset } = out;
    out.source = this.sourceOf(row);
    out.id = items[at + ID] >>> 0;
    cell.x = items[at + CELL];
    cell.y = items[at + CELL + 1];
    cell.z = items[at + CELL + 2];
    offset.x = places[place + OFFSET];
    offset.y = places[place + OFFSET + 1];
    offset.z = places[place + OFFSET + 2];
    out.segment = places[place + SEGMENT];
    out.instance = places[place + INSTANCE];
  }

  readHit(row: number, out: Hit): void {
    this.readMatch(row, out);
    this.readContact(row, out);
    if (out.unloaded) out.id = UNLOADED;
  }

  /** Writes the fields that a hit has and a match has not. */
  readContact(row: number, out: Hit): void {
    const { contacts } = this;
    const at = row * CONTACT_STRIDE;
    const { point, normal } = out;
    out.distance = contacts[at + DISTANCE];
    out.t = contacts[at + T];
    point.x = contacts[at + POINT];
    point.y = contacts[at + POINT + 1];
    point.z = contacts[at + POINT + 2];
    normal.x = contacts[at + NORMAL];
    normal.y = contacts[at + NORMAL + 1];
    normal.z = contacts[at + NORMAL + 2];
    out.depth = contacts[at + DEPTH];
    out.inside = contacts[at + RANK] < RANK_PER_FEATURE;
    out.unloaded = this.isUnloaded(row);
  }

  sourceOf(row: number): SpatialQuery {
    return this.sources[this.places[this.items[row * ITEM_STRIDE + PLACE] + SOURCE]] as SpatialQuery;
  }

  /** For a ray that was started `near` along its way. */
  countFromOrigin({ near, stepsPerT }: Probe): void {
    const { contacts } = this;
    for (let at = 0; at < this.count * CONTACT_STRIDE; at += CONTACT_STRIDE) {
      contacts[at + DISTANCE] += near;
      contacts[at + T] = contacts[at + DISTANCE] / stepsPerT;
    }
  }

  setPoint(row: number, point: Vec3): void {
    storeVec(point, this.contacts, row * CONTACT_STRIDE + POINT);
  }

  setNormal(row: number, normal: Vec3): void {
    storeVec(normal, this.contacts, row * CONTACT_STRIDE + NORMAL);
  }

  #grow(): void {
    if (this.items.length === MAX_RESULTS * ITEM_STRIDE) {
      throw new RangeError(`A result list holds at most ${MAX_RESULTS} items; query a smaller shape, or use a mask.`);
    }
    // Doubling from 16 rows meets the limit exactly.
    this.items = resized(this.items, Math.max(2 * this.items.length, 16 * ITEM_STRIDE));
  }

  #addPlace({ source, offset, segment, instance, keys, keyCount }: Frame): number {
    const at = this.#placesEnd;
    const end = at + KEYS + keyCount;
    if (end > this.places.length) this.places = ensureCapacity(this.places, end);
    const { places } = this;
    storeVec(offset, places, at + OFFSET);
    places[at + SEGMENT] = segment;
    places[at + INSTANCE] = instance;
    places[at + SOURCE] = this.placeCount;
    places[at + KEY_COUNT] = keyCount;
    for (let i = 0; i < keyCount; i++) places[at + KEYS + i] = keys[i];
    this.sources[this.placeCount++] = source;
    this.#placesEnd = end;
    return at;
  }
}
