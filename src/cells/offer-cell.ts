import { answers, report } from "../query/offer.js";
import { NEAREST, type Probe, SWEEP } from "../query/probe.js";
import type { CellSpace } from "./cell-space.js";
import { enterByExposedFace, leaveByExposedFace } from "./exposed-faces.js";
import { ID_MASK } from "./form.js";
import { anyPartAnswers, leaveEveryPart, shrinkToParts } from "./parts.js";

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
  if (form.parts !== null) {
    if (mode === SWEEP && contact.inside && form.parts.length > 1) leaveEveryPart(space, probe, form.parts);
    if (probe.clipped) shrinkToParts(space, probe, form.parts);
  }
  report(probe, item);
}
