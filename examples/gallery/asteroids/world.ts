import { BodyGrid, WrapBounds, wrapAround } from "partitia";
import { seeded } from "../shared/noise.js";

/** With `x`, `y` and `radius` it is a circle to partitia, as it stands. */
export interface Body {
  x: number;
  y: number;
  radius: number;
  vx: number;
  vy: number;
  /** Where it was a step ago, for drawing between steps. */
  before: { x: number; y: number };
}
export interface Rock extends Body {
  id: number;
  /** Radians a second by which its course bends, so that it circles. 0 flies straight. */
  curl: number;
}

export const SIZE = { x: 70, y: 40 };
export const bounds = WrapBounds.centered(SIZE);
/** Wider than any rock. The grid could choose a size itself, but then the overlay would not know its cells. */
export let cellSize = 1;
export let bodies = new BodyGrid({ dimensions: 2, cellSize });
/** The rocks repeated for ever: what is asked of this also reaches across the seams. */
export let space = wrapAround(bodies, bounds);
/** By id, without gaps. */
export const rocks: Rock[] = [];
const random = seeded(3);

export function createBody(x: number, y: number, radius: number, heading: number, speed: number): Body {
  return { x, y, radius, vx: speed * Math.cos(heading), vy: speed * Math.sin(heading), before: { x, y } };
}

export function drift(body: Body, seconds: number): void {
  body.before.x = body.x;
  body.before.y = body.y;
  body.x += body.vx * seconds;
  body.y += body.vy * seconds;
  bounds.wrap(body);
}

function addRock(x: number, y: number, radius: number): void {
  const body = createBody(x, y, radius, random(0, 2 * Math.PI), random(1, 3.5));
  const rock = Object.assign(body, { id: rocks.length, curl: rocks.length % 3 === 0 ? random(0.5, 1.2) : 0 });
  rocks.push(rock);
  bodies.set(rock.id, rock);
}

/** Replaces the rocks, leaving room around `clearing`. */
export function scatter(count: number, radius: number, clearing: Body): void {
  rocks.length = 0;
  cellSize = 2 * radius + 0.15;
  bodies = new BodyGrid({ dimensions: 2, cellSize });
  space = wrapAround(bodies, bounds);
  while (rocks.length < count) {
    const place = { x: random(bounds.min.x, bounds.max.x), y: random(bounds.min.y, bounds.max.y) };
    if (bounds.distance(place, clearing) > 4 + 2 * radius) addRock(place.x, place.y, radius * random(0.5, 1));
  }
}

/** Takes a rock away. A large one leaves two halves. */
export function shatter(id: number): void {
  const { x, y, radius } = rocks[id];
  const last = rocks.pop() as Rock;
  bodies.delete(last.id);
  if (last.id !== id) {
    rocks[id] = Object.assign(last, { id });
    bodies.set(id, last);
  }
  if (radius > 1) for (const side of [-0.6, 0.6]) addRock(x + side * radius, y, 0.55 * radius);
}

const gap = { x: 0, y: 0, z: 0 };

/** An elastic bounce, along the shortest way between the two, which may cross a seam. */
export function bounce(a: Body, b: Body): void {
  const { x, y } = bounds.delta(a, b, gap);
  const closing = (a.vx - b.vx) * x + (a.vy - b.vy) * y;
  if (closing <= 0) return;
  const [massA, massB] = [a.radius * a.radius, b.radius * b.radius];
  const push = (2 * closing) / ((x * x + y * y) * (massA + massB));
  a.vx -= push * massB * x;
  a.vy -= push * massB * y;
  b.vx += push * massA * x;
  b.vy += push * massA * y;
}
