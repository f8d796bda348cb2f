import { combine, HexGrid, Mover, translate, WrapBounds, wrapAround } from "partitia";
import { describe, expect, test } from "vitest";
import { bitsOf } from "../cells/general-walk.js";
import { centerOfHex, cornersOfHex, STAGGERS, sidesOfHex } from "../support/brute/hexagons.js";
import { add, along, distance, dot, normalize, scale, subtract, vec } from "../support/brute/vector.js";
import { Random } from "../support/random.js";

const FROM_ABOVE = vec(0, 0, 1);
const block = (half) => ({ from: vec(-half, -half), to: vec(half, half) });
const shapesOf = (size) => [
  { x: -size, y: -size, width: 2 * size, height: 2 * size },
  { x: 0, y: 0, radius: size },
  { start: vec(0, -size / 2), end: vec(0, size / 2), radius: size / 2 },
];

describe.each(STAGGERS.flatMap((stagger) => [0.1, 32].map((unit) => ({ ...stagger, unit }))))(
  "$index on $axis, unit $unit",
  ({ axis, index, unit }) => {
    const layout = (side) => ({
      tileSize: vec(2 * unit, unit),
      side,
      stagger: { axis, index },
      origin: vec(700 * unit, 0),
    });

    /** Diamonds below a straight slope, which runs `uphill` from `start`. */
    function slope() {
      const options = layout(0);
      const grid = new HexGrid(options);
      const [start, uphill, normal] = [
        cornersOfHex(options, vec(0, 0))[2],
        normalize(vec(2, 1)),
        normalize(vec(-1, 2)),
      ];
      for (let y = -40; y < 40; y++) {
        for (let x = -40; x < 40; x++) {
          if (dot(subtract(centerOfHex(options, vec(x, y)), start), normal) < 0) grid.set(x, y, 1);
        }
      }
      return { grid, start, uphill, normal, joint: (i) => add(start, vec(i * unit, (i * unit) / 2)) };
    }

    function scattered(side, share) {
      const [grid, random] = [new HexGrid(layout(side)), new Random(3)];
      grid.write(
        block(36),
        Array.from({ length: 72 * 72 }, () => (random.chance(share) ? random.int(1, 2) : 0)),
      );
      grid.define(2, { layers: 2 });
      grid.fill(block(1), 0);
      return grid;
    }

    test("a mover slides along a slope of diamonds at full speed, and walks up and down it", () => {
      const { grid, start, uphill, normal } = slope();
      for (const shape of shapesOf(0.3 * unit)) {
        const position = along(start, normal, unit);
        const [slider, walker] = [FROM_ABOVE, undefined].map((up) => new Mover(grid, { shape, position, up }));
        slider.move(scale(normal, -unit));
        walker.move(vec(0, -2 * unit));
        for (let step = 0; step < 80; step++) {
          const pace = (step < 40 ? unit : -unit) / 8;
          slider.move(along(scale(uphill, pace), normal, -unit / 16));
          walker.move(vec(pace, -unit / 16));
          const errors = [
            dot(slider.moved, uphill) / pace - 1,
            distance(slider.contacts.at(0).normal, normal),
            distance(walker.ground.normal, normal),
            +(walker.onWall || walker.moved.x / pace < 0.89),
          ];
          expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-6);
        }
      }
    });

    test("what meets the slope at a joint, or starts a little in it, gets the slope's normal", () => {
      const { grid, uphill, normal, joint } = slope();
      for (let i = -4; i < 4; i++) {
        const hits = [vec(0, -1), vec(1, 0), vec(1, 0.25), vec(-1, -1), scale(normal, -1)].flatMap((direction) => {
          const origin = along(joint(i), direction, -unit);
          const point = { center: origin, radius: 0 };
          return [grid.raycast({ origin, direction }), grid.sweep(point, scale(direction, 2 * unit))];
        });
        for (const aside of [-0.2, 0, 0.01]) {
          const center = along(along(joint(i), uphill, aside * unit), normal, 0.1 * unit);
          hits.push(grid.sweep({ center, radius: 0.25 * unit }, vec(0, 0)));
          hits.push(grid.sweep({ center, halfSize: vec(unit / 4, unit / 4), rotation: 0 }, vec(0, 0)));
        }
        for (const hit of hits.filter(Boolean)) expect(distance(hit.normal, normal)).toBeLessThan(1e-6);
        expect(hits.filter(Boolean).length).toBeGreaterThanOrEqual(11);
      }
    });

    test.each([0, 0.5])("side %d: a ray along a joint stops at the pair of cells, whatever the rounding", (share) => {
      const options = layout(share * unit);
      for (let i = 0; i < 24; i++) {
        const cell = vec(7 * i, -3 * i);
        const [corners, sides] = [cornersOfHex(options, cell), sidesOfHex(options, cell)];
        const [from, to] = [i, i + 1].map((corner) => corners[corner % corners.length]);
        const grid = new HexGrid(options);
        for (const { x, y } of [cell, sides[i % sides.length].cell]) grid.set(x, y, 1);
        const direction = subtract(to, from);
        expect(grid.raycast({ origin: along(from, direction, -3), direction }).t).toBeCloseTo(3, 6);
      }
    });

    test.each([0, 0.5])("side %d: the ray loop gives the general walk's bits", (share) => {
      const options = layout(share * unit);
      const [fast, general] = [0, 1].map(() => scattered(options.side, 0.04));
      // A kind that leaves its cell turns the loop off.
      general.define(9, { shape: { x: 0, y: 0, width: 0.5, height: 0.5 } });
      const random = new Random(4);
      const anyCenter = () => centerOfHex(options, vec(random.int(-45, 45), random.int(-45, 45)));
      for (let i = 0; i < 60; i++) {
        const origin = along(anyCenter(), random.direction(2), i % 2 ? unit : 0);
        const ray = { origin, direction: subtract(anyCenter(), origin) };
        const asked = random.pick([
          undefined,
          { mask: 1 },
          { maxDistance: 9 * unit },
          { filter: ({ cell }) => cell.x % 2 },
        ]);
        const answers = (grid) =>
          [grid, combine(grid)].flatMap((world) => [world.raycast(ray, asked), world.raycastAll(ray, asked)]);
        expect(answers(fast).map(bitsOf)).toEqual(answers(general).map(bitsOf));
      }
    });

    test.each([0, 0.5])("side %d: a mover roams without entering a cell, as it does without its shortcut", (share) => {
      const grid = scattered(share * unit, 0.3);
      const random = new Random(5);
      const position = centerOfHex(layout(share * unit), vec(0, 0));
      for (const shape of shapesOf(0.15 * unit).slice(0, 2)) {
        const worlds = [grid, translate(grid, vec(0, 0))];
        const [mover, swept] = worlds.map((world) => new Mover(world, { shape, position, up: FROM_ABOVE }));
        let walls = 0;
        for (let step = 0, delta = vec(0, 0); step < 150; step++) {
          if (step % 15 === 0) delta = scale(random.direction(2), 0.3 * unit);
          for (const each of [mover, swept]) each.move(delta);
          const placed = { ...shape, x: shape.x + mover.position.x, y: shape.y + mover.position.y };
          expect(distance(mover.position, swept.position) + grid.overlap(placed, { mask: 1 }).length).toBe(0);
          walls += mover.onWall;
        }
        expect(walls).toBeGreaterThan(0);
      }
    });
  },
);

