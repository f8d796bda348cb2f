// A row is `{ name, measure }`, where `measure` builds its own data and resolves to a line of the table.

import { garbageOf, race, residentBytes, tierUp } from "./measure.js";
import { formatBytes, formatTime } from "./table.js";
import { comparing } from "./turns.js";

/** Bytes of garbage that a warm query with `out` may make. */
const GARBAGE_LIMIT = 128;

/** The answer to a query that hit nothing. In `hit ? distance : MISS`, V8 would box the distance, so store each apart. */
export const MISS = -1;

/**
 * @typedef {object} Contest
 * @property {() => ArrayLike<number>} ours Does the work once and returns its answers.
 * @property {Record<string, () => ArrayLike<number>>} peers The same, for each setting of the peer.
 * @property {number} [count] Units of work in one run. Default 1.
 * @property {() => void} [prepare] Moves the world on before each round, off the clock.
 * @property {(answers: ArrayLike<number>) => ArrayLike<number>} [digest] Makes answers comparable, off the clock.
 * @property {number} [tolerance] How far two answers may differ. Default 0.
 * @property {number} [strays] The share of answers that may differ by more, where the two round differently. Default 0.
 * @property {boolean} [long] One run takes seconds, so there are few rounds.
 * @property {boolean} [wasm] The peer is WebAssembly.
 */

/**
 * Our speed beside a peer's. `floor` is the least ratio of its time to ours.
 * Any unit but a frame or a build is a query, and must also keep to the garbage limit.
 * @param {{ name: string, unit: string, peer: string, floor: number }} row
 * @param {() => Contest | Promise<Contest>} setUp
 */
export function speedRow({ name, unit, peer, floor }, setUp) {
  async function measure() {
    const contest = await setUp();
    const { count = 1 } = contest;
    let failure;
    const inspect = (runners) => {
      failure ??= findMismatch(runners, contest);
    };
    if (contest.wasm && !comparing) await tierUp(Object.values(contest.peers));
    const { ours, theirs, setting, samples } = race({ ...contest, inspect });

    let garbage = [];
    if (unit !== "build") {
      contest.prepare?.();
      garbage = [contest.ours, contest.peers[setting]].filter(Boolean).map((run) => Math.round(garbageOf(run) / count));
    }
    const wasteful = unit !== "frame" && garbage[0] > GARBAGE_LIMIT;
    return {
      unit,
      ours: formatTime(ours / count),
      theirs: formatTime(theirs / count),
      ratio: theirs / ours,
      floor: `≥ ${floor}`,
      holds: theirs / ours >= floor && !wasteful,
      wasteful,
      garbage: garbage.map(formatBytes).join(wasteful ? ` > ${GARBAGE_LIMIT}, ` : ", "),
      peer: `${peer}, ${setting}`,
      failure,
      samples,
    };
  }
  return { name, measure };
}

function findMismatch([us, ...settings], { digest = (answers) => answers, tolerance = 0, strays = 0 }) {
  const ours = digest(us.answers);
  for (const { name, answers } of settings) {
    const theirs = digest(answers);
    if (ours.length !== theirs.length) return `We gave ${ours.length} answers and "${name}" gave ${theirs.length}.`;
    const wrong = [];
    for (let i = 0; i < ours.length; i++) if (!(Math.abs(ours[i] - theirs[i]) <= tolerance)) wrong.push(i);
    if (wrong.length <= strays * ours.length) continue;
    const [i] = wrong;
    return `${wrong.length} of ${ours.length} answers differ from "${name}". Answer ${i}: ours ${ours[i]}, theirs ${theirs[i]}.`;
  }
}

/**
 * Resident bytes per item beside a peer's. `limit` is the most that ours may be.
 * @param {{ name: string, unit: string, peer: string, limit?: number }} row
 * @param {() => { count: number, ours: () => unknown, theirs: () => unknown }} setUp Each side builds its structure.
 */
export function memoryRow({ name, unit, peer, limit }, setUp) {
  async function measure() {
    const sides = setUp();
    const [ours, theirs] = (comparing ? [sides.ours] : [sides.ours, sides.theirs]).map(
      (build) => residentBytes(build) / sides.count,
    );
    const verdict = limit && { floor: `≤ ${limit} B`, holds: ours <= limit };
    return {
      unit,
      ours: formatBytes(ours),
      theirs: formatBytes(theirs),
      ratio: theirs / ours,
      peer,
      samples: [ours],
      ...verdict,
    };
  }
  return { name, measure };
}

/** Builds at first use, so that a filtered run pays only for its own rows. */
export function lazy(build) {
  let value;
  return () => {
    value ??= build();
    return value;
  };
}

/** A peer's settings by name: `settings("leaves of", [2, 10], (size) => run)`. */
export function settings(label, values, makeRun) {
  return comparing ? {} : Object.fromEntries(values.map((value) => [`${label} ${value}`, makeRun(value)]));
}
