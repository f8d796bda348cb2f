import {
  checkChoice,
  checkFunction,
  checkInteger,
  checkNonNegative,
  checkObject,
  checkPositive,
} from "../internal/checks.js";

/** When in a frame a {@link Loop} runs a task. */
export type Phase = "motion" | "collision" | "draw" | "sound" | "io";

interface Task {
  readonly run: (seconds: number) => void;
  removed: boolean;
}

const PHASES: readonly Phase[] = ["motion", "collision", "draw", "sound", "io"];
const FIRST_FRAME_PHASE = 2;
/** A step that is short by this part of itself still runs: frame times that should add up to it rarely do exactly. */
const ROUNDING = 1e-9;

/**
 * Motion and collision run at a fixed step; draw, sound and io once a frame; always in that order, so drawing is
 * never a frame behind. It owns no timer.
 */
export class Loop {
  /** Seconds. */
  readonly step: number;
  readonly #maxSteps: number;
  /** By phase. A change makes a new array, so that a pass keeps the one that it began with. */
  readonly #tasks: (readonly Task[])[] = PHASES.map(() => []);
  /** The time not yet simulated. */
  #pending = 0;
  #alpha = 0;
  #advancing = false;

  /** @throws `RangeError` unless `step` is above 0 and `maxSteps` is an integer above 0. */
  constructor(
    options: {
      /** Seconds. Default 1/60. */
      step?: number;
      /** Per frame; time beyond is dropped. Default 5. */
      maxSteps?: number;
    } = {},
  ) {
    checkObject("options", options);
    const { step = 1 / 60, maxSteps = 5 } = options;
    this.step = checkPositive("options.step", step);
    this.#maxSteps = checkInteger("options.maxSteps", maxSteps, 1, Number.MAX_SAFE_INTEGER);
  }

  /** How far the frame is between two steps, 0 to 1. */
  get alpha(): number {
    return this.#alpha;
  }

  /**
   * Tasks of a phase run in the order added. Motion and collision tasks receive the step, the others the frame's
   * seconds less any dropped. Returns the function that removes the task, which takes effect at once; a task added
   * while its phase runs waits for the next pass.
   * @throws `RangeError` for an unknown phase; `TypeError` if `task` is not a function.
   */
  add(phase: Phase, task: (seconds: number) => void): () => void {
    const index = PHASES.indexOf(checkChoice("phase", phase, PHASES));
    checkFunction("task", task);
    const added = { run: task, removed: false };
    this.#tasks[index] = [...this.#tasks[index], added];
    return (): void => {
      added.removed = true;
      this.#tasks[index] = this.#tasks[index].filter((other) => other !== added);
    };
  }

  /**
   * Call from the renderer's frame callback, with the seconds since the last call. Returns the number of steps run.
   * A task that throws ends its step and the frame; the steps that had not begun run in the next frame.
   * @throws `RangeError` if `seconds` is negative or not finite; `Error` if a task calls it.
   */
  advance(seconds: number): number {
    checkNonNegative("seconds", seconds);
    if (this.#advancing) throw new Error("A loop cannot be advanced from one of its own tasks.");
    const { step } = this;
    let frame = seconds;
    let steps = Math.floor((this.#pending + seconds) / step + ROUNDING);
    if (steps > this.#maxSteps) {
      steps = this.#maxSteps;
      frame = Math.max(steps * step - this.#pending, 0);
      this.#pending = steps * step;
    } else {
      this.#pending += seconds;
    }

    this.#advancing = true;
    try {
      for (let i = 0; i < steps; i++) {
        this.#pending -= step;
        for (let phase = 0; phase < FIRST_FRAME_PHASE; phase++) this.#runPhase(phase, step);
      }
      this.#alpha = Math.max(this.#pending / step, 0);
      for (let phase = FIRST_FRAME_PHASE; phase < PHASES.length; phase++) this.#runPhase(phase, frame);
    } finally {
      this.#advancing = false;
    }
    return steps;
  }

  #runPhase(phase: number, seconds: number): void {
    for (const { run, removed } of this.#tasks[phase]) {
      if (!removed) run(seconds);
    }
  }
}
