// A platformer on a Tiled map, in the editor's own pixels, with y down.
import { SOLID } from "partitia";
import { type Level, readTiled, resolveUrl } from "partitia/formats";
import { between } from "../shared/between.js";
import { onFiles } from "../shared/drop.js";
import { axis, held, onKey } from "../shared/input.js";
import { show, showPoint, startLoop, tell } from "../shared/page.js";
import { draw } from "./art.js";
import tileset from "./meadow.svg?raw";
import mapUrl from "./meadow.tmx?url";
import { readLevels } from "./open.js";
import { loadPictures, type Pictures } from "./pictures.js";
import { COIN, createStage, PLANK, type Stage } from "./stage.js";

/** In tiles and seconds. */
const [RUN, JUMP, GRAVITY, FASTEST_FALL] = [7, 18, 48, 30];
const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

let opened: { levels: Level[]; files: File[]; index: number };
let stage: Stage;
let pictures: Pictures;
let [fall, time, coins] = [0, 0, 0];

async function play(levels: Level[], files: File[], index = 0): Promise<void> {
  // Nothing changes until the level is known to be playable.
  [pictures, stage] = [await loadPictures(levels[index], files), createStage(levels[index])];
  opened = { levels, files, index };
  [fall, time, coins] = [0, 0, 0];
  const { wanted } = pictures;
  const names = wanted.length > 3 ? `${wanted[0]} and ${wanted.length - 1} more` : wanted.join(", ");
  const notes = [
    stage.grids.length === 0 && "This level has no ledge to stand on, so the arrows walk over it from above.",
    names && `Plain shapes stand in for missing pictures. Drop the level together with its own ${names}.`,
  ];
  tell(notes.filter(Boolean).join(" "));
}

function walkFromAbove(seconds: number): void {
  const { player, unit, level } = stage;
  const { x, y } = level.toScreen(player.position);
  const reach = RUN * unit * seconds;
  const to = level.toWorld({
    x: x + reach * axis("ArrowLeft", "ArrowRight"),
    y: y + reach * axis("ArrowUp", "ArrowDown"),
  });
  const { min, max } = level.bounds;
  player.move({ x: clamp(to.x, min.x, max.x) - player.position.x, y: clamp(to.y, min.y, max.y) - player.position.y });
}

function runAndJump(seconds: number): void {
  const { player, unit, lifts, level } = stage;
  // Lifts move first, and the mover's `carry` then takes the player along.
  for (const { object, offset, moved } of lifts) {
    const raised = clamp(0.5 - 0.7 * Math.cos(0.8 * time), 0, 1);
    moved.y = -raised * Number(object.properties.rise ?? 0) - offset.y;
    offset.y += moved.y;
  }

  if (player.ground) fall = held("Space") || held("ArrowUp") ? -JUMP : 0;
  else if (player.onCeiling) fall = Math.max(fall, 0);
  fall = Math.min(fall + GRAVITY * seconds, FASTEST_FALL);
  player.mask = held("ArrowDown") ? SOLID : SOLID | PLANK;
  player.move({ x: RUN * axis("ArrowLeft", "ArrowRight") * unit * seconds, y: fall * unit * seconds });

  const { x, y } = player.position;
  const { min, max } = level.bounds;
  const inside = { x: clamp(x, min.x + unit / 2, max.x - unit / 2), y };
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

function underfoot({ player: { ground }, grids, lifts, level }: Stage): string {
  if (grids.length === 0) return "seen from above";
  if (!ground) return "air";
  if (lifts.some(({ bodies }) => bodies === ground.source)) return "lift";
  return `tile ${ground.id} ${level.tile(ground.id)?.type ?? ""}`.trim();
}

const resolve = resolveUrl(mapUrl);
const meadow = await readTiled(await resolve(""), { resolve });
await play([{ ...meadow, name: "Meadow" }], [new File([tileset], "meadow.svg", { type: "image/svg+xml" })]);
onFiles(async (files) => play(await readLevels(files), files));
onKey("KeyN", () => {
  const { levels, files, index } = opened;
  play(levels, files, (index + 1) % levels.length).catch((error: Error) => tell(error.message));
});

const loop = startLoop();
loop.add("motion", (seconds) => {
  time += seconds;
  if (stage.grids.length > 0) runAndJump(seconds);
  else walkFromAbove(seconds);
});
loop.add("collision", collectCoins);
loop.add("draw", () => {
  const { player, unit, level } = stage;
  draw(stage, pictures, between(player, loop.alpha), loop.alpha, time);
  show("Level", level.name);
  show("Underfoot", underfoot(stage));
  showPoint("Feet", player.position.x / unit, player.position.y / unit);
  show("Coins", coins);
});
