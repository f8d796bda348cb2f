import type { Stretch, Track } from "./track.js";

/** How much of the track is kept live. */
export interface Reach {
  readonly initial: number;
  readonly increment: number;
  readonly ahead: number;
  readonly behind: number;
  readonly maxLive: number;
}

/** The part of the track that is live at one distance. Planning one changes nothing, so it can fail cleanly. */
export interface Window<Design> {
  readonly live: readonly Stretch<Design>[];
  /** The segment that the player is in; once finished, the last one. */
  readonly current: Stretch<Design>;
  readonly finished: boolean;
  /** The segment after the live ones. */
  readonly next: Stretch<Design> | undefined;
  /** The index of the first live segment. */
  readonly first: number;
  /** The index up to which `initial` and `increment` ask for segments. */
  readonly counted: number;
  /** The distance at which `behind` lets go of a segment. */
  readonly released: number;
}

/** How far geometry sticks out past the end of its segment. */
export interface Overhangs {
  /** The most seen so far. */
  readonly longest: number;
  of(index: number): number;
}

/** 2^20. */
const MAX_PASSED = 1_048_576;
/** 2^24. Only uneven lengths have to be added up. */
const MAX_SOUGHT = 16_777_216;
/** 2^50. Beyond, neighbouring joints round to the same distance. */
const MAX_INDEX = 1_125_899_906_842_624;

/** The window at `distance`: after advancing from `from`, or without one, after a seek. */
export function planWindow<Design>(
  track: Track<Design>,
  reach: Reach,
  overhangs: Overhangs,
  distance: number,
  from?: Window<Design>,
): Window<Design> {
  if (track.countIn(Math.min(distance, track.end)) > MAX_INDEX) {
    throw new RangeError("distance is more than 2^50 segments along the track; use a smaller one.");
  }
  const known = from?.live ?? [];
  const after = (stretch: Stretch<Design>): Stretch<Design> | undefined => {
    if (from?.next?.index === stretch.index + 1) return from.next;
    return known[stretch.index + 1 - (from?.first ?? 0)] ?? track.after(stretch);
  };

  const start = known[0] ?? track.before(distance, reach.behind + overhangs.longest > 0 ? reach.maxLive : 1);
  const lastAllowed = from ? from.current.index + MAX_PASSED : start.index + MAX_SOUGHT;
  const live: Stretch<Design>[] = [];
  let current = start;
  let next: Stretch<Design> | undefined = start;
  for (; next && next.start <= distance; next = after(next)) {
    if (next.index > lastAllowed) throw from ? tooManyPassed() : tooManySought();
    current = next;
    live.push(next);
    if (live.length === 2 * reach.maxLive) live.splice(0, reach.maxLive);
  }
  const finished = distance >= current.end;
  const justPassed = live.at(finished ? -1 : -2) ?? current;
  const earlier = live.splice(
    0,
    countUntil(live, ({ end }) => distance < end + reach.behind),
  );

  // Where `maxLive` is too few for all, the order is: `ahead`, `behind`, `initial`, earlier segments, `increment`.
  const horizon = distance + reach.ahead;
  for (; next && next.start < horizon && next.index < current.index + reach.maxLive; next = after(next))
    live.push(next);
  live.splice(0, live.length - reach.maxLive);
  const released = (live[0]?.end ?? Infinity) + reach.behind;

  const initial = current.index + reach.initial;
  const counted = from ? from.counted + reach.increment * (current.index - from.current.index) : initial;
  for (; next && next.index < Math.min(initial, counted) && live.length < reach.maxLive; next = after(next))
    live.push(next);

  // The player's shape may still lie in the segment just passed, so that stays, with all that sticks into it.
  const rear = Math.min(justPassed.start, distance - reach.behind);
  const clear = countUntil(earlier, ({ index, end }) => end + overhangs.of(index) > rear);
  const all = earlier.slice(Math.max(clear, earlier.length + live.length - reach.maxLive)).concat(live);
  for (; next && next.index < counted && all.length < reach.maxLive; next = after(next)) all.push(next);

  return { live: all, current, finished, next, first: all[0].index, counted, released };
}

function countUntil<Item>(items: Item[], test: (item: Item) => boolean): number {
  const index = items.findIndex(test);
  return index < 0 ? items.length : index;
}

/** The window stays as it is for every distance below this. */
export function nextChange<Design>({ current, finished, next, released }: Window<Design>, reach: Reach): number {
  const passes = finished ? Infinity : current.end;
  const hasRoom = next !== undefined && next.index < current.index + reach.maxLive;
  // Rounding may make `planWindow` see the arrival a little sooner than the difference says.
  const arrives = hasRoom ? next.start - reach.ahead - next.start * Number.EPSILON * 2 : Infinity;
  return Math.min(passes, released, arrives);
}

function tooManyPassed(): RangeError {
  return new RangeError(`distance passes more than ${MAX_PASSED} segments in one advance; use seek to jump.`);
}

function tooManySought(): RangeError {
  return new RangeError(`distance is more than ${MAX_SOUGHT} uneven segments past any reached so far; seek in steps.`);
}
