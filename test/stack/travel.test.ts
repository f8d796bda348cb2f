import { SegmentStream } from "partitia";
import { describe, expect, test } from "vitest";
import { Random } from "../support/random.js";
import { liveIndices, loggedStream } from "./streams.js";

test("at a joint, which is a checkpoint, the next segment is loaded and the one before the last is unloaded", () => {
  const { stream, takeLog } = loggedStream();
  expect(takeLog()).toEqual(["load 0", "load 1", "load 2"]);
  stream.advance(9.5);
  expect([takeLog(), stream.checkpoint]).toEqual([[], 0]);
  expect(stream.live.map((segment) => segment.offset.x)).toEqual([-9.5, 0.5, 10.5]);
  stream.advance(0.5);
  expect([takeLog(), stream.checkpoint]).toEqual([["load 3", "pass 0"], 10]);
  expect(stream.live[1]).toStrictEqual({
    index: 1,
    design: "design 1",
    content: 1,
    offset: { x: 0, y: 0, z: 0 },
    length: 10,
  });
  stream.advance(10);
  expect(takeLog()).toEqual(["unload 0", "load 4", "pass 1"]);
});

test("a long advance passes every segment but loads only those that end up live", () => {
  const { stream, takeLog } = loggedStream({ behind: 20, ahead: 50 });
  stream.advance(5);
  takeLog();
  stream.advance(1000);
  const log = takeLog();
  const stepped = loggedStream({ behind: 20, ahead: 50 }).stream;
  for (let i = 0; i < 1005; i++) stepped.advance(1);

  expect(liveIndices(stream)).toEqual([98, 99, 100, 101, 102, 103, 104, 105]);
  expect(stream.live).toEqual(stepped.live);
  expect(log.filter((line) => line.startsWith("load"))).toEqual(liveIndices(stream).map((index) => `load ${index}`));
  expect(log.filter((line) => line.startsWith("pass"))).toEqual(Array.from({ length: 100 }, (_, i) => `pass ${i}`));
});

describe.each([
  ["even", 0.1],
  ["uneven", () => 0.1],
])("with %s lengths", (_, segmentLength) => {
  test("segment 1,000,000 starts where it should", () => {
    const { stream } = loggedStream({ segmentLength, frame: "track" });
    stream.seek(100000.05);
    expect(stream.live[1]).toMatchObject({ index: 1_000_000, offset: { x: 100000 } });
    stream.seek(300.05);
    expect(stream.live[1].index).toBe(3000);
  });

  test("seeking the checkpoint returns to the same segment", () => {
    const { stream } = loggedStream({ segmentLength });
    for (let i = 0; i < 200; i++) {
      stream.advance(0.13);
      const { index } = stream.live.at(-3);
      stream.seek(stream.checkpoint);
      expect(stream.live.at(-3)).toMatchObject({ index, offset: { x: 0 } });
    }
  });
});

test("far along the track, joints are closed and tiny moves still count", () => {
  const { stream } = loggedStream({ segmentLength: 0.7 });
  stream.seek(1e12);
  const before = stream.live[0].offset.x;
  for (let i = 0; i < 100; i++) stream.advance(1e-6);
  expect(before - stream.live[0].offset.x).toBeCloseTo(1e-4, 12);
  expect(stream.live[1].offset.x).toBe(stream.live[0].offset.x + 0.7);
});

test("a list finishes once, and seek(0) restarts it", () => {
  const { stream, takeLog } = loggedStream({ track: ["a", "bbb"], segmentLength: (design) => design.length });
  takeLog();
  stream.advance(50);
  stream.advance(50);
  expect(takeLog()).toEqual(["unload 0", "pass 0", "pass 1", "finish"]);
  expect([stream.finished, stream.distance, stream.checkpoint, liveIndices(stream)]).toEqual([true, 100, 4, [1]]);
  stream.seek(0);
  expect([stream.finished, takeLog()]).toEqual([false, ["load 0"]]);
  stream.advance(4);
  expect(takeLog()).toContain("finish");
});

test("a function ends its track with undefined, or loops it", () => {
  const track = (index) => ["a", "b", "c"][index];
  const { stream, takeLog } = loggedStream({ track });
  stream.seek(1e9);
  expect([stream.finished, stream.checkpoint, takeLog().includes("finish")]).toEqual([true, 30, false]);
  for (const designs of [track, ["a", "b", "c"]]) {
    const looped = loggedStream({ track: designs, loop: true }).stream;
    looped.seek(1000);
    expect(looped.live.map(({ index, design }) => design + index)).toEqual(["a99", "b100", "c101", "a102"]);
  }
});

test("increment grows the live part up to maxLive", () => {
  const { stream } = loggedStream({ initial: 2, increment: 2, maxLive: 6 });
  const counts = Array.from({ length: 4 }, () => {
    stream.advance(10);
    return stream.live.length;
  });
  expect(counts).toEqual([4, 5, 6, 6]);
});

test("maxLive keeps the player's segment and what lies ahead first", () => {
  const { stream } = loggedStream({ behind: 1e6, ahead: 15, maxLive: 4 });
  stream.advance(500);
  expect(liveIndices(stream)).toEqual([48, 49, 50, 51]);
  stream.seek(2000);
  expect(liveIndices(stream)).toEqual([198, 199, 200, 201]);
});

