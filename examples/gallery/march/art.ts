import type { Vec } from "partitia";
import {
  autoDetectRenderer,
  CanvasSource,
  Container,
  Graphics,
  Particle,
  ParticleContainer,
  Sprite,
  Texture,
} from "pixi.js";
import { hash } from "../shared/noise.js";
import { canvas, onResize, overlay, requireWebGL } from "../shared/page.js";
import { field, flag, RADIUS, soldiers } from "./army.js";
import { fog } from "./fog.js";
import {
  BRIDGE,
  type Cell,
  cell,
  cells,
  FOREST,
  GRASS,
  groundOf,
  map,
  ROAD,
  SIDE,
  SIZE,
  villages,
  WALL,
  WATER,
} from "./land.js";

requireWebGL();
const NIGHT = "#141b2e";
const renderer = await autoDetectRenderer({ canvas, background: NIGHT, resolution: devicePixelRatio, antialias: true });
const root = new Container();
onResize((width, height) => {
  renderer.resize(width, height);
  const zoom = Math.min(width / SIZE.x, height / SIZE.y);
  root.scale = zoom;
  root.position.set((width - zoom * SIZE.x) / 2, (height - zoom * SIZE.y) / 2);
});
export const toWorld = ({ clientX, clientY }: PointerEvent): Vec => root.toLocal({ x: clientX, y: clientY });

/** A texture of SVG paths by their colours, around the origin. */
function paint(paths: Record<string, string>, size = SIDE + 2): Texture {
  const resource = new OffscreenCanvas(6 * size, 6 * size);
  const pen = resource.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.setTransform(3, 0, 0, 3, 3 * size, 3 * size);
  for (const [color, path] of Object.entries(paths)) {
    pen.fillStyle = color;
    pen.fill(new Path2D(path));
  }
  return new Texture({ source: new CanvasSource({ resource, resolution: 3, autoGenerateMipmaps: true }) });
}
const hexagon = (r: number): string => `M0 ${-r}l${0.866 * r} ${r / 2}v${r}L0 ${r}l${-0.866 * r} ${-r / 2}v${-r}z`;
const tile = (edge: string, face: string) => ({ [edge]: hexagon(SIDE + 1.2), [face]: hexagon(SIDE - 0.8) });
const trees = (half: number): string => ["0-12", "-6-4", "6-3"].map((top) => `M${top}l${half} 12h${-half}z`).join("");
const [grass, water] = [tile("#82b65b", "#8cc163"), tile("#4593cf", "#4a9bd8")];
const GROUND: Record<number, Texture> = {
  [GRASS]: paint(grass),
  [ROAD]: paint(grass),
  [FOREST]: paint({ ...tile("#57974d", "#5da052"), "#2f7a48": trees(-5), "#215f3c": trees(5) }),
  [WATER]: paint({ ...water, "#86c5ee": "M-8-4h9v1.5h-9zM0 4h8v1.5H0z" }),
  [BRIDGE]: paint(water),
  [WALL]: paint({ ...tile("#494b5e", "#85879a"), "#d3d4de": hexagon(SIDE - 6) }),
};
const spritesOf = (texture: Texture): Sprite[] =>
  cells.map(({ center }) => new Sprite({ texture, anchor: 0.5, position: center }));
const [ground, walls] = [spritesOf(GROUND[GRASS]), spritesOf(GROUND[WALL])];
const shrouds = spritesOf(paint(tile(NIGHT, "#1c2540")));

const roads = new Graphics();
const isRoad = (other?: Cell): other is Cell => other !== undefined && [ROAD, BRIDGE].includes(groundOf(other));
for (const from of cells.filter(isRoad)) {
  map.forEachNeighbor(from.x, from.y, (x, y) => {
    const to = cell(x, y);
    if (!isRoad(to)) return;
    roads
      .moveTo(from.center.x, from.center.y)
      .lineTo((from.center.x + to.center.x) / 2, (from.center.y + to.center.y) / 2);
  });
  roads.stroke({ color: groundOf(from) === ROAD ? "#e6d29c" : "#a9744a", width: 15, cap: "round" });
}
const houses = new Graphics();
for (const { center } of villages) {
  for (const [x, y] of [
    [4, -24],
    [-20, -10],
    [22, 8],
    [-6, 22],
  ].map(([x, y]) => [center.x + x, center.y + y])) {
    houses
      .rect(x - 7, y - 2, 14, 10)
      .fill("#fff4dd")
      .rect(x - 2, y + 2, 4, 6)
      .fill("#6b4a36");
    houses.poly([x - 10, y - 1, x - 5, y - 10, x + 5, y - 10, x + 10, y - 1]).fill("#4d5f9e");
  }
}

const dot = paint({ "#666": hexagon(RADIUS + 1), "#fff": hexagon(RADIUS + 0.2) }, RADIUS + 2);
const dots = Array.from(
  soldiers.x,
  (_, id) => new Particle({ texture: dot, anchorX: 0.5, anchorY: 0.5, tint: id % 9 ? "#f0475c" : "#ffe27a" }),
);
const arrows = spritesOf(paint({ "#fff": "M8 0-6-4-3 0-6 4z" }));
const banner = new Graphics().poly([0, -40, 26, -31, 0, -22]).fill("#ffd84d").stroke({ color: NIGHT, width: 1.5 });
banner.roundRect(-1.5, -42, 3, 42, 1).fill("#fff").stroke({ color: NIGHT, width: 1 });
const pointer = new Graphics().regularPoly(0, 0, SIDE, 6).stroke({ color: "#fff", width: 3 });
const layer = (children: Container[]): Container => new Container({ children });
const [army, flow] = [new ParticleContainer({ texture: dot }), layer(arrows)];
army.addParticle(...dots);
root.addChild(layer(ground), roads, army, houses, layer(shrouds), layer(walls), flow, pointer, banner);

for (const { index, x, y } of cells) {
  ground[index].texture = GROUND[map.get(x, y)];
  ground[index].tint = 0xffffff - 0x010101 * Math.floor(14 * hash(x, y));
}

export function draw(cursor: Cell | undefined, building: boolean, seconds: number): void {
  flow.visible = overlay.visible;
  for (const each of cells) {
    const { index, center } = each;
    const darkness = fog.inSight.has(each) ? 0 : fog.lifted || fog.explored.has(each) ? 0.5 : 1;
    const gap = darkness - shrouds[index].alpha;
    shrouds[index].alpha += Math.sign(gap) * Math.min(Math.abs(gap), 3 * seconds);
    ground[index].alpha = shrouds[index].alpha < 1 ? 1 : 0;
    walls[index].visible = groundOf(each) === WALL;
    if (!overlay.visible) continue;
    const direction = field.directionAt(center);
    arrows[index].alpha = direction ? 0.7 : 0;
    if (direction) arrows[index].rotation = Math.atan2(direction.y, direction.x);
  }
  for (const [id, particle] of dots.entries()) {
    particle.x = soldiers.x[id];
    particle.y = soldiers.y[id];
  }
  banner.position = flag;
  pointer.visible = cursor !== undefined;
  pointer.tint = building ? "#5eead4" : "#ffd84d";
  if (cursor) pointer.position = cursor.center;
  renderer.render(root);
}
