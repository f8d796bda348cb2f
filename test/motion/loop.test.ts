import { Loop } from "partitia";
import { expect, test } from "vitest";

function loggedLoop(options) {
  const loop = new Loop(options);
  const log = [];
  for (const phase of ["io", "draw", "collision", "sound", "motion"]) {
    loop.add(phase, (seconds) => log.push(`${phase} ${seconds}`));
  }
  return { loop, log };
}

test("phases run in order, the first two once a step and the rest once a frame", () => {
  const { loop, log } = loggedLoop({ step: 1 });
  loop.add("draw", () => log.push(`alpha ${loop.alpha}`));
  expect(loop.advance(2.5)).toBe(2);
  expect(log.join()).toBe("motion 1,collision 1,motion 1,collision 1,draw 2.5,alpha 0.5,sound 2.5,io 2.5");
});

test("time beyond maxSteps is dropped, not owed", () => {
  const { loop, log } = loggedLoop({ step: 0.125, maxSteps: 4 });
  expect(loop.advance(30)).toBe(4);
  expect(log.at(-1)).toBe("io 0.5");
  expect(loop.advance(0.125)).toBe(1);
});

test.each([24, 30, 59.94, 60, 75, 120, 144, 165, 240])("a %d Hz display gets 60 steps in every second", (rate) => {
  const loop = new Loop();
  let steps = 0;
  for (let frame = 1; frame <= 600 * rate; frame++) {
    steps += loop.advance(1 / rate);
    if (frame % rate === 0) expect(steps).toBe((60 * frame) / rate);
    if (!(loop.alpha >= 0 && loop.alpha < 1)) expect.unreachable(`alpha is ${loop.alpha}`);
  }
  expect(steps).toBe(36_000);
});

test("removal is immediate, and an addition waits for the next pass", () => {
  const loop = new Loop({ step: 1 });
  const log = [];
  const removeFirst = loop.add("motion", () => {
    log.push("first");
    removeFirst();
    removeSecond();
    loop.add("motion", () => log.push("late"));
  });
  const removeSecond = loop.add("motion", () => log.push("second"));
  loop.add("motion", () => log.push("third"));
  loop.advance(2);
  expect(log).toEqual(["first", "third", "third", "late"]);
});

test("a function added twice runs twice, and is removed once", () => {
  const loop = new Loop();
  let runs = 0;
  const task = () => runs++;
  const remove = loop.add("io", task);
  loop.add("io", task);
  loop.advance(0);
  remove();
  remove();
  loop.advance(0);
  expect(runs).toBe(3);
});

test("a task that throws leaves the loop usable, and its step is not repeated", () => {
  const loop = new Loop({ step: 1 });
  const remove = loop.add("collision", () => loop.advance(1));
  expect(() => loop.advance(3)).toThrow(/its own tasks/);
  remove();
  expect(loop.advance(0)).toBe(2);
});

test("bad input is refused", () => {
  const loop = new Loop({ step: 1 });
  expect(() => new Loop({ step: 0 })).toThrow(/step must be/);
  expect(() => new Loop({ maxSteps: 0.5 })).toThrow(/maxSteps must be/);
  expect(() => loop.add("physics", () => {})).toThrow(/phase must be one of/);
  expect(() => loop.add("draw", undefined)).toThrow(/task must be a function/);
  expect(() => loop.advance(Number.NaN)).toThrow(/seconds must be/);
  expect(loop.advance(1)).toBe(1);
});
