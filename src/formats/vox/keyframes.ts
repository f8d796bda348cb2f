import { toNumber } from "../files/fields.js";
import { type Place, quote } from "../files/place.js";
import type { Dictionary } from "./dictionary.js";

/** 2^31 − 1. */
export const MAX_FRAME = 2_147_483_647;

export interface Keyframe<Value> {
  readonly frame: number;
  readonly value: Value;
}

export function frameOf(attributes: Dictionary, place: Place): number {
  const text = attributes.get("_f") ?? "0";
  const frame = toNumber(text);
  if (Number.isInteger(frame) && frame >= 0 && frame <= MAX_FRAME) return frame;
  throw place.error(`a keyframe's number must be an integer from 0 to ${MAX_FRAME}, but is ${quote(text)}`);
}

/**
 * The value at a frame, from one keyframe or more in any order. The specification leaves this open, so it is sampled as
 * opengametools does: the ends hold, unless the node loops over the frames from its first keyframe to its last.
 * Without `blend`, a value holds until the next.
 */
export function sample<Value>(
  keyframes: readonly Keyframe<Value>[],
  frame: number,
  loops: boolean,
  blend?: (from: Value, to: Value, elapsed: number, duration: number) => Value,
): Value {
  const sorted = [...keyframes].sort((a, b) => a.frame - b.frame);
  const first = sorted[0].frame;
  const period = sorted[sorted.length - 1].frame - first + 1;
  const now = loops ? first + ((((frame - first) % period) + period) % period) : Math.max(first, frame);
  const from = sorted.reduce((latest, key) => (key.frame > latest.frame && key.frame <= now ? key : latest));
  const to = sorted.find((key) => key.frame > now);
  return to && blend ? blend(from.value, to.value, now - from.frame, to.frame - from.frame) : from.value;
}
