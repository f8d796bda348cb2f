// What every example's page has: a canvas, readouts, the overlay switch and a frame callback.
import { Loop } from "partitia";
import { onKey } from "./input.js";

export const canvas = document.querySelector("#view") as HTMLCanvasElement;
const panel = document.body.appendChild(document.createElement("dl"));
const notice = Object.assign(document.body.appendChild(document.createElement("p")), { id: "notice", role: "status" });
const readouts = new Map<string, HTMLElement>();

export const overlay = { visible: false };
onKey("KeyO", () => {
  overlay.visible = !overlay.visible;
});

/** Shows a value in the corner of the page. */
export function show(name: string, value: string | number): void {
  let readout = readouts.get(name);
  if (!readout) {
    readout = document.createElement("dd");
    panel.append(Object.assign(document.createElement("dt"), { textContent: name }), readout);
    readouts.set(name, readout);
  }
  if (readout.textContent !== `${value}`) readout.textContent = `${value}`;
}

export function showPoint(name: string, ...coordinates: number[]): void {
  show(name, coordinates.map((value) => value.toFixed(1).replace("-0.0", "0.0")).join(", "));
}

/** Shows a message in the middle of the page, until the next key. */
export function tell(message: string): void {
  notice.textContent = message;
}
const dismiss = ({ repeat }: KeyboardEvent): unknown => repeat || tell("");
addEventListener("keydown", dismiss);

/** Call it before making a renderer. Without WebGL it says so, and stops the page's script. */
export function requireWebGL(): void {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  if (context) return;
  removeEventListener("keydown", dismiss);
  document.body.className = "unplayable";
  tell("This game needs WebGL 2, which this browser lacks or has turned off. Asteroids plays without it.");
  throw new Error("No WebGL 2.");
}

/** Calls `resize` now and whenever the window changes, with its size in CSS pixels. */
export function onResize(resize: (width: number, height: number) => void): void {
  addEventListener("resize", () => resize(innerWidth, innerHeight));
  resize(innerWidth, innerHeight);
}

/** Has the browser drive a loop, and shows what its fixed steps and its frame tasks cost the processor each frame. */
export function startLoop(loop = new Loop()): Loop {
  const spent = { simulating: 0, drawing: 0, frames: 0, since: 0 };
  let previous: number | undefined;
  let simulated = 0;
  loop.add("draw", () => {
    simulated = performance.now();
  });
  requestAnimationFrame(function frame(now: number): void {
    const start = performance.now();
    loop.advance((now - (previous ?? now)) / 1000);
    previous = now;
    spent.simulating += simulated - start;
    spent.drawing += performance.now() - simulated;
    spent.frames++;
    if (now - spent.since >= 500) {
      show("Simulation", `${(spent.simulating / spent.frames).toFixed(2)} ms`);
      show("Drawing", `${(spent.drawing / spent.frames).toFixed(2)} ms`);
      Object.assign(spent, { simulating: 0, drawing: 0, frames: 0, since: now });
    }
    requestAnimationFrame(frame);
  });
  return loop;
}
