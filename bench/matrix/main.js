// npm run bench:matrix            every query with every shape on every structure, in every setting, at two sizes
// npm run bench:matrix -- voxels  the structures whose name contains one of the words
//
// It flags what costs over three times its neighbour: a setting beside the bare structure, the large size beside the
// small, a shape beside a box. A setting that changes the answers fails the run.

import { cpuSeconds, median } from "../measure.js";
import { warmCallSites } from "../warm-call-sites.js";
import { Random } from "../worlds/random.js";
import { queriesFor } from "./queries.js";
import { SETTINGS } from "./settings.js";
import { HEIGHT, STRUCTURES, sideFor } from "./structures.js";

const COUNTS = [200, 100_000];
const CLIFF = 3;
const SPOTS = 512;
/** The cases of a structure take turns in slices this long, so that all meet the same machine. */
const SLICE_SECONDS = 0.002;
const WARM_ROUNDS = 6;
const TIMED_ROUNDS = 9;

function spotsIn(dimensions, side) {
  const random = new Random(side);
  return Array.from({ length: SPOTS }, () => {
    const [x, y, z] = [side, dimensions === 2 ? side : HEIGHT, side].map((most) => random.between(0.15, 0.85) * most);
    const [dx, dy, dz] = dimensions === 2 ? random.direction(0, 0) : random.direction(-0.3, 0.3);
    if (dimensions === 2) return { at: { x, y, z: 0 }, way: { x: dx, y: dz, z: 0 } };
    return { at: { x, y, z }, way: { x: dx, y: dy, z: dz } };
  });
}

function casesOf(index, count) {
  const side = sideFor(index.dimensions, count);
  const spots = spotsIn(index.dimensions, side);
  return Object.entries(SETTINGS).flatMap(([setting, create]) => {
    const { world, options, place = (at) => at, isTurned } = create(index, side);
    const placed = spots.map(({ at, way }) => ({ at: place(at), way }));
    return queriesFor(index.dimensions).map(({ name, make, like }) => {
      const ask = make(world, options, placed);
      const found = spots.reduce((sum, _, i) => sum + ask(i), 0);
      return { count, setting, name, like, ask, found: isTurned ? undefined : found, next: 0, batch: 16, times: [] };
    });
  });
}

function timeSlice(one) {
  const { ask, next, batch } = one;
  const start = cpuSeconds();
  for (let i = 0; i < batch; i++) ask((next + i) % SPOTS);
  const seconds = Math.max(cpuSeconds() - start, 1e-6) / batch;
  one.next = (next + batch) % SPOTS;
  one.batch = Math.min(Math.ceil(SLICE_SECONDS / seconds), 8 * batch);
  one.times.push(seconds);
}

/** Prints the table of one structure, and returns its flags and failures. */
function report(structure, cases) {
  const find = (wanted) => cases.find((one) => ["count", "setting", "name"].every((key) => one[key] === wanted[key]));
  const nanoseconds = (one) => 1e9 * median(one.times.slice(WARM_ROUNDS));
  const [flags, failures] = [[], []];

  function cellOf(one) {
    const label = `${structure}, ${one.count}, ${one.name}, ${one.setting}`;
    const bare = find({ ...one, setting: "bare" });
    if (one.found !== undefined && one.found !== bare.found) failures.push(`${label}: ${one.found}, not ${bare.found}`);
    const neighbours = one === bare ? { [COUNTS[0]]: { count: COUNTS[0] }, [one.like]: { name: one.like } } : { bare };
    const before = flags.length;
    for (const [what, change] of Object.entries(neighbours)) {
      const ratio = nanoseconds(one) / nanoseconds(find({ ...one, ...change }));
      if (ratio > CLIFF) flags.push(`${label}: ${ratio.toFixed(1)} times ${what}`);
    }
    return `${Math.round(nanoseconds(one))}${flags.length > before ? "!" : " "}`.padStart(9);
  }

  const settings = Object.keys(SETTINGS);
  for (const count of COUNTS) {
    console.log(`\n${`${structure}, ${count}`.padEnd(24)}${settings.map((name) => `${name} `.padStart(9)).join("")}`);
    for (const one of cases.filter((other) => other.count === count && other.setting === "bare")) {
      console.log(`  ${one.name.padEnd(22)}${settings.map((setting) => cellOf(find({ ...one, setting }))).join("")}`);
    }
  }
  return { flags, failures };
}

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const isWanted = (name) => words.length === 0 || words.some((word) => name.toLowerCase().includes(word));
const chosen = Object.entries(STRUCTURES).filter(([name]) => isWanted(name));
if (chosen.length === 0) {
  console.error(`No structure matches. They are: ${Object.keys(STRUCTURES).join(", ")}.`);
  process.exit(2);
}

console.log("Nanoseconds of process CPU time for each query.");
warmCallSites();
const [flags, failures] = [[], []];
for (const [structure, build] of chosen) {
  const cases = [];
  for (const count of COUNTS) cases.push(...casesOf(await build(count), count));
  for (let round = 0; round < WARM_ROUNDS + TIMED_ROUNDS; round++) cases.forEach(timeSlice);
  const result = report(structure, cases);
  flags.push(...result.flags);
  failures.push(...result.failures);
}
console.log(["", `Over ${CLIFF} times a neighbour: ${flags.length}.`, ...flags].join("\n"));
console.log(failures.length === 0 ? "\nAll answers agree." : ["", "Answers that differ:", ...failures].join("\n"));
console.log(`Took ${Math.round(process.uptime())} s.`);
if (failures.length > 0) process.exitCode = 1;