test.each([
  { center: vec(0, 0.3), radius: 0.5 },
  { center: vec(0, 0.6), halfSize: vec(0.5, 0.5), rotation: Math.PI / 4 },
  { center: vec(0, 0.4), halfSize: vec(0.1, 0.5), rotation: 0 },
])("%j in the corner of a room of diamonds is led into the room", (shape) => {
  // The corner's cell has its tip at the origin, and the room opens above it.
  const grid = new HexGrid({ tileSize: vec(2, 2), side: 0, origin: vec(-1, -2) });
  grid.set(0, 0, 1);
  grid.fill({ from: vec(-1, 1), to: vec(1, 2) }, 1);
  const { normal, depth } = grid.sweep(shape, vec(0, 0));
  expect(normal.y).toBeCloseTo(Math.SQRT1_2, 9);
  expect(depth).toBeLessThan(0.3);
});

test("a box walks over the tips of a floor of hexagons, and across the seam of a wrap", () => {
  const grid = new HexGrid({ tileSize: vec(14, 12), side: 6 });
  grid.fill({ from: vec(0, 0), to: vec(6, 2) }, 1);
  const world = wrapAround(grid, new WrapBounds({ min: vec(0, 0), max: vec(84, 100) }, { axes: ["x"] }));
  const mover = new Mover(world, { shape: { x: -8, y: 0, width: 16, height: 20 }, position: vec(40, 30) });
  mover.move(vec(0, -20));
  for (let step = 0; step < 100; step++) mover.move(vec(2, -1));
  expect(mover.position.x).toBeCloseTo(240, 6);
  expect(mover.position.y).toBeCloseTo(21, 1);
});

test("queries cross the space between two far cells at once", () => {
  const options = { tileSize: vec(14, 12), side: 6, stagger: { axis: "y", index: "odd" } };
  const grid = new HexGrid(options);
  const [near, far] = [vec(-(2 ** 30), -(2 ** 29)), vec(2 ** 30, 2 ** 30)];
  for (const { x, y } of [near, far]) grid.set(x, y, 1);
  const [origin, target] = [vec(3, 4), centerOfHex(options, far)];
  const direction = subtract(target, origin);
  const hits = [
    grid.raycast({ origin, direction }),
    grid.raycastAll({ origin, direction }).at(0),
    grid.sweep({ center: origin, radius: 3 }, direction),
    grid.nearest(origin, { count: 2 }).at(1),
    grid.overlap({ min: origin, max: target }).at(0),
    grid.overlapPoint(target).at(0),
  ];
  expect(hits.map(({ cell }) => cell)).toEqual(hits.map(() => far));
});
