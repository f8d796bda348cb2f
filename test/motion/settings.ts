import { BodyGrid, Mover } from "partitia";
import { box, vec } from "./worlds.js";

export const RATES = [15, 30, 60, 240];
export const GRAVITY = 25;

/** A way to lay a side-on scene out in a world: `at(along, height, across)` is a point of it. */
function layoutOf(dimensions, axis, sign, up) {
  const at = (along, height, across = 0) =>
    axis === "x"
      ? vec(sign * along, up * height, dimensions === 2 ? 0 : across)
      : vec(across, up * height, sign * along);
  const block = (from, low, to, high, half = 9) => {
    const [a, b] = [at(from, low, -half), at(to, high, half)];
    const corner = (pick) => ["x", "y", "z"].map((key) => pick(a[key], b[key]));
    return box(...corner(Math.min), ...corner(Math.max));
  };
  const name = `${dimensions}D along ${sign < 0 ? "-" : ""}${axis} with y ${up > 0 ? "up" : "down"}`;
  const alongOf = (point) => sign * point[axis];
  return { name, dimensions, at, block, up: at(0, 1), alongOf, heightOf: (point) => up * point.y };
}

export const LAYOUTS = [
  layoutOf(2, "x", 1, 1),
  layoutOf(2, "x", -1, -1),
  layoutOf(3, "x", -1, 1),
  layoutOf(3, "z", 1, -1),
];

/** Each is 0.6 wide, with the position at its feet. */
const SHAPES = {
  box: ({ block }) => [block(-0.3, 0, 0.3, 1.8, 0.3), 1.8],
  capsule: ({ at }) => [{ start: at(0, 0.3), end: at(0, 1.5), radius: 0.3 }, 1.8],
  ball: ({ at }) => [{ center: at(0, 0.3), radius: 0.3 }, 0.6],
};

export const SETTINGS = LAYOUTS.flatMap((layout) =>
  Object.entries(SHAPES).map(([kind, make]) => {
    const [shape, height] = make(layout);
    return { ...layout, name: `a ${kind} in ${layout.name}`, kind, shape, height };
  }),
);

export function gridOf({ dimensions }, shapes, kind?) {
  const bodies = new BodyGrid({ dimensions });
  for (const [id, shape] of shapes.entries()) bodies.set(id, shape, kind);
  return bodies;
}

/** A mover under the guide's own game loop. */
export class Player {
  rise = 0;

  constructor(setting, world, rate, [along, height], options = {}) {
    const { shape, up, at } = setting;
    Object.assign(this, {
      setting,
      rate,
      mover: new Mover(world, { shape, up, position: at(along, height), ...options }),
    });
  }

  get along() {
    return this.setting.alongOf(this.mover.position);
  }

  get height() {
    return this.setting.heightOf(this.mover.position);
  }

  /** Sets it down on what is just below. */
  land() {
    this.mover.move(this.setting.at(0, -0.5));
    return this;
  }

  step(speed = 0, jump = 0, across = 0) {
    const { mover, rate } = this;
    if (mover.ground || (mover.onCeiling && this.rise > 0)) this.rise = mover.ground ? jump : 0;
    this.rise -= GRAVITY / rate;
    mover.move(this.setting.at(speed / rate, this.rise / rate, across / rate));
  }
}
