/**
 * One line of the table. Cells that a row lacks stay blank.
 * @typedef {object} Result
 * @property {string} [unit] What the figures are per.
 * @property {string} [ours]
 * @property {string} [theirs]
 * @property {number} [ratio]
 * @property {string} [floor]
 * @property {boolean} [holds]
 * @property {boolean} [wasteful] It makes more garbage than its floor allows.
 * @property {string} [garbage]
 * @property {string} [peer]
 * @property {number[]} [samples] Our cost in each round, in any unit, by which two builds are compared.
 * @property {string} [failure] Why the figures cannot be trusted.
 */

const NAME_WIDTH = 38;
const COLUMNS = { per: 8, ours: 9, theirs: 9, ratio: 6, floor: 8, holds: 6, "garbage: ours, theirs": 21 };

function printLine(name, cells, peer) {
  const padded = Object.values(COLUMNS).map((width, i) => (cells[i] ?? "").padStart(width));
  console.log(`${name.padEnd(NAME_WIDTH)} ${padded.join(" ")}  ${peer}`.trimEnd());
}

export function printHeader() {
  printLine("row", Object.keys(COLUMNS), "peer, at its best setting");
}

/** @param {Result} result */
export function printResult(name, { unit, ours, theirs, ratio, floor, holds, garbage, peer = "", failure }) {
  const verdict = failure ? "FAILED" : { true: "yes", false: "NO" }[holds];
  printLine(name, [unit, ours, theirs, ratio?.toFixed(2), floor, verdict, garbage], peer);
  if (failure) console.log(`  ${failure}`);
}

/** @param {Result[]} results */
export function printSummary(results) {
  const judged = results.filter(({ floor }) => floor);
  const held = judged.filter(({ holds, failure }) => holds && !failure).length;
  const failed = results.filter(({ failure }) => failure).length;
  const answers = failed ? `Rows that FAILED: ${failed}.` : "All answers agree.";
  console.log(`\nFloors that hold: ${held} of ${judged.length}. ${answers} Took ${Math.round(process.uptime())} s.`);
}

function printComparedLine(name, cells, garbage) {
  console.log(
    `${name.padEnd(NAME_WIDTH)} ${cells.map((cell = "") => cell.padStart(10)).join(" ")}  ${garbage}`.trimEnd(),
  );
}

export function printComparisonHeader() {
  printComparedLine("row", ["per", "old", "new", "new / old"], "garbage: old, new");
}

/** The old build may lack what a row measures, so its failure gets one line. */
export function printComparison(name, old, current, ratio) {
  const garbage = [old.garbage, current.garbage].filter(Boolean).join(", ");
  printComparedLine(name, [current.unit, old.ours, current.ours, ratio?.toFixed(3)], garbage);
  if (old.failure) console.log(`  The old build failed: ${old.failure.split("\n")[0]}`);
  if (current.failure) console.log(`  FAILED: ${current.failure}`);
}

function scaled(value, units) {
  const step = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return `${Number((value / 1000 ** step).toPrecision(3))} ${units[step]}`;
}

export const formatTime = (seconds) => scaled(seconds * 1e9, ["ns", "µs", "ms", "s"]);
export const formatBytes = (bytes) => scaled(bytes, ["B", "kB", "MB"]);
