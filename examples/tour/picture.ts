import {
  BodyGrid,
  combine,
  createHit,
  Hits,
  Matches,
  MeshTree,
  type SpatialQuery,
  type Vec3,
  VoxelStore,
} from "partitia";
import { Canvas, type Color, mix } from "./canvas.js";

/** The colour at a place in a panel: `u` runs from -1 to 1 rightwards, and `v` upwards at the same scale. */
type Shader = (u: number, v: number) => Color;

const [WIDTH, HEIGHT, GAP, COLUMNS] = [480, 360, 4, 3];
const BLACK: Color = [0, 0, 0];
const WHITE: Color = [1, 1, 1];
const HAZE: Color = [0.74, 0.8, 0.88];
const FLOOR: Color = [0.8, 0.78, 0.74];
const SUN = unit({ x: -0.55, y: 0.8, z: 0.5 });
/** Far more than rounding, far less than a pixel: keeps a surface from shading itself. */
const LIFT = 0.01;

/** A panel for each world, in which every pixel is the answer to a few queries. */
export function writePicture(path: string, worlds: Record<string, SpatialQuery>, half: Vec3): void {
  const panels = Object.entries(worlds);
  const canvas = new Canvas(COLUMNS * (WIDTH + GAP) - GAP, Math.ceil(panels.length / COLUMNS) * (HEIGHT + GAP) - GAP);
  panels.forEach(([name, world], i) => {
    const [left, top] = [(i % COLUMNS) * (WIDTH + GAP), Math.floor(i / COLUMNS) * (HEIGHT + GAP)];
    const flat = world.dimensions === 2;
    const repeats = name === "track" || name === "wrapped";
    const shade = flat ? lamplit(world, half) : sunlit(world, half, repeats);
    paint(canvas, left, top, shade);
    canvas.caption(left + 14, top + 14, name, flat ? WHITE : [0.01, 0.015, 0.03]);
  });
  canvas.save(path);
}

/** Samples each pixel's corners, which it shares with its neighbours, and its middle where they disagree. */
function paint(canvas: Canvas, left: number, top: number, shade: Shader): void {
  const sample = (x: number, y: number) => shade((2 * x - WIDTH) / WIDTH, (HEIGHT - 2 * y) / WIDTH);
  const sampleRow = (y: number) => Array.from({ length: WIDTH + 1 }, (_, x) => sample(x, y));
  let above = sampleRow(0);
  for (let y = 0; y < HEIGHT; y++) {
    const below = sampleRow(y + 1);
    for (let x = 0; x < WIDTH; x++) {
      const corners = mix(mix(above[x], above[x + 1], 0.5), mix(below[x], below[x + 1], 0.5), 0.5);
      const onEdge = Math.abs(corners[1] - above[x][1]) > 0.02;
      canvas.set(left + x, top + y, onEdge ? mix(corners, sample(x + 0.5, y + 0.5), 0.5) : corners);
    }
    above = below;
  }
}

