import { inspect } from "node:util";
import { boundsOfPoints } from "../support/brute/bounds.js";
import { scale } from "../support/brute/vector.js";
import { Random } from "../support/random.js";
import { itemsWithin } from "./subjects/item.js";
import { siteFor } from "./subjects/site.js";

/**
 * The seeds of a test that normally takes `count`. PARTITIA_SEEDS=20 makes that twenty times as many,
 * and PARTITIA_SEED=123 replays that seed alone.
 */
export function seeds(count) {
  if (replaying) return [Number(process.env.PARTITIA_SEED)];
  return Array.from({ length: Math.ceil(count * Math.max(1, Number(process.env.PARTITIA_SEEDS ?? 1))) }, (_, i) => i);
}

export const replaying = process.env.PARTITIA_SEED !== undefined;

/** One of `SUBJECTS`, built from `seed`. Another `history` reaches the same contents by other edits. */
export function createWorld({ name, dimensions, make }, seed, history = 0) {
  const random = new Random(seed);
  const site = siteFor(seed, random, dimensions);
  return worldOf(name, seed, site, make(site, random, new Random(~seed - 1_000_003 * history)));
}

export function worldOf(name, seed, site, subject) {
  const home = boundsOfPoints([scale(site.centre, site.unit)], site.radius * site.unit);
  const world = {
    ...subject,
    name,
    seed,
    site,
    edits: 0,
    /** For queries, so that asking more of them does not change the contents. */
    random: new Random(seed + 2 ** 30),
    /** Every item, and some images of each that repeats: what queries aim at. */
    landmarks: subject.items(home, Infinity),
    // Where nothing repeats the landmarks are all there is, which saves moving them for each query.
    items: (region, reach) =>
      subject.wraps ? subject.items(region, reach) : itemsWithin(world.landmarks, region, reach),
    edit() {
      subject.edit();
      world.edits++;
      world.landmarks = subject.items(home, Infinity);
    },
  };
  return world;
}

/** Runs `check`, and adds to any failure what is needed to replay it. Costly `details` can be a function. */
export function explained(world, details, check) {
  try {
    return check();
  } catch (error) {
    const where = `${world.name}, PARTITIA_SEED=${world.seed}, unit ${world.site.unit}, after ${world.edits} edits`;
    error.message = `${error.message}\nin ${where}\n${show(typeof details === "function" ? details() : details)}`;
    throw error;
  }
}

export const show = (value) => inspect(value, { depth: 6, breakLength: 200, compact: 6 });

export function* worldsOf(subject, seedCount) {
  for (const seed of seeds(seedCount)) yield createWorld(subject, seed);
}
