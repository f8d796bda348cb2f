// Runs rows on two builds, each in a process of its own, in turns. See turns.js.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { median } from "./measure.js";
import { printComparison, printComparisonHeader } from "./table.js";

const MAIN = fileURLToPath(new URL("main.js", import.meta.url));

/** Resolves once the process is warm, to `resume`, which gives it a turn and resolves to its next message. */
async function start(bundle, words) {
  const child = spawn(process.execPath, [...process.execArgv, MAIN, ...words], {
    env: { ...process.env, PARTITIA_BUNDLE: bundle, PARTITIA_COMPARING: "" },
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const pipe = child.stdio[3];
  const lines = createInterface({ input: pipe })[Symbol.asyncIterator]();
  async function listen() {
    const { value, done } = await lines.next();
    if (done) throw new Error("The process of one build stopped.");
    return JSON.parse(value);
  }
  await listen();
  return {
    resume(more) {
      pipe.write(Uint8Array.of(more));
      return listen();
    },
    stop: () => child.kill(),
  };
}

/** The result of the next row on each side. */
async function measureRow(sides) {
  const messages = sides.map(() => ({}));
  while (messages.some(({ result }) => !result)) {
    const more = messages.some(({ wantsMore }) => wantsMore);
    for (const [i, side] of sides.entries()) if (!messages[i].result) messages[i] = await side.resume(more);
  }
  return messages.map(({ result }) => result);
}

/** Neighbouring turns meet the same machine, so the median of their ratios is steadier than a ratio of medians. */
function ratioOf(old, current) {
  if (!old.samples || old.samples.length !== current.samples?.length) return;
  return median(current.samples.map((sample, i) => sample / old.samples[i]));
}

/**
 * Prints each row on the old build and the new. Resolves to whether the new one ran them all.
 * @param {[old: string, current: string]} bundles
 */
export async function compare(bundles, rows, words) {
  const sides = await Promise.all(bundles.map((bundle) => start(bundle, words)));
  const ratios = [];
  let sound = true;
  printComparisonHeader();
  for (const { name } of rows) {
    const [old, current] = await measureRow(sides);
    const ratio = ratioOf(old, current);
    if (ratio) ratios.push(ratio);
    sound &&= !current.failure;
    if (current.ours || current.failure) printComparison(name, old, current, ratio);
  }
  for (const side of sides) side.stop();
  const mean = ratios.reduce((product, ratio) => product * ratio ** (1 / ratios.length), 1);
  const summary = ratios.length > 0 ? `Geometric mean of new over old: ${mean.toFixed(3)}.` : "No row has a ratio.";
  console.log(`\n${summary} Took ${Math.round(process.uptime())} s.`);
  return sound;
}
