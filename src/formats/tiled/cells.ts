import { strToU8 } from "fflate";
import type { Budget } from "../budget.js";
import type { Decompressor } from "../compression/decompress.js";
import type { Fields } from "../files/fields.js";
import { type Place, quote } from "../files/place.js";
import { MAX_START } from "../limits.js";
import {
  type BlockWriter,
  badCell,
  checkCellCount,
  checkCells,
  claimBlock,
  MAX_GID,
  type TileBlock,
} from "../tile-block.js";

// Browsers and Node both have it, but the language's own types do not.
declare function atob(text: string): string;

const GID_BYTES = 4;
const ZERO = 48;
const COMMA = 44;
const SPACE = 32;

/** Pays for the cells of a tile layer, and returns what decodes them. */
export function claimCells(
  layer: Fields,
  infinite: boolean,
  budget: Budget,
  decompressor: Decompressor,
): (writer: BlockWriter) => void {
  budget.spend("layer", 1, layer);
  const { data } = layer.values;
  // An empty layer of an infinite map declares a size but holds nothing.
  const blank = typeof data === "string" ? data.trim() === "" : !Array.isArray(data) || data.length === 0;
  const chunked = layer.has("chunks") || (infinite && blank);
  const blocks = (chunked ? layer.children("chunks", "chunk") : [layer]).map((holder) => {
    // Early versions of Tiled could also move a whole layer by some cells.
    const [x, y] = ["x", "y"].map((key) => holder.integer(key, -MAX_START, MAX_START, chunked ? undefined : 0));
    return { holder, block: { ...claimBlock(holder, "width", "height", budget), x, y } };
  });
  return (writer) => {
    for (const { holder, block } of blocks) {
      writer.write(block, decodeGids(holder, block, layer, decompressor), holder);
    }
  };
}

function decodeGids(holder: Fields, block: TileBlock, layer: Fields, decompressor: Decompressor): ArrayLike<number> {
  const { data } = holder.values;
  if (Array.isArray(data)) return checkCells(data, block, MAX_GID, holder);
  const text = holder.text("data");
  const encoding = layer.text("encoding", "csv");
  if (encoding === "csv") return decodeCsv(text, block, holder);
  if (encoding !== "base64") throw layer.error(`the encoding ${quote(encoding)} is unknown; use csv or base64`);

  const compression = layer.text("compression", "");
  const size = GID_BYTES * block.width * block.height;
  let bytes = decodeBase64(text, holder);
  if (compression !== "") bytes = decompressor.decompress(bytes, compression, size, holder);
  checkCellCount(bytes.length / GID_BYTES, block, holder);
  // In place: each word is read as little-endian, then written in the machine's own order.
  const view = new DataView(bytes.buffer);
  const gids = new Uint32Array(bytes.buffer, 0, bytes.length / GID_BYTES);
  for (let i = 0; i < gids.length; i++) gids[i] = view.getUint32(GID_BYTES * i, true);
  return gids;
}

function decodeBase64(text: string, place: Place): Uint8Array {
  try {
    return strToU8(atob(text), true);
  } catch (error) {
    throw place.error("the data is not base64", error);
  }
}

/** Splitting the text would make a string for every cell. */
function decodeCsv(text: string, block: TileBlock, place: Place): Uint32Array {
  const gids = new Uint32Array(Math.min(block.width * block.height, text.length));
  let count = 0;
  for (let at = skipSpace(text, 0); at < text.length; count++) {
    const start = at;
    let gid = 0;
    for (let digit = text.charCodeAt(at) - ZERO; digit >= 0 && digit <= 9; digit = text.charCodeAt(++at) - ZERO) {
      gid = 10 * gid + digit;
    }
    const next = text.charCodeAt(at);
    if (at === start || gid > MAX_GID || (next > SPACE && next !== COMMA)) {
      throw badCell(count, text.slice(start).split(/[,\s]/, 1)[0], MAX_GID, place);
    }
    gids[count] = gid;
    at = skipSpace(text, at);
    if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
  }
  checkCellCount(count, block, place);
  return gids;
}

function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= SPACE) at++;
  return at;
}
