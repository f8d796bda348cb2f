import { BodyGrid, combine, SegmentStream, UNLOADED } from "partitia";
import { describe, expect, test } from "vitest";
import { liveIndices, loggedStream } from "./streams.js";

const forwards = { origin: { x: 0.5, y: 0 }, direction: { x: 1, y: 0 } };
const tick = () => new Promise((resolve) => setImmediate(resolve));

/** A stream whose loads end when the test says so. */
function slowStream() {
  const loads = [];
  const load = (_, index) => new Promise((resolve, reject) => loads.push({ arrive: () => resolve(index), reject }));
  return { ...loggedStream({ load }), loads };
}

test("a pool never needs more than the live segments", () => {
  const pool = [];
  let made = 0;
  const { stream } = loggedStream({ load: () => pool.pop() ?? ++made, unload: (content) => pool.push(content) });
  for (const step of [10, 3, 45, 1000, 7]) stream.advance(step);
  stream.seek(0);
  expect(made).toBe(4);
  stream.dispose();
  stream.dispose();
  expect([pool.length, stream.live]).toEqual([4, []]);
  expect(() => stream.advance(1)).toThrow(/disposed/);
});

test("a segment is unloaded space until its content arrives", async () => {
  const { stream, loads } = slowStream();
  expect(stream.live[0].content).toBeUndefined();
  expect(stream.raycast(forwards)).toMatchObject({ unloaded: true, inside: true, id: UNLOADED, segment: 0 });
  loads[0].arrive();
  loads[2].arrive();
  await tick();
  expect(stream.raycast(forwards, { mask: 0 })).toMatchObject({ unloaded: true, distance: 9.5, segment: 1 });
  expect(stream.raycast(forwards, { unloaded: "empty" })).toBeNull();
  expect(stream.overlap({ x: 9, y: 0, width: 1, height: 1 }).incomplete).toBe(false);
  expect(stream.overlap({ x: 9, y: 0, width: 2, height: 1 }).incomplete).toBe(true);
  loads[1].arrive();
  await stream.settle();
  expect(stream.raycast(forwards)).toMatchObject({ unloaded: true, distance: 29.5 });
});

test("content that arrives after its segment left goes straight to unload, and settle does not wait for it", async () => {
  const { stream, loads, takeLog } = slowStream();
  const settled = stream.settle();
  stream.advance(20);
  for (const load of loads.slice(1)) load.arrive();
  await settled;
  expect(takeLog()).toEqual(["pass 0", "pass 1"]);
  stream.dispose();
  loads[0].arrive();
  await tick();
  expect(takeLog()).toEqual(["unload 1", "unload 2", "unload 3", "unload 4", "unload 0"]);
});

test("a failed load is reported, and stays unloaded until a seek", async () => {
  const { stream, loads, takeLog } = slowStream();
  const errors = [];
  stream.on("error", (error, index) => errors.push([error, index]));
  loads[0].arrive();
  loads[1].reject("offline");
  loads[2].arrive();
  await expect(stream.settle()).rejects.toBe("offline");
  stream.advance(1);
  expect([errors, loads.length]).toEqual([[["offline", 1]], 3]);
  expect(stream.raycast(forwards)).toMatchObject({ unloaded: true, segment: 1 });

  stream.seek(1);
  loads[3].arrive();
  await stream.settle();
  expect([stream.live.map((segment) => segment.content), takeLog()]).toEqual([[0, 1, 2], []]);
});

test("without a listener, the next move throws the error once its work is done", async () => {
  const { stream, loads } = slowStream();
  loads[1].reject(new Error("offline"));
  await tick();
  expect(() => stream.advance(10)).toThrow("offline");
  stream.advance(0);
  expect(liveIndices(stream)).toEqual([0, 1, 2, 3]);
});

test("bad geometry fails its segment, whose content is still given back", async () => {
  const { stream, takeLog } = loggedStream({ initial: 1, geometry: () => new BodyGrid({ dimensions: 3 }) });
  await expect(stream.settle()).rejects.toThrow(/geometry of segment 0 is 3D/);
  stream.dispose();
  expect(takeLog()).toEqual(["load 0", "unload 0"]);
});

test("a callback cannot move its own stream, nor geometry contain it", () => {
  const errors = [];
  const { stream } = loggedStream({
    unload: () => stream.seek(0),
    geometry: (index) => (index === 3 ? combine(stream) : undefined),
  });
  stream.on("error", (error) => errors.push(error.message));
  stream.advance(20);
  expect(errors).toEqual([expect.stringMatching(/its own load/), expect.stringMatching(/contains the world/)]);
});

describe.each(["x", "y", "z", "-x", "-y", "-z"])("along %s", (axis) => {
  const along = (value, side = 0) => ({
    x: side,
    y: side,
    z: side,
    [axis.at(-1)]: axis[0] === "-" ? 0 - value : value,
  });

  test.each(["player", "track"])(
    "queries see the segments, and unloaded track around them, in the %s frame",
    (frame) => {
      const ball = new BodyGrid({ dimensions: 3 });
      ball.set(7, { center: along(8), radius: 1 });
      const track = ["a", "b", "c", "d", "e", "f"];
      const stream = new SegmentStream({ dimensions: 3, track, segmentLength: 10, axis, frame, geometry: () => ball });
      stream.advance(22);
      const at = (distance, side?) => along(frame === "player" ? distance - 22 : distance, side);

      const hits = [...stream.raycastAll({ origin: at(12), direction: along(1) })];
      expect(hits.map(({ id, segment, distance }) => [id, segment, distance])).toEqual([
        [7, 1, 5],
        [7, 2, 15],
        [7, 3, 25],
        [7, 4, 35],
        [UNLOADED, -1, 38],
      ]);
      expect(hits[4].source).toBe(stream);
      expect(hits[1].offset).toEqual(at(20));
      expect(stream.sweep({ center: at(12), radius: 1 }, along(-4))).toMatchObject({ unloaded: true, t: 0.25 });
      expect([-1, 5, 15, 55, 61].map((d) => stream.overlapPoint(at(d, 99)).incomplete)).toEqual([
        false,
        true,
        false,
        true,
        false,
      ]);
      expect([9, 10, 20, 49, 50].map((d) => stream.segmentAt(at(d, 99))?.index)).toEqual([
        undefined,
        1,
        2,
        4,
        undefined,
      ]);
    },
  );
});
