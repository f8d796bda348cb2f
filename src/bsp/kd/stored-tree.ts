import { badType, checkBoolean, checkObject, tagOf } from "../../internal/checks.js";
import { type Format, seal, unseal } from "../../internal/envelope.js";
import { FormatError } from "../../internal/format-error.js";
import { FlatTree, hasSoundHeader } from "./flat-tree.js";
import { EMPTY, evenUp, KIND_BITS, KIND_MASK, LEAF, MAX, MAX_DEPTH, NODE_WORDS, triangleOf } from "./layout.js";
import { visitNodes } from "./visit-nodes.js";

const FORMAT: Format = { name: "a BspTree", magic: "PBSP", version: 1 };
const SUBJECT = "The data";

export function writeTree(tree: FlatTree): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(tree.bytes);
  seal(bytes, FORMAT);
  return bytes;
}

/** A right checksum does not prove that a tree wrote the bytes, so all that a traversal relies on is checked too. */
export function readTree(bytes: Uint8Array, options: { verify?: boolean }): FlatTree {
  if (tagOf(bytes) !== "Uint8Array") throw badType("bytes", bytes, "a Uint8Array");
  checkObject("options", options);
  const { verify = true } = options;
  unseal(bytes, FORMAT, SUBJECT, checkBoolean("options.verify", verify));
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  if (!hasSoundHeader(aligned)) throw damaged("its counts do not fit its length");
  const tree = new FlatTree(aligned);
  for (let axis = 0; axis < 3; axis++) checkAxis(tree, axis, verify);
  checkNodes(tree);
  return tree;
}

function checkAxis({ bounds, itemSize, corners, tolerance }: FlatTree, axis: number, verify: boolean): void {
  const min = bounds[axis];
  const max = bounds[MAX + axis];
  if (!(tolerance < Infinity && itemSize[axis] >= 0 && itemSize[axis] <= max - min)) {
    throw damaged("its bounds are impossible");
  }
  for (let at = axis; verify && at < corners.length; at += 3) {
    if (!(corners[at] >= min && corners[at] <= max)) throw damaged("a triangle is out of bounds");
  }
}

/** Each node or leaf must begin where the one before ends, which rules out cycles and shared subtrees. */
function checkNodes(tree: FlatTree): void {
  const { words, planes, count } = tree;
  let next = 0;
  visitNodes(tree, (link, depth, cell) => {
    if (link === EMPTY) return;
    const axis = link & KIND_MASK;
    if (axis !== LEAF) next = evenUp(next);
    if (link >> KIND_BITS !== next) throw damaged("a link leads astray");
    if (axis === LEAF) {
      do {
        if (next >= words.length || triangleOf(words[next]) >= count) throw damaged("a leaf lists no such triangle");
      } while (words[next++] >= 0);
    } else {
      const plane = planes[next >> 1];
      next += NODE_WORDS;
      if (next > words.length || depth === MAX_DEPTH) throw damaged("its nodes go on too far");
      if (!(plane >= cell[axis] && plane <= cell[MAX + axis])) throw damaged("a plane is outside its cell");
    }
  });
  if (evenUp(next) !== words.length) throw damaged("some nodes are cut off");
}

function damaged(cause: string): FormatError {
  return new FormatError(`${SUBJECT} is damaged: ${cause}.`);
}
