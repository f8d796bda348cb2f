import { Block } from "../../../cells/block.js";
import { FORBIDDEN, NOT_LOADED } from "../../search/cell-costs.js";
import { WALKING } from "../../search/metric.js";
import type { VoxelGraph } from "../graph/voxel-graph.js";
import { PLATFORM, SHAPED } from "../graph/voxel-kinds.js";
import type { WalkerBody } from "../walkers/floors.js";
import { HEIGHT_SHIFT, ROUNDING, toHeight } from "../walkers/surface.js";
import { Runs, SIDE, SPAN, TALL_SHIFT } from "./runs.js";
import { BACK, BOTH, FORTH, OWN, Survey } from "./survey.js";
import { VoxelBits } from "./voxel-bits.js";

const ANY_STATE = -1;
/** The bits of a row that are in the sector. */
const INNER = 0x7fff_fffe;
const FIRST_CAPACITY = 512;

/**
 * Finds a sector's places, and the straight moves among whole voxels, a row at a time. A diagonal there leads nowhere
 * that straight moves do not. Whatever else may be a place or a move is left in doubt.
 */
export class Surveyor {
  readonly #graph: VoxelGraph;
  readonly #reader: VoxelBits;
  readonly #walks: boolean;
  /** In whole voxels. */
  readonly #body: Omit<WalkerBody, "width">;
  /** The cells that depend on the voxel at the origin. */
  readonly #around = new Block();
  #rows = makeRows(0);
  /** That of every sector with nothing in it or near it. */
  #open: Survey | undefined = undefined;

