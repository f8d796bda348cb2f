import Flatbush from "flatbush";
import { settings, speedRow } from "../../harness.js";
import { BodyGrid } from "../../library.js";
import { loadVector } from "../../vectors.js";

export const BODIES = 100_000;

// A second copy of the module, so that trying both array types leaves each copy's code monomorphic.
const { default: Flatbush32 } = await import(`${import.meta.resolve("flatbush")}?float32`);

export function flatbushOf({ boxes, count }, nodeSize, Floats) {
  const index = new (Floats === Float32Array ? Flatbush32 : Flatbush)(count, nodeSize, Floats);
  for (let at = 0; at < boxes.length; at += 4) index.add(boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]);
  index.finish();
  return index;
}

export function flatbushSettings(makeRun) {
  return {
    ...settings("Float64, nodes of", [4, 8, 16], (nodeSize) => makeRun(nodeSize, Float64Array)),
    ...settings("Float32, nodes of", [4, 8, 16], (nodeSize) => makeRun(nodeSize, Float32Array)),
  };
}

export function gridOf({ boxes, dimensions }) {
  const grid = new BodyGrid({ dimensions });
  grid.setBoxes(boxes);
  return grid;
}

export function loadRect({ min, max }, numbers, at) {
  min.x = numbers[at];
  min.y = numbers[at + 1];
  max.x = numbers[at + 2];
  max.y = numbers[at + 3];
}

export function loadBox({ min, max }, numbers, at) {
  loadVector(min, numbers, at);
  loadVector(max, numbers, at + 3);
}

// Lists come in any order, so they are compared by sums.
export const addId = (sum, id) => (sum + Math.imul(id + 1, id + 0x3779b9)) & 0x3fffffff;
export const addPair = (sum, low, high) => (sum + Math.imul(low + 1, high + 0x3779b9)) & 0x3fffffff;

export function sumMatches(matches) {
  let sum = 0;
  for (let i = 0; i < matches.length; i++) sum = addId(sum, matches.idAt(i));
  return sum;
}

export function countAndSum(pairs) {
  let sum = 0;
  for (let i = 0; i < pairs.length; i++) sum = addPair(sum, pairs.firstAt(i), pairs.secondAt(i));
  return [pairs.length, sum];
}

/** bvh.js orders a box by axis: minX, maxX, minY and so on. */
export function loadBvhBox(target, numbers, at, margin) {
  for (let axis = 0; axis < 3; axis++) {
    target[2 * axis] = numbers[at + axis] - margin;
    target[2 * axis + 1] = numbers[at + axis + 3] + margin;
  }
  return target;
}

export const frameRow = (name, peer, floor, setUp) =>
  speedRow({ name: `bodies ${name}`, unit: "frame", peer, floor }, setUp);
export const queryRow = (name, peer, floor, setUp) =>
  speedRow({ name: `bodies ${name}`, unit: "query", peer, floor }, setUp);
