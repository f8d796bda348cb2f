// Arithmetic on one axis. A period of 0 means that the axis does not wrap.

/** The most periods that a ray, sweep or shape may span. */
export const MAX_PERIODS = 64;

/** `value` moved by whole periods into `[min, max)`. */
export function carry(value: number, min: number, max: number): number {
  const period = max - min;
  const rest = (value - min) % period;
  const carried = min + (rest < 0 ? rest + period : rest);
  // A value just below `min` rounds up to `max`, which is the same place.
  return carried < max ? carried : min;
}

/** The shortest of the offsets that differ from `offset` by whole periods. */
export function shortest(offset: number, period: number): number {
  if (period === 0 || Math.abs(offset) <= period / 2) return offset;
  const rest = offset % period;
  if (rest > period / 2) return rest - period;
  return rest < -period / 2 ? rest + period : rest + 0;
}

export function tooManyPeriods(axis: string): RangeError {
  return new RangeError(`The shape, delta or maxDistance spans more than ${MAX_PERIODS} periods along ${axis}.`);
}
