import { BodyCells } from "../bodies/index/body-cells.js";
import { PairFinder } from "./pair-finder.js";
import { PairSink } from "./pair-sink.js";
import type { PairTest } from "./pair-test.js";
import type { Pairs } from "./pairs.js";
import { Pieces } from "./pieces.js";

/** Chooses the boxes in which `pairs` looks: the grid's own cells, or with options, pieces gathered for the call. */
export class PairSearch {
  readonly #test: PairTest;
  readonly #sink: PairSink;
  readonly #finder: PairFinder;
  readonly #firsts: BodyCells;
  readonly #seconds: BodyCells;

  constructor(test: PairTest, cellSize: number) {
    const { dimensions } = test.store;
    this.#test = test;
    this.#sink = new PairSink(test);
    this.#finder = new PairFinder(this.#sink);
    this.#firsts = new BodyCells(new Pieces(dimensions), cellSize);
    this.#seconds = new BodyCells(new Pieces(dimensions), cellSize);
  }

  /** `cells` is null if they must not be sorted again. */
  find(cells: BodyCells | null, out: Pairs): void {
    const sink = this.#sink;
    out.endPairsAt(0);
    sink.out = out;
    sink.firsts = null;
    sink.isShared = false;
    try {
      this.#findIn(cells);
    } finally {
      sink.out = undefined;
    }
  }

  #findIn(cells: BodyCells | null): void {
    const test = this.#test;
    const { masked, firstMask, secondMask } = test;
    if (!masked && !test.wraps && test.within === 0 && cells !== null) {
      this.#finder.findAmong(cells);
      return;
    }
    const firsts = this.#firsts.list as Pieces;
    const seconds = this.#seconds.list as Pieces;
    firsts.gather(test, firstMask, secondMask);
    if (masked && firstMask !== secondMask) {
      seconds.gather(test, secondMask, firstMask);
      if (firsts.ownCount + seconds.ownCount > 0) {
        this.#sink.firsts = firsts;
        this.#sink.isShared = firsts.sharedCount > 0;
        this.#finder.findBetween(this.#firsts, this.#seconds);
        return;
      }
    }
    this.#finder.findAmong(this.#firsts);
  }
}
