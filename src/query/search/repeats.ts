import type { Convex } from "../../geometry/convex.js";
import { Point } from "../../geometry/point.js";
import { dropFurtherImages } from "../results/row-order.js";
import type { Frames } from "./frames.js";
import type { Probe } from "./probe.js";

/** A list of images is cut back when it has doubled, and grown by this many rows more. */
const IMAGES_PER_CUT = 65_536;

const itemCenter = /* @__PURE__ */ new Point();
const queryCenter = /* @__PURE__ */ new Point();

/** What a query needs once a view repeats. The probe is handed it, so that other bundles leave it out. */
const repeats = { isShown, keepMatch, dropFurtherImages };

export type Repeats = typeof repeats;

/** A view calls this before it shows a part at several poses, or clips it. It holds for the rest of the query. */
export function startRepeating(frames: Frames): void {
  (frames as Probe).repeats = repeats;
}

/**
 * The cells next to the clip stay out; a flat item on either edge, such as a floor, is in. The axes are written out:
 * V8 inlines only some of three calls here, and allocates for the rest.
 */
function isShown({ clipped, clipMin, clipMax, offset, tolerance, flat }: Probe, item: Convex): boolean {
  if (!clipped) return true;
  const { minX, minY, minZ, maxX, maxY, maxZ, radius } = item;
  const slack = Math.max(tolerance, item.measure().tolerance);
  const lowX = clipMin.x - offset.x;
  const lowY = clipMin.y - offset.y;
  const lowZ = clipMin.z - offset.z;
  const highX = clipMax.x - offset.x;
  const highY = clipMax.y - offset.y;
  const highZ = clipMax.z - offset.z;
  return (
    (maxX + radius > lowX + slack || minX - radius >= lowX - slack) &&
    (minX - radius < highX - slack || maxX + radius <= highX + slack) &&
    (maxY + radius > lowY + slack || minY - radius >= lowY - slack) &&
    (minY - radius < highY - slack || maxY + radius <= highY + slack) &&
    (flat || maxZ + radius > lowZ + slack || minZ - radius >= lowZ - slack) &&
    (flat || minZ - radius < highZ - slack || maxZ + radius <= highZ + slack)
  );
}

/** Lists a match with its distance from the query, centre to centre, so that its nearest image can be kept. */
function keepMatch(probe: Probe, item: Convex): void {
  const { contact, rows } = probe;
  item.center(itemCenter);
  probe.shape.center(queryCenter);
  itemCenter.setDifference(itemCenter, queryCenter);
  // An open frustum has no centre.
  contact.distance = Math.sqrt(itemCenter.dot(itemCenter)) || 0;
  contact.inside = true;
  contact.depth = 0;
  rows.addHit(probe, false);
  if (rows.count < probe.nextCut + IMAGES_PER_CUT) return;

  // The list takes room for its items, not for all their images.
  rows.startOrder();
  dropFurtherImages(rows);
  const kept = rows.order.subarray(0, rows.kept).sort();
  for (let i = 0; i < kept.length; i++) rows.move(kept[i], i);
  rows.count = kept.length;
  rows.kept = 0;
  rows.ordered = false;
  probe.nextCut = 2 * rows.count;
}
