import { BodyGrid } from "partitia";
import { Box3, Vector3 } from "three";
import { hash } from "../shared/noise.js";

export const LENGTH = 60;
export const LANE = 3;

/** Three lanes, read upwards, 6 m to a row: "-" is a hurdle to jump and "#" a container to steer round. */
const LAYOUTS = [
  ["...", "...", "...", "...", "#.#", "...", "...", "...", "...", "..."],
  ["...", "..#", "...", "...", "...", "---", "...", "...", "...", "..."],
  ["...", ".##", "...", "...", "...", "##.", "...", "...", "...", "..."],
  ["...", "#-#", "...", "...", "...", ".#.", "...", "...", "...", "..."],
  ["...", "--#", "...", "...", "...", "#..", "#..", "...", "...", "..."],
  ["...", "---", "...", "...", "...", "-#-", "...", "...", "...", "..."],
];

/** Its road runs on past its end, into the haze. */
export const HOME_STRAIGHT = ["...", "...", "...", "...", "#.#", "#.#", "#.#", "...", "...", "..."];

/** A list of designs is a track that ends: a gate, a slalom, hurdles, a chicane, a leap and the home straight. */
export const COURSE = [
  LAYOUTS[0],
  ["...", "...", "...", ".##", "...", "...", "...", "...", "##.", "..."],
  ["...", "---", "...", "...", "...", "...", "---", "...", "...", "..."],
  ["...", "##.", "##.", "...", "...", "...", "...", ".##", ".##", "..."],
  ["...", "...", "#.#", "#-#", "#.#", "...", "...", "...", "...", "..."],
  HOME_STRAIGHT,
];

/** The endless track is a pure function of the index, so it is the same after a crash. It opens with each layout in turn. */
export const layoutAt = (index: number): string[] =>
  LAYOUTS[index < LAYOUTS.length ? index : Math.floor(hash(index, 1) * LAYOUTS.length)];

export interface Part {
  kind: "road" | "rail" | "hurdle" | "container";
  box: Box3;
}

/** The boxes of one segment, which runs from z = 0 to -LENGTH. A part's index is its id among the bodies. */
export function buildSegment(layout: string[]): { parts: Part[]; bodies: BodyGrid } {
  const parts: Part[] = [];
  const add = (kind: Part["kind"], x: number, y: number, z: number, size: Vector3): number =>
    parts.push({ kind, box: new Box3().setFromCenterAndSize(new Vector3(x, y + size.y / 2, z), size) });

  const length = layout === HOME_STRAIGHT ? 5 * LENGTH : LENGTH;
  add("road", 0, -1, -length / 2, new Vector3(3 * LANE + 1, 1, length));
  for (const x of [-4.75, 4.75]) add("rail", x, 0, -length / 2, new Vector3(0.5, 0.5, length));
  for (const [row, lanes] of layout.entries()) {
    for (const [lane, mark] of [...lanes].entries()) {
      const [x, z] = [(lane - 1) * LANE, 6 * row + 3 - LENGTH];
      if (mark === "-") add("hurdle", x, 0, z, new Vector3(LANE, 0.8, 0.25));
      if (mark === "#") add("container", x, 0, z, new Vector3(2.5, 2.6, 5.5));
    }
  }
  const bodies = new BodyGrid({ dimensions: 3 });
  for (const [id, { box }] of parts.entries()) bodies.set(id, box);
  return { parts, bodies };
}
