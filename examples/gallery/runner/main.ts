// A timed course and an endless road. The rider stays at z = 0 and the track moves, so coordinates stay small.
import { type BodyGrid, Mover, SegmentStream } from "partitia";
import type { Group } from "three";
import { between } from "../shared/between.js";
import { axis, held, onKey } from "../shared/input.js";
import { overlay, show, showPoint, startLoop, tell } from "../shared/page.js";
import { camera, drawSegment, OVERLAY, poseBike, render } from "./art.js";
import { buildSegment, COURSE, LANE, LENGTH, layoutAt } from "./track.js";

interface Piece {
  layout: string[];
  bodies: BodyGrid;
  model: Group;
}

const pool: Piece[] = [];

function takePiece(layout: string[]): Piece {
  const spare = pool.findIndex((piece) => piece.layout === layout);
  if (spare >= 0) return pool.splice(spare, 1)[0];
  const { parts, bodies } = buildSegment(layout);
  return { layout, bodies, model: drawSegment(parts) };
}

function createRun(endless: boolean) {
  const stream = new SegmentStream({
    dimensions: 3,
    axis: "-z",
    track: endless ? layoutAt : COURSE,
    segmentLength: LENGTH,
    ahead: 200,
    load: takePiece,
    unload: (piece) => pool.push(piece),
    geometry: (piece) => piece.bodies,
  });
  stream.on("finish", () => {
    best = Math.min(best, time);
    tell(`Finished in ${time.toFixed(2)} s. Press R to ride again.`);
  });
  // The bike's position is its tail, so at the very start it is wholly on the road.
  const bike = new Mover(stream, { shape: { min: { x: -0.35, y: 0, z: -2 }, max: { x: 0.35, y: 1.7, z: 0 } } });
  return { endless, stream, bike };
}

let { endless, stream, bike } = createRun(false);
const velocity = { x: 0, y: 0, z: 0 };
let [time, crashes, stunned, best] = [0, 0, 0, Infinity];

function resumeAt(distance: number): void {
  stream.seek(distance);
  bike.teleport({ x: 0, y: 0, z: 0 });
  Object.assign(velocity, { x: 0, y: 0, z: 0 });
  stunned = 0;
}

function restart(): void {
  resumeAt(0);
  [time, crashes] = [0, 0];
}
onKey("KeyR", restart);
onKey("KeyC", () => {
  // This gives its segments back to the pool.
  stream.dispose();
  ({ endless, stream, bike } = createRun(!endless));
  restart();
});

const loop = startLoop();

loop.add("motion", (seconds) => {
  if (stream.finished) return;
  time += seconds;
  if (stunned > 0) {
    stunned -= seconds;
    if (stunned <= 0) resumeAt(stream.checkpoint);
    return;
  }
  const topSpeed = Math.min(20 + stream.distance / 150, 32);
  velocity.x += (10 * axis("ArrowLeft", "ArrowRight") - velocity.x) * 12 * seconds;
  velocity.z += (-topSpeed - velocity.z) * 2 * seconds;
  if (bike.ground) velocity.y = held("Space") ? 9 : 0;
  velocity.y -= 26 * seconds;
  // The rails are low enough to jump, so the steering stops short of them.
  const sideways =
    Math.max(-1.3 * LANE, Math.min(1.3 * LANE, bike.position.x + velocity.x * seconds)) - bike.position.x;

  // The bike is swept, so no speed takes it through a hurdle. Then the track takes over the distance that it made.
  bike.move({ x: sideways, y: velocity.y * seconds, z: velocity.z * seconds });
  const { x, y, z } = bike.position;
  stream.advance(Math.max(-z, 0));
  bike.teleport({ x, y, z: Math.max(z, 0) }, { keepGround: bike.ground !== null });

  // Scraping along a container's side is no crash.
  if (bike.onWall && [...bike.contacts].some(({ normal }) => normal.z > 0.5)) {
    crashes++;
    stunned = 0.7;
  }
});

loop.add("draw", () => {
  const { x, y, z } = between(bike, stunned > 0 || stream.finished ? 1 : loop.alpha);
  for (const { model } of pool) model.visible = false;
  for (const { content, offset } of stream.live) {
    if (!content) continue;
    content.model.visible = true;
    content.model.position.copy(offset).z -= z;
  }
  poseBike(x, y, stunned > 0 ? 1.3 : -velocity.x / 25);
  camera.layers[overlay.visible ? "enable" : "disable"](OVERLAY);
  render();

  show("Track", endless ? "endless" : `${COURSE.length * LENGTH} m course`);
  show("Time", `${time.toFixed(2)} s`);
  show("Course record", best < Infinity ? `${best.toFixed(2)} s` : "none");
  show("Distance", `${Math.floor(stream.distance)} m`);
  show("Checkpoint", `${stream.checkpoint} m`);
  show("Crashes", crashes);
  showPoint("Rider", x, y, bike.position.z);
  show("Live segments", stream.live.map(({ index }) => index).join(" "));
  show("Pooled", pool.length);
});
