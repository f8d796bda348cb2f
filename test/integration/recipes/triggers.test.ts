import { BodyGrid, Mover, SOLID } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../../support/random.js";
import { recipe } from "./recipe.js";

const [VISITOR, TRIGGER] = [4, 8];

function watched(onEnter = (_trigger) => {}) {
  const [bodies, events] = [new BodyGrid({ dimensions: 2 }), []];
  const update = recipe("watchTriggers")(bodies, {
    enter(visitor, trigger) {
      events.push(`enter ${visitor} ${trigger}`);
      onEnter(trigger);
    },
    leave: (visitor, trigger) => events.push(`leave ${visitor} ${trigger}`),
  });
  const step = () => {
    update();
    return events.splice(0);
  };
  return { bodies, step };
}

test("the events are those of a brute force, as bodies move, come and go", () => {
  const random = new Random(3);
  const { bodies, step } = watched();
  const circles = new Map();
  let [before, total] = [[], 0];
  for (let frame = 0; frame < 200; frame++) {
    for (let i = 0; i < 10; i++) {
      const id = Math.floor(random.float(0, 40));
      circles.set(id, { x: random.float(0, 300), y: random.float(0, 300), radius: random.float(5, 40) });
      bodies.set(id, circles.get(id), { layers: id % 2 ? TRIGGER : SOLID | VISITOR });
      if (i === 0) for (const each of [circles, bodies]) each.delete(id);
    }
    const meet = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < a.radius + b.radius;
    const now = [...circles].flatMap(([visitor, a]) =>
      [...circles].filter(([id, b]) => id % 2 > visitor % 2 && meet(a, b)).map(([id]) => `${visitor} ${id}`),
    );
    const changes = (word, some, others) => some.filter((it) => !others.includes(it)).map((it) => `${word} ${it}`);
    const expected = [...changes("enter", now, before), ...changes("leave", before, now)];
    expect(step().sort()).toEqual(expected.sort());
    [before, total] = [now, total + expected.length];
  }
  expect(total).toBeGreaterThan(500);
});

test("a mover walks into a coin, which its handler takes", () => {
  const { bodies, step } = watched((coin) => bodies.delete(coin));
  bodies.set(1, { x: 50, y: 0, radius: 4 }, { layers: TRIGGER });
  const player = new Mover(bodies, { shape: { x: 0, y: 0, radius: 6 }, filter: ({ id }) => id !== 2 });
  const events = Array.from({ length: 10 }, () => {
    player.move({ x: 9, y: 0 });
    bodies.set(2, { center: player.position, radius: 6 }, { layers: SOLID | VISITOR });
    return step();
  });
  expect([events.flat(), player.position.x]).toEqual([["enter 2 1", "leave 2 1"], 90]);
});

test("a capsule along its path catches a fast visitor at a thin line", () => {
  const { bodies, step } = watched();
  bodies.set(1, { x: 250, y: -5, width: 0.01, height: 10 }, { layers: TRIGGER });
  const events = [0, 100, 200, 300].map((x) => {
    bodies.set(0, { start: { x, y: 0 }, end: { x: x + 100, y: 0 }, radius: 1 }, { layers: VISITOR });
    return step();
  });
  expect(events).toEqual([[], [], ["enter 0 1"], ["leave 0 1"]]);
});
