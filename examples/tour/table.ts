import type { Hit, Hits, Matches, SpatialQuery } from "partitia";

type Query = (x: number) => Matches | Hits | Hit | null;

const BURSTS = 12;
const BURST_MILLISECONDS = 10;

/** For each world and query: the answer at x = 0, and below it the rate while x crosses the model. */
export function printTable(
  worlds: Record<string, SpatialQuery>,
  queriesOf: (world: SpatialQuery) => Record<string, Query>,
): void {
  Object.entries(worlds).forEach(([name, world], row) => {
    const queries = queriesOf(world);
    if (row === 0) printLine("", Object.keys(queries));
    printLine(name, Object.values(queries).map(answerOf));
    printLine("", Object.values(queries).map(rateOf));
  });
}

function printLine(name: string, cells: string[]): void {
  console.log(name.padEnd(10) + cells.map((cell) => cell.padStart(14)).join(""));
}

function answerOf(query: Query): string {
  const answer = query(0);
  if (!answer) return "no hit";
  return "length" in answer ? `${answer.length} found` : `${answer.distance.toFixed(2)} away`;
}

/** The best of several bursts, since the first ones run before the code is compiled. */
function rateOf(query: Query): string {
  let best = 0;
  for (let burst = 0; burst < BURSTS; burst++) {
    const start = performance.now();
    let count = 0;
    while (performance.now() - start < BURST_MILLISECONDS) {
      for (let x = -49.5; x < 50; x++, count++) query(x);
    }
    best = Math.max(best, (1000 * count) / (performance.now() - start));
  }
  return `${best.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 })}/s`;
}