/** 3D: `raycast` finds the surface and its shadow, and `nearest` darkens the creases. */
function sunlit(world: SpatialQuery, half: Vec3, wideView: boolean): Shader {
  const floor = new BodyGrid({ dimensions: 3 });
  floor.set(0, { min: { x: -5000, y: -half.y - 10, z: -5000 }, max: { x: 5000, y: -half.y - LIFT, z: 5000 } });
  const scene = combine(world, floor);

  const distance = Math.hypot(half.x, 1.3 * half.y, half.z) * (wideView ? 5.6 : 2.7);
  const back = unit(wideView ? { x: 0.9, y: 0.55, z: 1 } : { x: 0.3, y: half.z > half.y ? 0.9 : 0.35, z: 1 });
  const right = unit({ x: back.z, y: 0, z: -back.x });
  const up = { x: back.y * right.z, y: back.z * right.x - back.x * right.z, z: -back.y * right.x };
  const target = wideView ? { x: 0, y: 0, z: -1.5 * half.z - 30 } : { x: 0, y: -0.1 * half.y, z: 0 };
  const eye = along(target, back, distance);

  // The camera stands beyond the loaded part of the track, where rays would stop by default.
  const sight = { maxDistance: 3 * distance, unloaded: "empty" } as const;
  const shadow = { maxDistance: (2 * half.y + 5) / SUN.y, unloaded: "empty" } as const;
  const crease = { maxDistance: 1.5 };
  const [seen, blocker, hits] = [createHit(), createHit(), new Hits()];
  return (u, v) => {
    const direction = along(along(along(ZERO, back, -2.6), right, u), up, v);
    const hit = scene.raycast({ origin: eye, direction }, sight, seen);
    if (!hit) return HAZE;

    const { point, normal } = hit;
    const facing = Math.max(0, dot(normal, SUN));
    const toSun = { origin: along(point, normal, LIFT), direction: SUN };
    const sun = facing > 0 && !world.raycast(toSun, shadow, blocker) ? facing : 0;
    world.nearest(along(point, normal, crease.maxDistance), crease, hits);
    const openness = hits.length > 0 ? hits.distanceAt(0) / crease.maxDistance : 1;
    const light = 0.72 * sun + (0.3 + 0.1 * normal.y) * (0.25 + 0.75 * openness);
    const lit = mix(BLACK, hit.source === floor ? FLOOR : colorOf(hit.source), light);
    return mix(lit, HAZE, Math.max(0, (hit.distance - distance) / (sight.maxDistance - distance)) ** 1.3);
  };
}

/** A hit names the structure that holds it, even through a track or a wrapping map. */
function colorOf(source: SpatialQuery): Color {
  if (source instanceof MeshTree) return [0.08, 0.58, 0.34];
  return source instanceof VoxelStore ? [0.95, 0.4, 0.07] : [0.13, 0.36, 0.95];
}

/** 2D: `overlapPoint` finds the tiles, `nearest` draws contours around them, and `raycast` casts a lamp's shadows. */
function lamplit(world: SpatialQuery, half: Vec3): Shader {
  const reach = 1.25 * Math.max(half.x, (half.y * WIDTH) / HEIGHT, 20);
  const lamp = { x: 0.3 * reach, y: 0.66 * reach };
  const contours = { maxDistance: 12 };
  const [matches, hits, blocker] = [new Matches(), new Hits(), createHit()];
  return (u, v) => {
    const point = { x: u * reach, y: v * reach };
    if (world.overlapPoint(point, undefined, matches).length > 0) {
      const { cell } = matches.at(0, blocker);
      return (cell.x + cell.y) % 2 === 0 ? [0.9, 0.16, 0.24] : [0.68, 0.1, 0.17];
    }
    const gap = world.nearest(point, contours, hits).length > 0 ? hits.distanceAt(0) : Infinity;
    const night = mix([0.008, 0.012, 0.03], [0.06, 0.1, 0.22], gap % 3 > 2.7 ? 1 - gap / 15 : 0);

    const direction = { x: lamp.x - point.x, y: lamp.y - point.y };
    const length = Math.hypot(direction.x, direction.y);
    if (length < 1) return WHITE;
    return world.raycast({ origin: point, direction, length }, undefined, blocker)
      ? night
      : mix(night, [1, 0.72, 0.32], 1 / (1 + length / 7) ** 1.3);
  };
}

const ZERO = { x: 0, y: 0, z: 0 };

function along(from: Vec3, direction: Vec3, t: number): Vec3 {
  return { x: from.x + t * direction.x, y: from.y + t * direction.y, z: from.z + t * direction.z };
}

function dot(a: Vec3, b: Vec3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

function unit({ x, y, z }: Vec3): Vec3 {
  const length = Math.hypot(x, y, z);
  return { x: x / length, y: y / length, z: z / length };
}
