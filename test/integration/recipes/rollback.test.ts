import { BodyGrid, combine, FLIP_X, Mover, TileGrid, VoxelStore } from "partitia";
import { expect, test } from "vitest";
import { Random } from "../../support/random.js";
import { recipe } from "./recipe.js";

const keepHistory = recipe("keepHistory");
const AREA = { from: { x: -30, y: -3, z: -2 }, to: { x: 30, y: 4, z: 2 } };
const RAMP = { shape: { points: [0, 1, 1].map((x, i) => ({ x, y: Number(i === 2) })) } };

/** Two players who dig and build, among a lift, a turning bar, and crates that come and go. */
function newGame(dimensions) {
  const world =
    dimensions === 2 ? new TileGrid({ tileSize: 0.7, kinds: { 2: RAMP } }) : new VoxelStore({ voxelSize: 0.7 });
  world.fill({ ...AREA, to: { ...AREA.to, y: 0 } }, 1);
  if (dimensions === 2) world.set(-3, 0, 2, FLIP_X);
  const bodies = new BodyGrid({ dimensions });
  const box = (x, y, width, height) => ({ min: { x, y, z: -0.4 }, max: { x: x + width, y: y + height, z: 0.4 } });
  const shapes = [box(-0.3, 0, 0.6, 1.1), { center: { x: 0, y: 0.4, z: 0 }, radius: 0.4 }];
  const players = shapes.map(
    (shape, x) =>
      new Mover(combine(world, bodies), { shape, position: { x, y: 1, z: 0 }, carry: true, stepHeight: 0.3 }),
  );
  const history = keepHistory(world, bodies, players, 12);
  let state = { time: 0, rises: [0, 0] };
  return {
    step({ runs, jump, cell, value, crate }) {
      history.save(state);
      const time = ++state.time;
      bodies.set(0, box(Math.sin(time / 9), Math.sin(time / 13), 2, 0.2), { oneWay: { x: 0, y: 1, z: 0 } });
      if (time % 3 === 0) {
        const rotation = dimensions === 2 ? time / 20 : { x: 0, y: 0, z: Math.sin(time / 40), w: Math.cos(time / 40) };
        bodies.set(1, { center: { x: -2, y: 0.5, z: 0 }, halfSize: { x: 1.1, y: 0.1, z: 1 }, rotation });
      }
      if (crate > 0 && !bodies.delete(crate)) bodies.set(crate, box(crate - 4, 0, 0.5, 0.25));
      if (value >= 0) history.fill({ from: { x: cell, y: -1, z: -1 }, to: { x: cell + 2, y: 1, z: 1 } }, value);
      players.forEach((player, i) => {
        state.rises[i] = (player.ground ? jump : state.rises[i]) - 0.03;
        player.move({ x: runs[i] - player.position.x / 40, y: state.rises[i], z: 0 });
      });
    },
    rewind(count) {
      state = history.rewind(count);
    },
    describe: () =>
      JSON.stringify([
        state,
        world.read(AREA).join(""),
        Array.from(bodies.ids(), (id) => [id, bodies.get(id), bodies.kindOf(id)]),
        players.map(({ position, ground, crushed }) => [position, ground?.id, ground?.normal, crushed]),
      ]),
  };
}

test.each([2, 3])("in %dD, a game that guesses wrong and replays matches one that knew, to the bit", (dimensions) => {
  const random = new Random(dimensions);
  const input = () => ({
    runs: [random.float(-0.3, 0.3), random.float(-0.3, 0.3)],
    jump: random.pick([0, 0, 0, 0.4]),
    cell: Math.floor(random.float(-8, 8)),
    value: random.pick([0, 0, 1, ...Array(12).fill(-1)]),
    crate: random.pick([0, 0, 0, 2, 3, 4, 5]),
  });
  for (let round = 0; round < 5; round++) {
    const [knowing, guessing] = [newGame(dimensions), newGame(dimensions)];
    for (let turn = 0; turn < 40; turn++) {
      const late = random.pick([1, 2, 5, 12]);
      for (let i = 0; i < late; i++) guessing.step(input());
      guessing.rewind(late);
      for (const truth of Array.from({ length: late }, input)) {
        for (const game of [knowing, guessing]) game.step(truth);
        expect(guessing.describe()).toBe(knowing.describe());
      }
    }
    const before = guessing.describe();
    for (const count of [0, 13]) expect(() => guessing.rewind(count)).toThrow(RangeError);
    expect(guessing.describe()).toBe(before);
  }
});
