// Thousands of soldiers, who all ask one flow field for the way.
import { BodyGrid, createHit, FlowField, Pairs, type Vec } from "partitia";
import { type Cell, cellAt, finder, groundOf, map, SIDE, villages, WALL, WATER } from "./land.js";

export const [COUNT, RADIUS] = [3000, 2];
/** In pixels a second, on ground that costs 1. */
const SPEED = 45;
/** How far the army spreads round its flag. */
const CAMP = 7.5 * SIDE;

export const soldiers = { x: new Float64Array(COUNT), y: new Float64Array(COUNT), radius: RADIUS };
const { x, y } = soldiers;
/** Each soldier's place in a camp, from its middle. The quickest go furthest in, and nobody presses for one cell. */
const halt = x.map((_, id) => CAMP * Math.sqrt(id / COUNT));
const pace = x.map((_, id) => SPEED * (1.5 - id / COUNT));
const arrived = new Uint8Array(COUNT);
for (let id = 0; id < COUNT; id++) {
  x[id] = villages[0].center.x + halt[id] * Math.cos(2.4 * id);
  y[id] = villages[0].center.y + halt[id] * Math.sin(2.4 * id);
}

const crowd = new BodyGrid({ dimensions: 2 });
export const tally = { marching: 0, cutOff: 0 };
export let flag: Vec;
export let field: FlowField;
let goals = "";

/** Call it again after an edit: the field follows by itself, but the nearest place to the flag may have changed. */
export function lead(to: Vec): void {
  // A flag on water or behind walls cannot be reached, but a path ends as near to it as its scout can get.
  const scouts = Array.from({ length: 12 }, (_, i) => Math.floor((i * COUNT) / 12));
  const ends = [to, ...scouts.map((id) => finder.findPath({ x: x[id], y: y[id] }, to).points.at(-1) as Vec)];
  const key = [...new Set(ends.map((end) => cellAt(end)?.index))].join();
  flag = to;
  if (key === goals) return;
  goals = key;
  field = new FlowField(finder, ends);
  arrived.fill(0);
}

const [pushX, pushY] = [new Float64Array(COUNT), new Float64Array(COUNT)];
const [pairs, hit] = [new Pairs(), createHit()];

/** A field knows nothing of other soldiers. Those who overlap push each other apart. */
export function jostle(): void {
  pushX.fill(0);
  pushY.fill(0);
  crowd.setSpheres(soldiers);
  crowd.pairs(undefined, pairs);
  for (let i = 0; i < pairs.length; i++) {
    const a = pairs.firstAt(i);
    const b = pairs.secondAt(i);
    if (!crowd.contact(a, b, undefined, hit)) continue;
    const share = 0.4 * hit.depth;
    pushX[a] += share * hit.normal.x;
    pushY[a] += share * hit.normal.y;
    pushX[b] -= share * hit.normal.x;
    pushY[b] -= share * hit.normal.y;
  }
}

const place = { x: 0, y: 0 };
const direction = { x: 0, y: 0, z: 0 };
/** The cell that each soldier is in. */
export const homes = Array.from(x, (_, id) => cellAt({ x: x[id], y: y[id] }) as Cell);

function tryStep(id: number, dx: number, dy: number): boolean {
  place.x = x[id] + dx;
  place.y = y[id] + dy;
  const next = cellAt(place);
  if (!next || (next !== homes[id] && [WALL, WATER].includes(groundOf(next)))) return false;
  x[id] = place.x;
  y[id] = place.y;
  homes[id] = next;
  return true;
}

export function march(seconds: number): void {
  tally.marching = tally.cutOff = 0;
  for (let id = 0; id < COUNT; id++) {
    place.x = x[id];
    place.y = y[id];
    const cost = arrived[id] ? 0 : field.costAt(place);
    let stride = 0;
    if (cost === Infinity) tally.cutOff++;
    else if (cost <= Math.max(halt[id], CAMP / 2)) arrived[id] = 1;
    else if (field.directionAt(place, direction)) {
      stride = (pace[id] * seconds) / (map.kindOf(groundOf(homes[id]))?.cost ?? 1);
      tally.marching++;
    }
    const dx = stride * direction.x;
    const dy = stride * direction.y;
    // The field never leads into a wall or water, but the crowd may push that way.
    if (!tryStep(id, dx + pushX[id], dy + pushY[id])) tryStep(id, dx, dy);
  }
}
