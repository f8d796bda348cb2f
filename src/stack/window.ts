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
  /** The index of the first live segment, or where that would be. */
  readonly first: number;
  /** The index up to which `initial` and `increment` ask for segments. */
  readonly counted: number;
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

  const start = from ? (known[0] ?? from.current) : track.before(distance, reach.behind > 0 ? reach.maxLive : 0);
  const lastAllowed = from ? from.current.index + MAX_PASSED : start.index + MAX_SOUGHT;
  const live: Stretch<Design>[] = [];
  let current = start;
  let next: Stretch<Design> | undefined = start;
  for (; next && next.start <= distance; next = after(next)) {
    if (next.index > lastAllowed) throw from ? tooManyPassed() : tooManySought();
    current = next;
    if (distance < next.end + reach.behind) live.push(next);
    if (live.length === 2 * reach.maxLive) live.splice(0, reach.maxLive);
  }

  // Where `maxLive` is too few for all, the distance ahead comes first, then the distance behind, then the counts.
  const horizon = distance + reach.ahead;
  for (; next && next.start < horizon && next.index < current.index + reach.maxLive; next = after(next))
    live.push(next);
  live.splice(0, live.length - reach.maxLive);
  const first = live[0]?.index ?? current.index + 1;
  const counted = from ? from.counted + reach.increment * (first - from.first) : current.index + reach.initial;
  for (; next && next.index < counted && live.length < reach.maxLive; next = after(next)) live.push(next);

  return { live, current, finished: distance >= current.end, next, first, counted };
}

/** The window stays as it is for every distance below this. */
export function nextChange<Design>({ live, current, finished, next }: Window<Design>, reach: Reach): number {
  const passes = finished ? Infinity : current.end;
  const leaves = live.length > 0 ? live[0].end + reach.behind : Infinity;
  const hasRoom = next !== undefined && next.index < current.index + reach.maxLive;
  // Rounding may make `planWindow` see the arrival a little sooner than the difference says.
  const arrives = hasRoom ? next.start - reach.ahead - next.start * Number.EPSILON * 2 : Infinity;
  return Math.min(passes, leaves, arrives);
}

function tooManyPassed(): RangeError {
  return new RangeError(`distance passes more than ${MAX_PASSED} segments in one advance; use seek to jump.`);
}

function tooManySought(): RangeError {
  return new RangeError(`distance is more than ${MAX_SOUGHT} uneven segments past any reached so far; seek in steps.`);
}
