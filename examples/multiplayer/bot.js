// node bot.js [ws://127.0.0.1:8080]    A player who flies east for ten seconds, digging a trench.

import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./client.js";

const { world, dig, close } = connect(process.argv[2] ?? "ws://127.0.0.1:8080", { maxChunks: 100 });
const eye = { x: 0.5, y: 8, z: 0.5 };
const anchor = world.anchor(eye);
const digs = [];
let changes = 0;
world.on("change", () => changes++);

for (let frame = 0; frame < 600; frame++) {
  if (anchor.ready) eye.x += 0.25;
  anchor.moveTo(eye);
  world.update();
  const hit = world.raycast({ origin: eye, direction: { x: 0, y: -1, z: 0 } });
  if (frame % 20 === 0 && hit && !hit.unloaded) digs.push(dig(hit.cell));
  if (frame % 60 === 59)
    console.log(`At x = ${eye.x}, with ${world.stats.chunks} chunks and ${changes} changes heard.`);
  await sleep(16);
}
await Promise.all(digs);
close();
