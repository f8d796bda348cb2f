import {
  checkBoolean,
  checkChoice,
  checkFunction,
  checkInteger,
  checkNonNegative,
  readDimensions,
} from "../internal/checks.js";
import type { SpatialQuery } from "../query/spatial-query.js";
import type { Vec3 } from "../query/types.js";
import type { Reach } from "./window.js";

/** One live piece of a {@link SegmentStream}. */
export interface Segment<Design, Content> {
  /** Its place in running order. On a loop it keeps counting up. */
  readonly index: number;
  /** Its entry in `track`. */
  readonly design: Design;
  /** Undefined while an asynchronous load is under way. */
  readonly content: Content | undefined;
  /** Where it begins now, in query coordinates. Updated in place. */
  readonly offset: Readonly<Vec3>;
  /** In world units. */
  readonly length: number;
}

/**
 * What a {@link SegmentStream} is made from.
 * @inline
 */
export interface StreamOptions<Design, Content> {
  /** Those of the segments' geometry. */
  dimensions: 2 | 3;
  /** In running order. A function, which must be pure, makes an endless track; undefined, from some index on, ends it. */
  track: readonly Design[] | ((index: number) => Design | undefined);
  /** In world units, above 0. A function must be pure. */
  segmentLength: number | ((design: Design, index: number) => number);
  /** Starts over after the last segment. Default false. */
  loop?: boolean;
  /** Default "z" in 3D and "x" in 2D. Along "-z" a segment runs from 0 to minus its length. */
  axis?: "x" | "y" | "z" | "-x" | "-y" | "-z";
  /** "player" (default): the player stays at 0 and the track moves. "track": the track stays. */
  frame?: "player" | "track";
  /** Segments loaded at the start and after a seek, from the player's on. Default 3. */
  initial?: number;
  /** Segments loaded each time one is passed. Default 1. */
  increment?: number;
  /** Distance kept loaded in front, where it reaches further than the counts. Default 0. */
  ahead?: number;
  /** Distance kept loaded behind, where it reaches further than the segment just passed. Default 0. */
  behind?: number;
  /** No more segments than this are live, whatever the other options ask. Default 256. */
  maxLive?: number;
  /** Makes a segment's content. Default: the design is the content. */
  load?: (design: Design, index: number) => Content | Promise<Content>;
  /** Called once for each load, and before the loads of the same step, so pools work. */
  unload?: (content: Content, index: number) => void;
  /** What queries see of a segment, in coordinates where it begins at 0. Asked once, when the content arrives. */
  geometry?: (content: Content) => SpatialQuery | undefined;
}

/** 2^20. */
const MAX_LIVE = 1_048_576;

/** Checks the options that no other part reads, and returns the dimensions. */
export function checkOptions<Design, Content>(options: StreamOptions<Design, Content>): 2 | 3 {
  const dimensions = readDimensions(options);
  for (const name of ["load", "unload", "geometry"] as const) {
    if (options[name] !== undefined) checkFunction(`options.${name}`, options[name]);
  }
  const { loop = false, frame = "player" } = options;
  checkBoolean("options.loop", loop);
  checkChoice("options.frame", frame, ["player", "track"]);
  return dimensions;
}

export function readReach({ initial = 3, increment = 1, ahead = 0, behind = 0, maxLive = 256 }: Partial<Reach>): Reach {
  return {
    initial: checkInteger("options.initial", initial, 1, MAX_LIVE),
    increment: checkInteger("options.increment", increment, 0, MAX_LIVE),
    ahead: checkNonNegative("options.ahead", ahead),
    behind: checkNonNegative("options.behind", behind),
    maxLive: checkInteger("options.maxLive", maxLive, 1, MAX_LIVE),
  };
}

/** The direction of travel, at unit length. */
export function readHeading(axis: string | undefined, dimensions: 2 | 3): Vec3 {
  const choices = dimensions === 2 ? ["x", "y", "-x", "-y"] : ["z", "x", "y", "-z", "-x", "-y"];
  const choice = axis === undefined ? choices[0] : checkChoice("options.axis", axis, choices);
  const along = (name: string): number => Number(choice === name) - Number(choice === `-${name}`);
  return { x: along("x"), y: along("y"), z: along("z") };
}
