import type { Budget } from "../budget.js";
import type { ByteReader } from "../files/byte-reader.js";

/** For each state of a Finite State Entropy decoder: its symbol, and `bits` to read and add to `base` for the next. */
type FseTable = { symbol: number; bits: number; base: number }[];

// The figures of RFC 8878, 3.1.1.3.2. Lengths up to 15 literals, or 34 matched bytes, have a code each.
const LITERAL_BITS = [1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const MATCH_BITS = [1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const MATCH_BASES = [
  35, 37, 39, 41, 43, 47, 51, 59, 67, 83, 99, 131, 259, 515, 1027, 2051, 4099, 8195, 16_387, 32_771, 65_539,
];
/** For literal lengths, offsets and match lengths. In the predefined counts, 0 stands for "less than 1". */
const CODES = [
  { maxLog: 9, maxSymbol: 35, log: 6, counts: "432222222222211122222222232111110000" },
  { maxLog: 8, maxSymbol: 31, log: 5, counts: "11111122211111111111111100000" },
  { maxLog: 9, maxSymbol: 52, log: 6, counts: "14322222211111111111111111111111111111111111110000000" },
];
const [PREDEFINED, ONE_SYMBOL, DESCRIBED] = [0, 1, 2];
/** Here and in the decoder together. */
const STEPS_PER_SEQUENCE = 16;

/** Walks the sequences of a frame's blocks, in order, without carrying them out. */
export class SequenceWalker {
  /** A block may repeat those of the one before. */
  #tables: FseTable[] = [];

  /** The bytes that the matches in the rest of `block` come to. */
  matchedBytes(block: ByteReader, budget: Budget): number {
    let count = block.unsigned(1);
    if (count === 0) return 0;
    if (count >= 128) count = count < 255 ? (count - 128) * 256 + block.unsigned(1) : 0x7f00 + block.unsigned(2);
    budget.spend("step", STEPS_PER_SEQUENCE * count, block);
    this.#readTables(block);

    // The stream is read backwards, from below its highest set bit.
    const stream = block.take(block.remaining);
    let position = 8 * (stream.length - 1) + 31 - Math.clz32(stream[stream.length - 1]);
    const read = (bits: number): number => {
      position -= bits;
      return bitsAt(stream, position, bits);
    };
    const [literals, offsets, matches] = this.#tables;
    let [literal, offset, match] = this.#tables.map((table) => table[read(31 - Math.clz32(table.length))]);
    let total = 0;
    for (;;) {
      position -= offset.symbol;
      total +=
        match.symbol < 32 ? match.symbol + 3 : MATCH_BASES[match.symbol - 32] + read(MATCH_BITS[match.symbol - 32]);
      if (literal.symbol >= 16) position -= LITERAL_BITS[literal.symbol - 16];
      if (--count === 0) break;
      literal = literals[literal.base + read(literal.bits)];
      match = matches[match.base + read(match.bits)];
      offset = offsets[offset.base + read(offset.bits)];
    }
    if (position !== 0) throw damaged(block);
    return total;
  }

  #readTables(block: ByteReader): void {
    const modes = block.unsigned(1);
    this.#tables = CODES.map(({ maxLog, maxSymbol, log, counts }, i) => {
      const mode = (modes >> (6 - 2 * i)) & 3;
      let table = this.#tables[i];
      if (mode === PREDEFINED)
        table = buildTable(
          Array.from(counts, (digit) => Number(digit) || -1),
          log,
        );
      if (mode === ONE_SYMBOL) table = [{ symbol: block.unsigned(1), bits: 0, base: 0 }];
      if (mode === DESCRIBED) table = readFseTable(block, maxLog, maxSymbol);
      if (table === undefined || table[0].symbol > maxSymbol) throw damaged(block);
      return table;
    });
  }
}

/** Reads how often each symbol occurs among the states (4.1.1). */
export function readFseTable(reader: ByteReader, maxLog: number, maxSymbol: number): FseTable {
  const bytes = reader.rest;
  const log = 5 + bitsAt(bytes, 0, 4);
  const counts: number[] = [];
  let position = 4;
  for (let left = 1 << log; left > 0; ) {
    // Of the values up to `left + 1`, the lowest take one bit less.
    const bits = 32 - Math.clz32(left + 1);
    const short = (1 << bits) - 2 - left;
    let value = bitsAt(bytes, position, bits - 1);
    position += bits - 1;
    if (value >= short && bitsAt(bytes, position++, 1)) value += (1 << (bits - 1)) - short;
    counts.push(value - 1);
    left -= Math.abs(value - 1);
    for (let absent = value === 1 ? 3 : 0; absent === 3 && counts.length <= maxSymbol; position += 2) {
      absent = bitsAt(bytes, position, 2);
      counts.push(...Array(absent).fill(0));
    }
    if (log > maxLog || counts.length > maxSymbol + 1) throw damaged(reader);
  }
  reader.take(Math.ceil(position / 8));
  return buildTable(counts, log);
}

function buildTable(counts: number[], log: number): FseTable {
  const size = 1 << log;
  const symbols = Array<number>(size).fill(0);
  let [end, state] = [size, 0];
  for (const [symbol, count] of counts.entries()) if (count < 0) symbols[--end] = symbol;
  for (const [symbol, count] of counts.entries()) {
    for (let i = 0; i < count; i++) {
      symbols[state] = symbol;
      do state = (state + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (state >= end);
    }
  }
  const ranks = counts.map(Math.abs);
  return symbols.map((symbol) => {
    const rank = ranks[symbol]++;
    const bits = log - (31 - Math.clz32(rank));
    return { symbol, bits, base: (rank << bits) - size };
  });
}

/** Up to 16 bits, little-endian. Those outside `bytes` are 0. */
function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >> 3;
  return ((bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16)) >> (position & 7)) & ((1 << count) - 1);
}

function damaged(reader: ByteReader): Error {
  return reader.error("the zstd data is damaged: a block's codes are not valid");
}
