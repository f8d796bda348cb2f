import { Contact } from "../geometry/contact.js";
import { Convex, RELATIVE_TOLERANCE } from "../geometry/convex.js";
import { answers, report } from "../query/offer.js";
import { FRUSTUM, NEAREST, type Probe, SWEEP } from "../query/probe.js";
import type { CellSpace } from "./cell-space.js";
import { enterByExposedFace, leaveByExposedFace } from "./exposed-faces.js";
import { ID_MASK, placePart } from "./form.js";

// Done with before the filter runs, so queries can share them.
const placed = /* @__PURE__ */ new Convex();
const best = /* @__PURE__ */ new Contact();

/** Makes a cell the probe's current item. */
export function selectCell(probe: Probe, x: number, y: number, z: number, value: number): void {
  probe.id = value & ID_MASK;
  probe.cellX = x;
  probe.cellY = y;
  probe.cellZ = z;
}

/** Tests a cell that is not air, and reports it, once, if it answers the query. */
export function offerCell(space: CellSpace, probe: Probe, x: number, y: number, z: number, value: number): void {
  const form = space.kinds.formOf(value);
  if ((form.layers & probe.mask) === 0) return;
  const { item, mode, contact } = probe;
  space.lattice.boxOfCell(x, y, z, item);
  probe.oneWay = form.oneWay;
  if (!(form.parts === null ? answers(probe, item) : anyPartAnswers(space, probe, form.parts))) return;

  selectCell(probe, x, y, z, value);
  if (form.plain && mode > NEAREST) {
    if (mode === SWEEP && contact.inside) leaveByExposedFace(space, probe);
    else if (mode !== SWEEP && !contact.inside) enterByExposedFace(space, probe);
  }
  report(probe, item);
}

/** Leaves the best of the parts' contacts in the probe. */
function anyPartAnswers({ lattice }: CellSpace, probe: Probe, parts: Convex[]): boolean {
  let found = false;
  for (let i = 0; i < parts.length; i++) {
    placePart(parts[i], probe.item, lattice.size, placed);
    if (!answers(probe, placed)) continue;
    if (probe.mode <= FRUSTUM) return true;
    if (!found || beatsBest(probe)) best.copy(probe.contact);
    found = true;
  }
  if (found) probe.contact.copy(best);
  return found;
}

/** The order that holds between items, for the parts of one. */
function beatsBest({ contact, mode, tolerance, distancePerStep }: Probe): boolean {
  if (contact.inside !== best.inside) return contact.inside;
  if (contact.inside) return contact.depth > best.depth;
  const lead = best.distance - contact.distance;
  const window = mode === SWEEP ? best.distance * RELATIVE_TOLERANCE + tolerance / distancePerStep : 0;
  return Math.abs(lead) > window || contact.feature === best.feature ? lead > 0 : contact.feature < best.feature;
}
