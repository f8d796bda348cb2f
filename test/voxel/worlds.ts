import { gzipSync } from "node:zlib";

export const vec = (x, y, z) => ({ x, y, z });

/** The first cell of chunk `x` in the row of chunks along x, at a chunk size of 4. */
export const cornerOf = (x) => vec(4 * x, 0, 0);

/** Chunks `first` to `last` of that row. */
export const row = (first, last = first) => ({ from: cornerOf(first), to: vec(4 * last + 4, 4, 4) });

/** Lets every promise that can settle do so. */
export const idle = () => new Promise((resolve) => setImmediate(resolve));

/** What a promise has come to so far: `state` is "pending", "resolved" or "rejected". */
export function watch(promise) {
  const seen = { state: "pending", error: undefined };
  promise.then(
    () => Object.assign(seen, { state: "resolved" }),
    (error) => Object.assign(seen, { state: "rejected", error }),
  );
  return seen;
}

/** A storage whose calls wait while `holds(call)` says so, until the test ends them. A call takes effect as it ends. */
export class GatedStorage {
  records = new Map();
  /** Every call so far, as "get 0_0_0". */
  log = [];
  waiting = [];
  holds = (_call) => false;

  get(key) {
    return this.#call(`get ${key}`, () => this.records.get(key));
  }

  set(key, bytes) {
    return this.#call(`set ${key}`, () => this.records.set(key, bytes));
  }

  /** Ends the oldest waiting call of this name, with `error` if one is given. */
  async end(name, error?) {
    await idle();
    const at = this.waiting.findIndex((call) => call.name === name);
    if (at < 0) throw new Error(`No "${name}" is waiting.`);
    this.waiting.splice(at, 1)[0].end(error);
    await idle();
  }

  count(name) {
    return this.log.filter((call) => call === name).length;
  }

  #call(name, effect) {
    this.log.push(name);
    return new Promise((resolve, reject) => {
      const end = (error?) => (error ? reject(error) : resolve(effect()));
      if (this.holds(name)) this.waiting.push({ name, end });
      else end();
    });
  }
}

/** Mends the length and the checksum, which is the one at the end of a gzip stream. */
export function sealed(bytes) {
  const record = Buffer.from(bytes);
  record.writeUInt32LE(record.length, 8);
  gzipSync(Buffer.concat([record.subarray(0, 12), record.subarray(16)]))
    .subarray(-8, -4)
    .copy(record, 12);
  return record;
}
