// Asteroids on a 70 × 40 map whose edges meet. Each kind of motion and collision is a task of the loop.
import { Loop, Pairs } from "partitia";
import { axis, held, onKey } from "../shared/input.js";
import { overlay, show, showPoint, startLoop } from "../shared/page.js";
import { burst, drawOverlay, drawScene } from "./art.js";
import { type Body, bodies, bounce, bounds, createBody, drift, rocks, scatter, shatter, space } from "./world.js";

const SHOT_SPEED = 45;
const ship = { ...createBody(0, 0, 0.8, 0, 0), heading: 0, reload: 0 };
const shots = new Set<Body & { life: number }>();
const pairs = new Pairs();
const score = { hits: 0, acrossSeam: 0, rammed: 0 };
let swarm = false;

const newWave = (): void => (swarm ? scatter(50_000, 0.04, ship) : scatter(24, 2.8, ship));
newWave();
onKey("KeyM", () => {
  swarm = !swarm;
  newWave();
});

// Drawing blends between steps and shots are swept, so 30 steps a second are enough. That halves the swarm's cost.
const loop = startLoop(new Loop({ step: 1 / 30, maxSteps: 3 }));

loop.add("motion", function steer(seconds) {
  const thrust = held("ArrowUp") ? 24 : 0;
  ship.heading += 4 * axis("ArrowLeft", "ArrowRight") * seconds;
  ship.vx += (thrust * Math.cos(ship.heading) - ship.vx) * seconds;
  ship.vy += (thrust * Math.sin(ship.heading) - ship.vy) * seconds;
  drift(ship, seconds);
  ship.reload -= seconds;
  if (held("Space") && ship.reload <= 0) {
    shots.add({ ...createBody(ship.x, ship.y, 0.15, ship.heading, SHOT_SPEED), life: 1.1 });
    ship.reload = 0.14;
  }
});

loop.add("motion", function flyStraight(seconds) {
  for (const rock of rocks) if (rock.curl === 0) drift(rock, seconds);
});

loop.add("motion", function circle(seconds) {
  for (const rock of rocks) {
    if (rock.curl === 0) continue;
    // Bending one axis after the other keeps the circle closed, with no sine or cosine.
    rock.vx -= rock.vy * rock.curl * seconds;
    rock.vy += rock.vx * rock.curl * seconds;
    drift(rock, seconds);
  }
});

loop.add("collision", function bounceRocks() {
  for (const rock of rocks) bodies.set(rock.id, rock);
  bodies.pairs({ wrap: bounds }, pairs);
  for (let i = 0; i < pairs.length; i++) bounce(rocks[pairs.firstAt(i)], rocks[pairs.secondAt(i)]);
});

loop.add("collision", function shoot(seconds) {
  for (const shot of shots) {
    // Each step of a shot is swept, so it cannot skip a rock, however small or on whichever side of a seam.
    const hit = space.sweep(shot, { x: shot.vx * seconds, y: shot.vy * seconds });
    drift(shot, seconds);
    shot.life -= seconds;
    if (hit || shot.life <= 0) shots.delete(shot);
    if (!hit) continue;
    score.hits++;
    if (hit.offset.x !== 0 || hit.offset.y !== 0) score.acrossSeam++;
    burst(rocks[hit.id]);
    shatter(hit.id);
  }
});

loop.add("collision", function ram() {
  // Highest id first, since shattering gives the last rock a new id.
  for (const { id } of [...space.overlap(ship).sort()].reverse()) {
    bounce(ship, rocks[id]);
    shatter(id);
    score.rammed++;
  }
  if (rocks.length === 0) newWave();
});

loop.add("draw", (seconds) => {
  drawScene(ship, shots, loop.alpha, seconds);
  if (overlay.visible) drawOverlay(ship, pairs);
  show("Rocks", rocks.length.toLocaleString("en"));
  show("Touching pairs", pairs.length);
  show("Hits", score.hits);
  show("Hits over a seam", score.acrossSeam);
  show("Rammed", score.rammed);
  showPoint("Ship", ship.x, ship.y);
});
