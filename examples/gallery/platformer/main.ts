// A platformer on a Tiled map, in the editor's own pixels, with y down.
import { SOLID } from "partitia";
import { type Level, readTiled, resolveUrl } from "partitia/formats";
import { between } from "../shared/between.js";
import { onFiles } from "../shared/drop.js";
import { axis, held, onKey } from "../shared/input.js";
import { show, showPoint, startLoop, tell } from "../shared/page.js";
import { draw, loadImages } from "./art.js";
import tileset from "./meadow.svg?raw";
import mapUrl from "./meadow.tmx?url";
import { readLevels } from "./open.js";
import { COIN, createStage, PLANK, type Stage } from "./stage.js";

/** In tiles and seconds. */
const [RUN, JUMP, GRAVITY, FASTEST_FALL] = [7, 18, 48, 30];

let levels: Level[];
let stage: Stage;
let [fall, time, coins] = [0, 0, 0];

function play(level: Level): void {
  stage = createStage(level);
  [fall, time, coins] = [0, 0, 0];
}

async function open(opened: Level[], files: File[]): Promise<void> {
  if (opened.length === 0) throw new Error("This project has no levels.");
  // Nothing changes until the files are known to be playable.
  const useImages = await loadImages(files);
  play(opened[0]);
  useImages();
  levels = opened;
}

function step(seconds: number): void {
  const { player, unit, lifts, level } = stage;
  time += seconds;
  // Lifts move first, and the mover's `carry` then takes the player along.
  for (const { object, offset, moved } of lifts) {
    const raised = Math.max(0, Math.min(1, 0.5 - 0.7 * Math.cos(0.8 * time)));
    moved.y = -raised * Number(object.properties.rise ?? 0) - offset.y;
    offset.y += moved.y;
  }

  if (player.ground) fall = held("Space") ? -JUMP : 0;
  else if (player.onCeiling) fall = Math.max(fall, 0);
  fall = Math.min(fall + GRAVITY * seconds, FASTEST_FALL);
  player.mask = held("ArrowDown") ? SOLID : SOLID | PLANK;
  player.move({ x: RUN * axis("ArrowLeft", "ArrowRight") * unit * seconds, y: fall * unit * seconds });

  const { x, y } = player.position;
  const { min, max } = level.bounds;
  const inside = { x: Math.max(min.x + unit / 2, Math.min(max.x - unit / 2, x)), y };
  if (y > max.y + 8 * unit) player.teleport(stage.start);
  else player.teleport(inside, { keepGround: player.ground !== null });
}

function collectCoins(): void {
  const { player, unit, grids } = stage;
  const reach = { x: player.position.x, y: player.position.y - unit / 2, radius: unit / 2 };
  for (const tiles of grids) {
    for (const { cell } of tiles.overlap(reach, { mask: COIN })) {
      tiles.set(cell.x, cell.y, 0);
      coins++;
    }
  }
}

function underfoot({ player: { ground }, lifts, level }: Stage): string {
  if (!ground) return "air";
  if (lifts.some(({ bodies }) => bodies === ground.source)) return "lift";
  return `tile ${ground.id} ${level.tile(ground.id)?.type ?? ""}`.trim();
}

const resolve = resolveUrl(mapUrl);
const meadow = await readTiled(await resolve(""), { resolve });
await open([meadow], [new File([tileset], "meadow.svg", { type: "image/svg+xml" })]);
onFiles(async (files) => open(await readLevels(files), files));
onKey("KeyN", () => {
  levels.push(levels.shift() as Level);
  try {
    play(levels[0]);
  } catch (error) {
    tell((error as Error).message);
  }
});

const loop = startLoop();
loop.add("motion", step);
loop.add("collision", collectCoins);
loop.add("draw", () => {
  const { player, unit, level } = stage;
  draw(stage, between(player, loop.alpha), loop.alpha);
  show("Level", level.name || "Tiled map");
  show("Underfoot", underfoot(stage));
  showPoint("Feet", player.position.x / unit, player.position.y / unit);
  show("Coins", coins);
});
