import { BodyGrid, createHit, Pairs } from "../../library.js";
import { records, vector } from "../../vectors.js";
import { Crowd } from "../../worlds/crowd.js";
import { Random } from "../../worlds/random.js";
import { plainBoxPairs, plainCirclePairs } from "./plain-grid.js";
import { countAndSum, frameRow } from "./shared.js";

const RADIUS = 0.5;

/** Circles in columns that bounce about a square, in which each overlaps about one other. */
function swarm(count) {
  const random = new Random(8);
  const side = Math.sqrt(Math.PI * count);
  const [x, y] = [0, 1].map(() => records(count, () => random.between(0, side)));
  const [vx, vy] = [0, 1].map(() => records(count, () => random.between(-0.1, 0.1)));
  function moveAlong(places, speeds) {
    for (let id = 0; id < count; id++) {
      if (places[id] + speeds[id] < 0 || places[id] + speeds[id] > side) speeds[id] *= -1;
      places[id] += speeds[id];
    }
  }
  function move() {
    moveAlong(x, vx);
    moveAlong(y, vy);
  }
  return { radius: RADIUS, x, y, side, move };
}

/**
 * A run is many frames of a small world. Each has other places, recorded off the clock, or the processor would learn
 * every branch. `load` copies a frame into the game's arrays, which both sides pay for.
 */
function replay(frames, arrays, move, sides) {
  const record = Array.from({ length: frames }, () => arrays.map((array) => array.slice()));
  const run = (frame) => () =>
    record.flatMap((saved) => {
      if (frames > 1) for (let i = 0; i < arrays.length; i++) arrays[i].set(saved[i]);
      return frame();
    });
  return {
    count: frames,
    prepare() {
      for (const saved of record) {
        move();
        for (let i = 0; i < arrays.length; i++) saved[i].set(arrays[i]);
      }
    },
    ours: run(sides.ours),
    peers: { "by counting sort": run(sides.plain) },
  };
}

function circlePairs(count) {
  const circles = swarm(count);
  const grid = new BodyGrid({ dimensions: 2 });
  const pairs = new Pairs();
  return replay(Math.ceil(50_000 / count), [circles.x, circles.y], circles.move, {
    ours() {
      grid.setSpheres(circles);
      return countAndSum(grid.pairs(undefined, pairs));
    },
    plain: plainCirclePairs(circles, 0, circles.side),
  });
}

function fewBoxPairs() {
  const crowd = new Crowd("uniform", 200, 2);
  const grid = new BodyGrid({ dimensions: 2 });
  const pairs = new Pairs();
  return replay(256, [crowd.boxes], () => crowd.moveAll(), {
    ours() {
      grid.setBoxes(crowd.boxes);
      return countAndSum(grid.pairs(undefined, pairs));
    },
    plain: plainBoxPairs(crowd.boxes, 1.51, -4.5, crowd.side + 3.5),
  });
}

// The frame of the guide: 10,000 circles move and separate, 2,000 bullets are swept, and pickups are entered and left.

const [CROWD, BULLETS, PICKUPS] = [10_000, 2000, 200];
const [WALKER, PICKUP] = [2, 4];

/** Each returns what fills `push` with the moves that would part the circles. */
const SEPARATIONS = {
  byContact(grid, circles, push) {
    const pairs = new Pairs();
    const hit = createHit();
    return (options) => {
      grid.setSpheres(circles);
      grid.pairs(options, pairs);
      for (let i = 0; i < pairs.length; i++) {
        const a = pairs.firstAt(i);
        const b = pairs.secondAt(i);
        if (grid.contact(a, b, undefined, hit) === null) continue;
        const half = hit.depth / 2;
        push[2 * a] += hit.normal.x * half;
        push[2 * a + 1] += hit.normal.y * half;
        push[2 * b] -= hit.normal.x * half;
        push[2 * b + 1] -= hit.normal.y * half;
      }
    };
  },
  byHand(grid, { x, y, radius }, push) {
    const pairs = new Pairs();
    const circle = { center: vector(), radius };
    return (options) => {
      for (let id = 0; id < CROWD; id++) {
        circle.center.x = x[id];
        circle.center.y = y[id];
        grid.set(id, circle);
      }
      grid.pairs(options, pairs);
      for (let i = 0; i < pairs.length; i++) {
        const a = pairs.firstAt(i);
        const b = pairs.secondAt(i);
        const dx = x[a] - x[b];
        const dy = y[a] - y[b];
        const distance = Math.sqrt(dx * dx + dy * dy);
        const share = (2 * radius - distance) / (2 * distance);
        push[2 * a] += dx * share;
        push[2 * a + 1] += dy * share;
        push[2 * b] -= dx * share;
        push[2 * b + 1] -= dy * share;
      }
    };
  },
};

