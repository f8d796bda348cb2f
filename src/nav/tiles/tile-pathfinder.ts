import { readRange } from "../../cells/lattice.js";
import type { TileGrid } from "../../grid/tiles/tile-grid.js";
import { badType, checkBoolean, checkInteger, checkMask, checkObject } from "../../internal/checks.js";
import { SOLID } from "../../query/constants.js";
import type { CellRange, Vec } from "../../query/types.js";
import { checkWrapBounds, type WrapBounds } from "../../wrap/wrap-bounds.js";
import { EIGHT_CONNECTED, FOUR_CONNECTED, Metric } from "../search/metric.js";
import { MAX_AGENT_SIZE } from "../search/navigator.js";
import { PathBuilder } from "../search/path-builder.js";
import { Planner } from "../search/planner.js";
import type { Path, Pathfinder, PathOptions, PendingPath } from "../types.js";
import { TileArea } from "./tile-area.js";
import { TileNavigator } from "./tile-navigator.js";
import { Topology } from "./topology.js";

/** 2^26. */
const MAX_AREA = 67_108_864;
/** How far, in tiles, a seam may lie from the area's edge. */
const SEAM_TOLERANCE = 1e-6;

/** Finds paths over a `TileGrid` or a `HexGrid` seen from above. A tile on a layer of the mask blocks its whole cell. */
export class TilePathfinder implements Pathfinder {
  /** @internal */
  readonly planner: Planner;

  /** @throws `RangeError` or `TypeError` if an option is not valid. */
  constructor(
    tiles: TileGrid,
    options: {
      /** The cells that the agent stays within: at most 2^26. */
      area: CellRange;
      /** Eight directions without cutting corners (default), or four. Hexagons always have six. */
      diagonal?: boolean;
      /** The agent's width in tiles, 1 (default) to 64. An even width extends towards the positive axes; on a `HexGrid` it is rounded up. */
      size?: number;
      /** The layers that block. Default `SOLID`. */
      mask?: number;
      /** Joins the edges of `area`, which it must match on each axis that wraps. */
      wrap?: WrapBounds;
    },
  ) {
    if (tiles?.field?.lattice.flat !== true) throw badType("tiles", tiles, "a TileGrid");
    checkObject("options", options, "{ area }");
    const field = tiles.footprint;
    const { diagonal = true, size = 1, mask = SOLID, wrap } = options;
    const area = readRange(options.area, true, "options.area");
    checkInteger("The number of cells in options.area", area.volume, 1, MAX_AREA);
    checkBoolean("options.diagonal", diagonal);
    checkInteger("options.size", size, 1, MAX_AGENT_SIZE);
    checkMask("options.mask", mask);

    const topology = new Topology(field.lattice, tiles.layout, diagonal);
    const metric = new Metric(
      topology.moves.length > 4 ? EIGHT_CONNECTED : FOUR_CONNECTED,
      topology.lattice.size,
      topology.shortest,
    );
    if (wrap !== undefined) {
      checkWrapBounds("options.wrap", wrap, 2);
      metric.periodX = readPeriod(wrap, "x", topology, area.minX, area.maxX);
      metric.periodY = readPeriod(wrap, "y", topology, area.minY, area.maxY);
    }
    const navigator = new TileNavigator(tiles, new TileArea(area, topology, metric), metric, size, mask);
    this.planner = new Planner(field, navigator, new PathBuilder(topology.lattice, false), true);
  }

  /** The cheapest path between the tiles that hold two points. On a map that wraps, it runs on past the seam. */
  findPath(from: Vec, to: Vec, options?: PathOptions): Path {
    return this.planner.findPath(from, to, options);
  }

  /** `findPath` in slices, any number at a time. One that an edit has spoiled starts over. */
  begin(from: Vec, to: Vec, options?: PathOptions): PendingPath {
    return this.planner.begin(from, to, options);
  }

  /** Whether the agent fits all along the line between two points' tiles. Without diagonals it must follow an axis. */
  canGoStraight(from: Vec, to: Vec): boolean {
    return this.planner.canGoStraight(from, to);
  }

  /** A new path without needless turns, curved from `cornerRadius` (default half a tile) before each corner. */
  smooth(path: Path, options?: { cornerRadius?: number }): Path {
    return this.planner.smooth(path, options);
  }

  /** Frees its cached moves at once; later queries throw. One that is simply dropped is collected. */
  dispose(): void {
    this.planner.dispose();
  }
}

/** In places; 0 if the axis does not wrap. */
function readPeriod(wrap: WrapBounds, axis: "x" | "y", topology: Topology, min: number, max: number): number {
  if (wrap.period[axis] === 0) return 0;
  const { lattice, shiftX, shiftY } = topology;
  const places = 1 + (axis === "x" ? shiftX : shiftY);
  const [from, to] = [wrap.min, wrap.max].map(
    (edge) => (edge[axis] - lattice.origin[axis]) / (places * lattice.size[axis]),
  );
  // A staggered edge is not straight, so only the period can match.
  const slide = shiftX | shiftY ? from - min : 0;
  if (Math.abs(from - slide - min) + Math.abs(to - slide - max) > SEAM_TOLERANCE) {
    throw new RangeError(
      `options.wrap must match options.area, tiles ${min} to ${max} in ${axis}, but spans ${from - slide} to ${to - slide}.`,
    );
  }
  if (shiftX + shiftY === places && (max - min) % 2 === 1) {
    throw new RangeError(
      `options.area must have an even number of staggered lines to wrap in ${axis}, but has ${max - min}.`,
    );
  }
  return places * (max - min);
}
