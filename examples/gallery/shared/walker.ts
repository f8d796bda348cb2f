import type { Mover } from "partitia";
import { axis, held } from "./input.js";
import { canvas } from "./page.js";

const [SPEED, JUMP, GRAVITY, SWIM] = [5.5, 8.5, 25, 4];

/** Steers a mover in 3D: WASD walks, space jumps, and the arrows or a drag look around. At yaw 0 it faces -z. */
export class Walker {
  #rise = 0;

  constructor(
    readonly mover: Mover,
    public yaw: number,
    public pitch: number,
    onClick: (event: PointerEvent) => void,
  ) {
    let dragged = 0;
    canvas.onpointerdown = () => {
      dragged = 0;
    };
    canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!buttons) return;
      dragged += Math.abs(movementX) + Math.abs(movementY);
      this.#turn(-movementX / 250, -movementY / 250);
    };
    canvas.onpointerup = (event) => dragged < 5 && onClick(event);
  }

  step(seconds: number, swimming = false): void {
    const { mover } = this;
    this.#turn(2 * seconds * axis("ArrowRight", "ArrowLeft"), 1.5 * seconds * axis("ArrowDown", "ArrowUp"));
    if (mover.ground) this.#rise = held("Space") ? JUMP : 0;
    else if (mover.onCeiling) this.#rise = Math.min(this.#rise, 0);
    // In water it drifts down, and a jump against the bank climbs out.
    if (swimming) this.#rise = !held("Space") ? -SWIM / 2 : mover.onWall ? JUMP : SWIM;
    this.#rise -= GRAVITY * seconds;

    const [right, back] = [axis("KeyA", "KeyD"), axis("KeyW", "KeyS")];
    const pace = (SPEED * seconds) / (Math.hypot(right, back) || 1);
    const [sin, cos] = [pace * Math.sin(this.yaw), pace * Math.cos(this.yaw)];
    mover.move({ x: right * cos + back * sin, y: this.#rise * seconds, z: back * cos - right * sin });
  }

  #turn(left: number, up: number): void {
    this.yaw += left;
    this.pitch = Math.max(-1.5, Math.min(1.5, this.pitch + up));
  }
}
