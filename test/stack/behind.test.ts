import { BodyGrid, Mover, SegmentStream } from "partitia";
import { describe, expect, test } from "vitest";
import { liveIndices } from "./streams.js";

describe.each(["x", "-x", "y", "-y"])("along %s", (axis) => {
  const sign = axis[0] === "-" ? -1 : 1;
  const at = (along, aside = 0) => ({ x: aside, y: aside, [axis.at(-1)]: sign * along });
  const bar = (from, to) => {
    const bodies = new BodyGrid({ dimensions: 2 });
    bodies.set(0, sign > 0 ? { min: at(from, -1), max: at(to, 1) } : { min: at(to, -1), max: at(from, 1) });
    return bodies;
  };
  /** Segments are 10 long, and empty but for `pieces`. */
  const streamOf = (pieces, options = {}) =>
    new SegmentStream({
      dimensions: 2,
      axis,
      track: (index) => index,
      segmentLength: 10,
      geometry: (index) => pieces[index],
      ...options,
    });

  test("a player's tail never meets unloaded track, from the start to past the finish, nor when backing up", () => {
    const stream = streamOf({}, { track: [0, 1, 2, 3, 4] });
    const player = new Mover(stream, { shape: { center: at(0), radius: 2 } });
    for (let step = 0; step < 100; step++) {
      if (step % 3 === 0) stream.seek(stream.distance);
      player.teleport(at(0));
      player.move(at(-7));
      expect([player.position[axis.at(-1)], player.contacts.length]).toEqual([-7 * sign, 0]);
      stream.advance(0.7);
    }
    expect(stream.finished).toBe(true);
  });

  test.each([0, 3, 25])("geometry stays while it reaches the player, with behind %d, and then leaves", (behind) => {
    const stream = streamOf({ 1: bar(8, 45) }, { behind });
    const seen = (distance) => stream.overlapPoint(at(distance - stream.distance)).length;
    for (; stream.distance < 55 + Math.max(behind, 10); stream.advance(0.5)) expect(seen(54.5)).toBe(1);
    stream.advance(10);
    expect(liveIndices(stream)).not.toContain(1);

    for (const distance of [54, 1000, 41]) {
      stream.seek(distance);
      expect(seen(54.5)).toBe(distance < 60 ? 1 : 0);
    }
  });

  test("geometry that moves on after it was loaded is followed", () => {
    const train = bar(0, 5);
    const stream = streamOf({ 0: train });
    for (let distance = 1; distance < 60; distance++) {
      train.set(0, { center: at(distance), radius: 1 });
      stream.advance(1);
      expect(stream.overlapPoint(at(0)).length).toBe(1);
    }
  });

  test("geometry that sticks out backwards is met where it begins", () => {
    const stream = streamOf({ 5: bar(-14, 1) });
    let hit = null;
    for (; !hit; stream.advance(hit?.distance ?? 3)) hit = stream.sweep({ center: at(0), radius: 1 }, at(3));
    expect([stream.distance, hit.segment]).toEqual([35, 5]);
  });

  test("geometry without end does not crowd out the segments ahead", () => {
    const stream = streamOf({ 0: bar(0, 1e9) }, { maxLive: 6 });
    stream.advance(30);
    expect(liveIndices(stream)).toEqual([0, 1, 2, 3, 4, 5]);
    stream.advance(10);
    expect(liveIndices(stream).slice(-4)).toEqual([3, 4, 5, 6]);
  });
});