  constructor(graph: VoxelGraph, { height, stepUp, maxDrop }: WalkerBody) {
    const whole = (voxels: number): number => (toHeight(voxels) + ROUNDING) >> HEIGHT_SHIFT;
    this.#graph = graph;
    this.#reader = new VoxelBits(graph.clearance);
    this.#walks = graph.metric.movement === WALKING;
    this.#body = {
      height: this.#walks ? -whole(-height) : Math.ceil(height),
      stepUp: whole(stepUp),
      maxDrop: whole(maxDrop),
    };
  }

  /** Makes the block of a sector its window: all the voxels that its places depend on, but for the agent's width. */
  survey(window: Block): Survey {
    const graph = this.#graph;
    const { clearance } = graph;
    const { minX, minY: level, minZ } = window;
    if (!graph.narrow(window)) return new Survey(new Runs(0, 0));
    const isWhole = window.volume === (SIDE * SIDE) << TALL_SHIFT;
    const around = this.#around;
    around.set(0, 0, 0, 1, 1, 1);
    graph.affectedBy(around, around);
    // One more row lies below, and is left empty so that no move passes from one z's last row to the next one's first.
    const [minY, maxY] = [window.minY - around.maxY, window.maxY - around.minY];
    window.set(minX - 1, minY, minZ - 1, minX - 1 + SPAN, maxY, minZ - 1 + SPAN);
    const length = (maxY - minY) * (SPAN + clearance.before + clearance.after + 2);
    if (this.#rows.closed.length < length) this.#rows = makeRows(length);

    const { closed, unfit, irregular, unloaded } = this.#rows;
    const met = this.#reader.read(window, ANY_STATE, closed);
    const isInArea =
      clearance.inArea(window.minX, minY, window.minZ) && clearance.inArea(window.maxX, maxY, window.maxZ);
    const isOpen = met === 0 && isWhole && isInArea;
    if (isOpen && this.#open !== undefined) return this.#open;
    const ofFloors = this.#walks ? met : 0;
    this.#reader.read(window, ofFloors & (FORBIDDEN | NOT_LOADED | SHAPED), unfit);
    this.#reader.read(window, ofFloors & SHAPED, irregular);
    this.#reader.read(window, met & NOT_LOADED, unloaded);

    const survey = new Survey(this.#listRuns(window, level, (ofFloors & SHAPED) !== 0));
    const { height, stepUp } = this.#body;
    // One that steps higher than it is tall may walk under a step, or come down on a platform above it.
    const sureStep = stepUp <= height ? stepUp : met & PLATFORM ? 0 : height;
    this.#join(survey, minY, sureStep);
    if (ofFloors & SHAPED || (this.#walks && sureStep < stepUp)) this.#doubt(survey, irregular, true);
    if (met & NOT_LOADED) this.#doubt(survey, unloaded, false);
    if (isOpen) this.#open = survey;
    return survey;
  }

  #listRuns({ minX, minY, minZ, maxY }: Block, level: number, hasShapes: boolean): Runs {
    const { area, before, after } = this.#graph.clearance;
    const { closed, unfit, irregular, fits, places, firstRuns } = this.#rows;
    const walks = this.#walks;
    const { height } = this.#body;
    const tall = maxY - minY;
    const runs = new Runs(tall, FIRST_CAPACITY);
    const inAreaX = bitsFrom(area.minX + before - minX) & ~bitsFrom(area.maxX - after - minX);
    // Nothing may hang on the first row, since an edit there does not drop the sector.
    const [lowest, end] = [Math.max(area.minY - minY, walks ? 2 : 1), Math.min(area.maxY - minY, tall - height + 1)];
    fits.fill(0);
    places.fill(0);
    for (let z = 0; z < SPAN; z++) {
      const inArea = minZ + z - before >= area.minZ && minZ + z + after < area.maxZ ? inAreaX : 0;
      const zoneZ = z === 0 ? -3 : z === SPAN - 1 ? 3 : 0;
      // A floor of shapes may be in the area although its cell is just above it.
      for (let y = lowest, row = z * tall + y; y <= end && y < tall; y++, row++) {
        let room = y < end ? inArea : 0;
        for (let up = 0; up < height && room !== 0; up++) room &= ~closed[row + up];
        const sure = walks ? room & closed[row - 1] & ~unfit[row - 1] : room;
        fits[row] = room;
        // A walker may also stand on a shape, or with its head in the voxel of one.
        let unsure = 0;
        if (hasShapes) {
          for (let up = -1; up < height && y + up < tall; up++) unsure |= irregular[row + up];
          unsure &= closed[row - 1] & (~closed[row] | irregular[row]) & ~sure;
        }
        if ((sure | unsure) === 0) continue;
        places[row] = sure;
        firstRuns[row] = runs.count;
        const zone = 9 * (((minY + y) >> TALL_SHIFT) - (level >> TALL_SHIFT)) + zoneZ;
        const inner = sure & INNER;
        for (let left = sure | unsure; left !== 0; ) {
          const first = left & -left;
          const bits = first & inner ? inner & ~(inner + first) & -first : first;
          runs.add(row, bits, zone + (first === 1 ? -1 : first < 0 ? 1 : 0));
          left ^= bits;
        }
      }
    }
    return runs;
  }

  /** The foot of a step that is higher than `sureStep` becomes irregular. */
  #join(survey: Survey, minY: number, sureStep: number): void {
    const { stepUp, maxDrop } = this.#body;
    const { fits, places, irregular } = this.#rows;
    const { runs } = survey;
    const { rows, count, height: tall } = runs;
    const highest = this.#walks ? Math.max(stepUp, maxDrop) : 0;
    for (let run = 0; run < count; run++) {
      const row = rows[run];
      const bits = runs.bits[run] & places[row];
      if (!this.#walks) {
        this.#joinRow(survey, run, row + 1, bits, BOTH);
        // In air and water, most rows only repeat the joins of the one below.
        const isAlike = places[row] === places[row - 1] && places[row + tall] === places[row + tall - 1];
        if (isAlike && (minY + runs.yOf(run)) % (1 << TALL_SHIFT) !== 0) continue;
      }
      this.#joinRow(survey, run, row, (bits << 1) & ~bits, BOTH);
      this.#joinRow(survey, run, row + tall, bits, BOTH);
      // The lower column must be free up to the higher head.
      for (let up = 1, room = bits & fits[row + 1]; room !== 0 && up <= highest; room &= fits[row + ++up]) {
        const ways = (up <= sureStep ? FORTH : 0) | (up <= maxDrop ? BACK : 0);
        const alongX = this.#joinRow(survey, run, row + up, (room << 1) | (room >>> 1), ways);
        const behind = this.#joinRow(survey, run, row + up - tall, room, ways);
        const ahead = this.#joinRow(survey, run, row + up + tall, room, ways);
        if (up > sureStep && up <= stepUp) irregular[row] |= room & ((alongX << 1) | (alongX >>> 1) | behind | ahead);
      }
    }
  }

  /** Joins a run to the places among some cells of a row, and returns those. */
  #joinRow(survey: Survey, run: number, row: number, cells: number, ways: number): number {
    const { places, firstRuns } = this.#rows;
    const found = row < 0 ? 0 : cells & places[row];
    if (found === 0) return 0;
    const { bits } = survey.runs;
    for (let other = firstRuns[row], left = found; left !== 0; left &= ~bits[other++]) {
      if (bits[other] & left) survey.join(run, other, ways);
    }
    return found;
  }

  /** Leaves in doubt the cells that may depend on any of some voxels. */
  #doubt({ runs, doubts }: Survey, voxels: Int32Array, hasMoves: boolean): void {
    const { height } = runs;
    for (let run = 0; run < runs.count; run++) {
      if (!hasMoves && runs.tags[run] !== OWN) continue;
      const y = runs.yOf(run);
      const z = runs.zOf(run);
      const from = Math.max(y + 1 - this.#around.maxY, 0);
      const to = Math.min(y - this.#around.minY, height - 1);
      let near = 0;
      for (let k = Math.max(z - 1, 0); k <= Math.min(z + 1, SPAN - 1); k++) {
        for (let j = from; j <= to; j++) near |= voxels[k * height + j];
      }
      const bits = (near | (near << 1) | (near >>> 1)) & runs.bits[run];
      if (bits !== 0) doubts.push({ run, bits, hasMoves });
    }
  }
}

/** Each has a word for every row of a window. */
interface Rows {
  // Voxels that are in the way, that are no whole floor, that may allow other moves than whole ones, and not loaded.
  readonly closed: Int32Array;
  readonly unfit: Int32Array;
  readonly irregular: Int32Array;
  readonly unloaded: Int32Array;
  // Cells where the body surely has room, and where it can surely be.
  readonly fits: Int32Array;
  readonly places: Int32Array;
  /** For a row that has runs. */
  readonly firstRuns: Int32Array;
}

function makeRows(length: number): Rows {
  const [closed, unfit, irregular, unloaded, fits, places, firstRuns] = Array.from(
    { length: 7 },
    () => new Int32Array(length),
  );
  return { closed, unfit, irregular, unloaded, fits, places, firstRuns };
}

/** The bits from this one up. */
function bitsFrom(first: number): number {
  return first >= SPAN ? 0 : -1 << Math.max(first, 0);
}
