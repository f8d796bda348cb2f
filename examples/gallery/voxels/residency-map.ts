import type { Cells, Vec3, VoxelStore } from "partitia";

const PIXELS_A_CHUNK = 14;

/** Returns what draws the store from above. The more chunks of a column are resident, the brighter its square. */
export function createResidencyMap(world: VoxelStore): (player: Vec3, yaw: number, others: Vec3[]) => void {
  const map = document.querySelector("#map") as HTMLCanvasElement;
  const pen = map.getContext("2d") as CanvasRenderingContext2D;
  const columns = new Map<string, { x: number; z: number; resident: number }>();
  const count = ({ from: { x, z } }: Cells, change: number): void => {
    const resident = (columns.get(`${x} ${z}`)?.resident ?? 0) + change;
    if (resident > 0) columns.set(`${x} ${z}`, { x, z, resident });
    else columns.delete(`${x} ${z}`);
  };
  world.on("load", (cells) => count(cells, 1));
  world.on("evict", (cells) => count(cells, -1));

  return (player, yaw, others) => {
    const size = world.chunkSize;
    pen.reset();
    pen.translate(map.width / 2, map.height / 2);
    pen.scale(PIXELS_A_CHUNK / size, PIXELS_A_CHUNK / size);
    for (const { x, z, resident } of columns.values()) {
      pen.fillStyle = `rgb(94 234 212 / ${0.11 * resident})`;
      pen.fillRect(x - player.x, z - player.z, size - 2, size - 2);
    }
    pen.fillStyle = "#fff";
    for (const { x, z } of others) pen.fillRect(x - player.x - 2, z - player.z - 2, 5, 5);
    pen.rotate(-yaw);
    pen.fillStyle = "#ff4f79";
    pen.fill(new Path2D("M0-12 8 8 0 4-8 8z"));
  };
}