test("random travel matches the rules worked out from a table of joints", () => {
  for (let seed = 0; seed < 60; seed++) {
    const random = new Random(seed);
    const lengths = Array.from({ length: 80 }, () => (seed % 2 ? 4 : random.int(1, 9)));
    const joints = [0];
    for (const length of lengths) joints.push(joints.at(-1) + length);
    const [initial, increment, ahead, behind] = [
      random.int(1, 4),
      random.int(0, 2),
      random.int(0, 20),
      random.int(0, 20),
    ];
    const held = new Set();
    const { stream, takeLog } = loggedStream({
      ...{ track: lengths, segmentLength: seed % 2 ? 4 : (length) => length, initial, increment, ahead, behind },
      load: (_, index) => {
        expect(held.has(index)).toBe(false);
        held.add(index);
        return index;
      },
      unload: (index) => expect(held.delete(index)).toBe(true),
    });
    const endsBy = (distance) => joints.slice(1).filter((end) => end <= distance).length;

    let distance = 0;
    let sought = 0;
    for (let move = 0; move < 40; move++) {
      const passedBefore = endsBy(distance);
      const seeks = random.chance(0.15);
      const step = random.int(0, 30) / 2;
      distance = seeks ? random.int(0, joints.at(-1) + 30) : distance + step;
      if (seeks) sought = distance;
      if (seeks) stream.seek(distance);
      else stream.advance(step);

      const first = Math.min(endsBy(distance - behind), endsBy(distance) - 1);
      const counted = endsBy(sought) + initial + increment * (endsBy(distance) - endsBy(sought));
      const expected = [...lengths.keys()].filter(
        (i) => i >= first && (i < counted || joints[i] <= distance || joints[i] < distance + ahead),
      );
      expect(liveIndices(stream), `seed ${seed}`).toEqual(expected);
      expect([...held].sort((a, b) => a - b)).toEqual(expected);
      expect(stream.live.map((segment) => segment.offset.x)).toEqual(expected.map((i) => joints[i] - distance));
      expect(takeLog().filter((line) => line !== "finish").length).toBe(seeks ? 0 : endsBy(distance) - passedBefore);
      expect(stream.checkpoint).toBe(joints[endsBy(distance)]);
    }
  }
});

test("a listener may restart the stream, and one that throws stops no event", () => {
  const { stream, takeLog } = loggedStream({ track: ["a", "b"] });
  stream.on("pass", () => {
    throw new Error("listener");
  });
  stream.on("finish", () => stream.seek(0));
  expect(() => stream.advance(25)).toThrow("listener");
  expect(takeLog().slice(-4)).toEqual(["pass 0", "pass 1", "finish", "load 0"]);
  expect(stream.distance).toBe(0);
});

test("events stay in running order when a listener advances the stream", () => {
  const stream = new SegmentStream({ dimensions: 2, track: [0, 1, 2], segmentLength: 10 });
  const events = [];
  stream.on("pass", (index) => {
    events.push(index);
    if (index === 0) stream.advance(10);
  });
  stream.on("finish", () => events.push("finish"));
  stream.advance(25);
  expect(events).toEqual([0, 1, 2, "finish"]);
});

test("a bad move changes nothing", () => {
  const { stream, takeLog } = loggedStream({ segmentLength: (_, index) => (index === 9 ? Number.NaN : 10) });
  takeLog();
  expect(() => stream.advance(-1)).toThrow(/distance must be/);
  expect(() => stream.seek(Infinity)).toThrow(/distance must be/);
  expect(() => stream.advance(500)).toThrow(/segmentLength of segment 9/);
  expect([stream.distance, liveIndices(stream), takeLog()]).toEqual([0, [0, 1, 2], []]);

  const endless = loggedStream().stream;
  expect(() => endless.advance(10 * (2 ** 20 + 1))).toThrow(/use seek/);
  expect(() => endless.seek(1e300)).toThrow(RangeError);
  expect(endless.distance).toBe(0);
});

test.each([
  [{ dimensions: 4 }, /dimensions/],
  [{ track: [] }, /track is empty/],
  [{ track: "abc" }, /track must be/],
  [{ track: ["a", undefined] }, /track\[1\]/],
  [{ segmentLength: 0 }, /segmentLength/],
  [{ axis: "z" }, /axis/],
  [{ frame: "world" }, /frame/],
  [{ initial: 1.5 }, /initial/],
  [{ behind: -1 }, /behind/],
  [{ maxLive: 0 }, /maxLive/],
  [{ load: 3 }, /load must be a function/],
])("the option %j is refused", (options, message) => {
  expect(() => loggedStream(options)).toThrow(message);
});

test("the player is in the later segment as soon as a joint is passed, however the steps round", () => {
  const stream = new SegmentStream({ dimensions: 2, track: [0], loop: true, segmentLength: 10 });
  for (let tick = 0; tick < 600; tick++) {
    stream.advance(10 / 60);
    expect(stream.segmentAt({ x: 0, y: 0 })?.index, `tick ${tick}`).toBe(stream.checkpoint / 10);
  }
});
