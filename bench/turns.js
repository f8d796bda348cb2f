// In a comparison of two builds, each has a process of its own, so that neither's types reach the other's call sites
// and neither collects the other's garbage. Only one runs at a time. This is their side; compare.js is the other.

import { readSync, writeSync } from "node:fs";

/** The descriptor of the pipe to compare.js. */
const PIPE = 3;

/** This process is one of the two, and leaves out the peers. */
export const comparing = "PARTITIA_COMPARING" in process.env;

/** Hands over `message`, and blocks until this process has the turn again. Returns the byte that came with it. */
export function handOver(message) {
  writeSync(PIPE, `${JSON.stringify(message)}\n`);
  const reply = Buffer.alloc(1);
  if (readSync(PIPE, reply) === 0) process.exit();
  return reply[0];
}

/**
 * Lets the other build, if there is one, do as much work as this one has. Call it off the clock.
 * Returns whether either `wantsMore`, so that both do the same number of rounds.
 */
export function takeTurns(wantsMore = true) {
  return comparing ? handOver({ wantsMore }) === 1 : wantsMore;
}
