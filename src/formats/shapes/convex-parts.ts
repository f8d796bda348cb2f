import type { Vec3 } from "../../query/types.js";
import { point } from "./affine.js";

/** Queries test every corner of a part, and checking one takes their square. */
const MAX_CORNERS = 64;
/** Between two cuts, each edge is sorted, so it counts as this many steps. */
const STEPS_PER_EDGE = 40;

/** Hears of work before it is done, and throws to stop it. */
type Spend = (cost: "step" | "corner", count: number) => void;

/** `from` is left of `to`. */
interface Edge {
  from: Vec3;
  to: Vec3;
  slope: number;
}

/** A convex part that grows to the right, between the edges `top` and `bottom`. */
interface Part {
  top: Edge;
  bottom: Edge;
  corners: Vec3[];
}

/**
 * Splits what an outline encloses, by the even-odd rule, into convex parts given as their corners in no order.
 * It is cut into upright trapezoids, which are joined while they stay convex. Unlike clipping ears, that also serves
 * outlines that cross or touch themselves.
 */
export function convexParts(outline: readonly Vec3[], spend: Spend): Vec3[][] {
  const edges = edgesOf(outline);
  const cuts = cutsOf(edges, spend);
  const parts: Part[] = [];
  let active: Edge[] = [];
  let growing = new Map<number, Part>();
  for (let i = 1, next = 0; i < cuts.length; i++) {
    const [left, right] = [cuts[i - 1], cuts[i]];
    active = active.filter(({ to }) => to.x > left);
    while (next < edges.length && edges[next].from.x <= left) active.push(edges[next++]);
    spend("step", STEPS_PER_EDGE * active.length);
    active.sort((a, b) => yAt(a, left) - yAt(b, left) + (yAt(a, right) - yAt(b, right)));

    // By the y of their top right corner.
    const grown = new Map<number, Part>();
    for (let j = 1; j < active.length; j += 2) {
      const [top, bottom] = [active[j - 1], active[j]];
      const side = [point(left, yAt(top, left)), point(left, yAt(bottom, left))];
      let part = growing.get(side[0].y);
      growing.delete(side[0].y);
      if (part === undefined || !staysConvex(part, top, bottom, left)) {
        spend("corner", 8);
        part = { top, bottom, corners: side };
        parts.push(part);
      }
      extend(part, top, bottom, right);
      grown.set(yAt(top, right), part);
    }
    growing = grown;
  }
  return parts.map(({ corners }) => corners);
}

function edgesOf(outline: readonly Vec3[]): Edge[] {
  const edges = outline.map((corner, i): Edge => {
    const next = outline[(i + 1) % outline.length];
    const [from, to] = corner.x < next.x ? [corner, next] : [next, corner];
    return { from, to, slope: (to.y - from.y) / (to.x - from.x) };
  });
  return edges.filter(({ from, to }) => from.x < to.x).sort((a, b) => a.from.x - b.from.x);
}

/** Every x at which an edge ends or two cross, in order. */
function cutsOf(edges: Edge[], spend: Spend): number[] {
  const cuts = new Set<number>();
  for (const [i, edge] of edges.entries()) {
    cuts.add(edge.from.x).add(edge.to.x);
    for (let j = i + 1; j < edges.length && edges[j].from.x < edge.to.x; j++) {
      const left = edges[j].from.x;
      const right = Math.min(edge.to.x, edges[j].to.x);
      const leftGap = yAt(edge, left) - yAt(edges[j], left);
      const rightGap = yAt(edge, right) - yAt(edges[j], right);
      const crosses = leftGap * rightGap < 0;
      spend(crosses ? "corner" : "step", crosses ? 1 : 12);
      if (crosses) cuts.add(Math.min(right, left + ((right - left) * leftGap) / (leftGap - rightGap)));
    }
  }
  return [...cuts].sort((a, b) => a - b);
}

/** Exact at both ends. */
function yAt({ from, to }: Edge, x: number): number {
  return x === to.x ? to.y : from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x));
}

function staysConvex(part: Part, top: Edge, bottom: Edge, x: number): boolean {
  return (
    part.corners.length + 2 <= MAX_CORNERS &&
    yAt(part.bottom, x) === yAt(bottom, x) &&
    top.slope >= part.top.slope &&
    bottom.slope <= part.bottom.slope
  );
}

/** The last two corners are the part's right side. Each stays a corner only where its edge ends. */
function extend(part: Part, top: Edge, bottom: Edge, x: number): void {
  const { corners } = part;
  if (corners.length > 2) {
    const [upper, lower] = corners.splice(-2);
    if (top !== part.top) corners.push(upper);
    if (bottom !== part.bottom) corners.push(lower);
  }
  corners.push(point(x, yAt(top, x)), point(x, yAt(bottom, x)));
  part.top = top;
  part.bottom = bottom;
}