/** Each returns what counts the pairs of `now` that `before` lacks. */
const ARRIVALS = {
  byContact() {
    const fresh = new Pairs();
    return (now, before) => now.without(before, fresh).length;
  },
  byHand() {
    const known = new Set();
    const keyAt = (pairs, i) => pairs.firstAt(i) * (CROWD + PICKUPS) + pairs.secondAt(i);
    return (now, before) => {
      known.clear();
      for (let i = 0; i < before.length; i++) known.add(keyAt(before, i));
      let count = 0;
      for (let i = 0; i < now.length; i++) if (!known.has(keyAt(now, i))) count++;
      return count;
    };
  },
};

function separation(way, circles) {
  const push = new Float64Array(2 * CROWD);
  const separate = SEPARATIONS[way](new BodyGrid({ dimensions: 2 }), circles, push);
  return () => {
    push.fill(0);
    separate(undefined);
    return push;
  };
}

function wholeFrame(way, circles) {
  const random = new Random(9);
  const grid = new BodyGrid({ dimensions: 2 });
  for (let id = 0; id < CROWD + PICKUPS; id++) {
    const [x, y] = [random.between(0, circles.side), random.between(0, circles.side)];
    grid.set(id, { center: { x, y }, radius: id < CROWD ? RADIUS : 1 }, { layers: id < CROWD ? WALKER : PICKUP });
  }
  const shots = records(BULLETS, () =>
    [0, 1, 2, 3].map((i) => (i < 2 ? random.between(0, circles.side) : random.between(-1, 1))),
  );
  const answers = new Float64Array(2 * CROWD + BULLETS + 2);
  const separate = SEPARATIONS[way](grid, circles, answers);
  const countNew = ARRIVALS[way]();
  const [walkers, visits, shootable] = [{ between: [WALKER, WALKER] }, { between: [WALKER, PICKUP] }, { mask: WALKER }];
  const [bullet, delta, hit] = [{ center: vector(), radius: 0.1 }, vector(), createHit()];
  let [now, before] = [new Pairs(), new Pairs()];
  return () => {
    answers.fill(0);
    separate(walkers);
    for (let i = 0; i < BULLETS; i++) {
      bullet.center.x = shots[4 * i];
      bullet.center.y = shots[4 * i + 1];
      delta.x = shots[4 * i + 2];
      delta.y = shots[4 * i + 3];
      if (grid.sweep(bullet, delta, shootable, hit) !== null) answers[2 * CROWD + i] = hit.id + 1;
    }
    [now, before] = [grid.pairs(visits, before), now];
    answers[2 * CROWD + BULLETS] = countNew(now, before);
    answers[2 * CROWD + BULLETS + 1] = countNew(before, now);
    return answers;
  };
}

function besideHandWritten(makeFrame) {
  const circles = swarm(CROWD);
  return {
    prepare: circles.move,
    tolerance: 1e-9,
    ours: makeFrame("byContact", circles),
    peers: { "set, pairs and maths by hand": makeFrame("byHand", circles) },
  };
}

export const circleRows = [
  ...[2, 10, 100].map((thousands) =>
    frameRow(`pairs of ${thousands}k circles`, "a plain grid", 0.6, () => circlePairs(1000 * thousands)),
  ),
  frameRow("pairs of 200 boxes", "a plain grid", 0.45, fewBoxPairs),
  frameRow("10k circles, separation", "ourselves", 1, () => besideHandWritten(separation)),
  frameRow("10k circles, whole frame", "ourselves", 1, () => besideHandWritten(wholeFrame)),
];
