import { setTimeout as sleep } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { comparing, takeTurns } from "./turns.js";

const WARM_UP = { seconds: 0.6, minRounds: 3, maxRounds: Infinity };
const TIMED = { seconds: 2, minRounds: 7, maxRounds: 31 };
/** For runs that take seconds each, and so warm themselves up. */
const LONG = { seconds: 0, minRounds: 3, maxRounds: 3 };
/** Beside another build, the difference sought is small, and no peer takes up the time. */
const COMPARED = { seconds: 1, maxRounds: 301 };
/** A peer's setting stays in the race while it is within this factor of the peer's best. */
const CONTENTION = 1.15;

export function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** For what a player waits for. CPU time would add the compiler and the collector, which work beside the frame. */
export const wallSeconds = () => performance.now() / 1000;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives each runner one turn a round, starting with a different one each time. */
function runRounds(runners, { seconds, minRounds, maxRounds }, { prepare, inspect }) {
  for (const runner of runners) runner.times = [];
  const end = cpuSeconds() + seconds;
  for (let round = 0; takeTurns(round < minRounds || (round < maxRounds && cpuSeconds() < end)); round++) {
    prepare?.();
    for (let turn = 0; turn < runners.length; turn++) {
      const runner = runners[(round + turn) % runners.length];
      const start = cpuSeconds();
      runner.answers = runner.run();
      runner.times.push(cpuSeconds() - start);
    }
    inspect?.(runners);
  }
}

/**
 * Times `ours` against each setting in `peers`, interleaved, so that all meet the same machine.
 * `prepare` runs before each round and `inspect` after it, both off the clock.
 * @returns The median seconds of ours and of the fastest setting, that setting's name, and our seconds in each round.
 */
export function race({ ours, peers, long, ...hooks }) {
  const us = { run: ours };
  let settings = Object.entries(comparing ? {} : peers).map(([name, run]) => ({ name, run }));
  globalThis.gc();
  if (!long) {
    runRounds([us, ...settings], WARM_UP, hooks);
    const best = Math.min(...settings.flatMap(({ times }) => times));
    settings = settings.filter(({ times }) => Math.min(...times) <= best * CONTENTION);
  }
  runRounds([us, ...settings], { ...(long ? LONG : TIMED), ...(comparing && COMPARED) }, hooks);
  const [fastest] = settings.sort((a, b) => median(a.times) - median(b.times));
  return {
    ours: median(us.times),
    theirs: fastest && median(fastest.times),
    setting: fastest?.name,
    samples: us.times,
  };
}

/**
 * Warms WebAssembly up. V8 optimises it on other threads for seconds, and until it is done, the peer runs slow code
 * and both sides are charged for the compiler's time.
 */
export async function tierUp(runs) {
  for (let round = 0; round < WARM_UP.minRounds; round++) {
    for (const run of runs) run();
    for (let busy = true; busy; ) {
      const start = cpuSeconds();
      await sleep(100);
      busy = cpuSeconds() - start > 0.02;
    }
  }
}

/** The seconds of each of `runs` in each round. They take turns, and may be asynchronous. */
export async function sampleSeconds(...runs) {
  const times = runs.map(() => []);
  globalThis.gc();
  for (let round = -WARM_UP.minRounds; round < TIMED.minRounds; round++) {
    takeTurns();
    for (const [i, run] of runs.entries()) {
      const start = cpuSeconds();
      await run();
      if (round >= 0) times[i].push(cpuSeconds() - start);
    }
  }
  return times;
}

/** The heap bytes that `run` allocates: what it leaves behind, plus what was collected meanwhile. */
export function garbageOf(run) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  run();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return Math.max(0, bytes);
}

/** The bytes in the heap and in buffers, once all garbage is gone. */
export function liveBytes() {
  // Buffers are released in the background after one collection; the next waits for that.
  globalThis.gc();
  globalThis.gc();
  // `external` is the buffers and WebAssembly's memories.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const held = new Set();

/** The bytes, in the heap and in buffers, that the result of `build` keeps alive. */
export function residentBytes(build) {
  const before = liveBytes();
  held.add(build());
  const bytes = liveBytes() - before;
  held.clear();
  return bytes;
}
