import { checkInteger } from "../../internal/checks.js";
import { VoxelStore } from "../../voxel/voxel-store.js";
import { Budget } from "../budget.js";
import { bytesOf } from "../files/bytes.js";
import { Place, quote } from "../files/place.js";
import { checkStart } from "../limits.js";
import { StorageMeter } from "../storage-meter.js";
import { type Model, parseVox, VOXEL_BYTES, type VoxFile } from "./file.js";
import { MAX_FRAME } from "./keyframes.js";
import { materialOf, type VoxMaterial } from "./materials.js";
import { paletteOf, slotsOf } from "./palette.js";
import { compose, NO_TRANSFORM, type Transform } from "./transform.js";

/** From the file's z up to y up. Merely swapping the two would mirror the scene. */
const TO_Y_UP: Transform = [
  { axis: 0, sign: 1, shift: 0 },
  { axis: 2, sign: 1, shift: 0 },
  { axis: 1, sign: -1, shift: 0 },
];

type Visit = (model: Model, toWorld: Transform, place: Place) => void;

/**
 * Reads one frame of the visible scene of a MagicaVoxel file, turned y up. Voxels are one unit wide, and their values
 * are the slots of the palette, as the editor numbers them.
 * @throws `FormatError` for anything wrong with the file; `TypeError` or `RangeError` if an argument is not valid.
 */
export function readVox(
  file: Uint8Array | ArrayBuffer,
  options: {
    /**
     * The most voxels that the scene may hold, counting every instance. Default 2^27. More also raises, in proportion,
     * the limit of 256 MiB and 3 s for each MiB of the file.
     */
    maxCells?: number;
    /** Of an animation, from 0, which is the default. Past its last keyframe an object stays, unless it loops. */
    frame?: number;
  } = {},
): {
  /** The scene, all of it loaded. */
  voxels: VoxelStore;
  /** Red, green, blue and alpha, 0 to 255, from index `4 * value`. */
  palette: Uint8Array;
  /** By value, 256 of them. */
  materials: VoxMaterial[];
  /** The frames up to and with the last keyframe; 1 if nothing moves. */
  frameCount: number;
} {
  const budget = new Budget(options);
  const frame = checkInteger("options.frame", options.frame ?? 0, 0, MAX_FRAME);
  const bytes = bytesOf(file);
  if (bytes === undefined) throw new TypeError(`file must be a Uint8Array or an ArrayBuffer, but is ${quote(file)}.`);
  const whole = new Place("MagicaVoxel file");
  budget.earn(bytes.length);
  const vox = parseVox(bytes, frame, whole, budget);
  if (vox.models.length === 0) throw whole.error("it holds no model");
  // Before there were scenes, the models of a file were the frames of a loop.
  const forEachInstance = (visit: Visit): void =>
    vox.nodes.size > 0
      ? walkScene(vox, whole, budget, visit)
      : visit(vox.models[frame % vox.models.length], TO_Y_UP, whole);
  const lastFrame = [...vox.nodes.values()].reduce((last, node) => Math.max(last, node.lastFrame), 0);

  // Every voxel is paid for before any is placed.
  forEachInstance((model, toWorld, place) => {
    budget.spendCells("voxel", model.voxels.length / VOXEL_BYTES, place);
    for (const { shift } of toWorld) checkStart(shift, place);
  });
  const voxels = new VoxelStore();
  const meter = new StorageMeter(voxels, budget);
  const slots = slotsOf(vox.indexMap);
  const values = Uint8Array.from(slots, (_, index) => slots.indexOf(index));
  forEachInstance((model, toWorld, place) => placeModel(voxels, meter, values, model, toWorld, place));
  return {
    voxels,
    palette: paletteOf(slots, vox.colors),
    materials: slots.map((index) => materialOf(index === 0 ? undefined : vox.materials.get(index))),
    frameCount: vox.nodes.size > 0 ? lastFrame + 1 : vox.models.length,
  };
}

function walkScene({ models, nodes, hiddenLayers }: VoxFile, whole: Place, budget: Budget, visit: Visit): void {
  const ancestors = new Set<number>();

  const walk = (id: number, parent: Transform, from: Place): void => {
    const node = nodes.get(id);
    if (node === undefined) throw from.error(`it needs node ${id}, which is missing`);
    if (ancestors.has(id)) throw from.error(`the nodes form a cycle: ${[...ancestors, id].join(" → ")}`);
    const { place, layer } = node;
    // Groups that share their children multiply, even where they hold no voxels.
    budget.spend("node", 1, place);
    if (node.hidden || (layer !== undefined && hiddenLayers.has(layer))) return;
    const toWorld = compose(parent, node.transform);
    if (node.model !== undefined) {
      const model = models[node.model];
      if (model === undefined) throw place.error(`it needs model ${node.model}, but the file holds ${models.length}`);
      const fromPivot = NO_TRANSFORM.map((row) => ({ ...row, shift: -(model.size[row.axis] >> 1) }));
      visit(model, compose(toWorld, fromPivot), place);
    }
    place.checkDepth(ancestors.add(id).size);
    for (const child of node.children) walk(child, toWorld, place);
    ancestors.delete(id);
  };
  walk(0, TO_Y_UP, whole);
}

/** `values` has the value for each of the file's colour indices. */
function placeModel(
  store: VoxelStore,
  meter: StorageMeter,
  values: Uint8Array,
  { voxels }: Model,
  toWorld: Transform,
  place: Place,
): void {
  // Centres are transformed: a corner would land one cell off on a reversed axis.
  const cellOn = ({ axis, sign, shift }: Transform[number], at: number): number =>
    Math.floor(sign * (voxels[at + axis] + 0.5) + shift);
  for (let at = 0; at < voxels.length; at += VOXEL_BYTES) {
    const value = values[voxels[at + 3]];
    if (value === 0) continue;
    const x = cellOn(toWorld[0], at);
    const y = cellOn(toWorld[1], at);
    const z = cellOn(toWorld[2], at);
    store.set(x, y, z, value);
    meter.pay(x, y, z, place);
  }
}
