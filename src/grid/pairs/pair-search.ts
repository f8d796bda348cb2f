import { BodyCells } from "../bodies/index/body-cells.js";
import { PairFinder } from "./pair-finder.js";
import { PairSink } from "./pair-sink.js";
import type { PairTest } from "./pair-test.js";
import type { Pairs } from "./pairs.js";
import { Pieces } from "./pieces.js";
import { Splitter } from "./splitter.js";

/** The cells give way to the splitter once tests that fail have cost about as much as it would. */
const MISSES_PER_BODY = 8;

/** Chooses the boxes in which `pairs` looks: the grid's own cells, or with options, pieces gathered for the call. */
export class PairSearch {
  readonly #test: PairTest;
  readonly #sink: PairSink;
  readonly #finder: PairFinder;
  readonly #firsts: BodyCells;
  readonly #seconds: BodyCells;
  #splitter: Splitter | undefined;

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
    const test = this.#test;
    const sink = this.#sink;
    const { masked, firstMask, secondMask } = test;
    const isPlain = cells !== null && !masked && !test.wraps && test.within === 0;
    const one = isPlain ? cells : this.#firsts;
    let other = one;
    const firsts = this.#firsts.list as Pieces;
    const seconds = this.#seconds.list as Pieces;
    if (!isPlain) firsts.gather(test, firstMask, secondMask);
    if (masked && firstMask !== secondMask) {
      seconds.gather(test, secondMask, firstMask);
      if (firsts.ownCount + seconds.ownCount > 0) other = this.#seconds;
    }
    sink.firsts = one === other ? null : firsts;
    sink.isShared = one !== other && firsts.sharedCount > 0;
    sink.patience = MISSES_PER_BODY * (one.list.count + other.list.count) + 1;
    sink.slack = Infinity;
    sink.out = out;
    out.endPairsAt(0);
    try {
      if (one === other) this.#finder.findAmong(one);
      else this.#finder.findBetween(one, other);
      if (sink.patience > 0) return;
      out.endPairsAt(0);
      this.#splitter ??= new Splitter(test, this.#finder);
      this.#splitter.find(one.list, other.list);
    } finally {
      sink.out = undefined;
    }
  }
}
