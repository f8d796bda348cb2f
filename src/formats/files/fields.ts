import type { FormatError } from "../../internal/format-error.js";
import type { Budget } from "../budget.js";
import type { Properties } from "../types.js";
import { joinPath } from "./paths.js";
import { Place, quote } from "./place.js";

/** Far beyond any level, and small enough that products of a file's numbers stay finite. */
const MAX_MAGNITUDE = 1e15;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** XML spells numbers as text. NaN for anything that is not one. */
export function toNumber(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : Number.NaN;
}

/** One object of a parsed file, read with checks. A field without a fallback is required; null counts as absent. */
export class Fields extends Place {
  readonly values: Readonly<Record<string, unknown>>;

  constructor(values: unknown, where: string, file: string) {
    super(where, file);
    if (!isRecord(values)) throw this.error(`it must be an object${this.butIs(values)}`);
    this.values = values;
  }

  has(key: string): boolean {
    return this.values[key] !== undefined && this.values[key] !== null;
  }

  number(key: string, fallback?: number): number {
    const value = toNumber(this.values[key] ?? fallback);
    if (!(Math.abs(value) <= MAX_MAGNITUDE)) throw this.wrong(key, "a number within ±10^15");
    // Adding 0 turns -0 into 0.
    return value + 0;
  }

  integer(key: string, min: number, max: number, fallback?: number): number {
    const value = toNumber(this.values[key] ?? fallback);
    if (Number.isInteger(value) && value >= min && value <= max) return value + 0;
    throw this.wrong(key, `an integer from ${min} to ${max}`);
  }

  text(key: string, fallback?: string): string {
    const value = this.values[key] ?? fallback;
    if (typeof value !== "string") throw this.wrong(key, "text");
    return value;
  }

  flag(key: string, fallback?: boolean): boolean {
    const value = this.values[key] ?? fallback;
    const spelling = typeof value === "object" ? "" : String(value).trim().toLowerCase();
    if (!["true", "1", "false", "0"].includes(spelling)) throw this.wrong(key, "true or false");
    return spelling === "true" || spelling === "1";
  }

  /** One of some words, the first of which is the default. */
  choice<const Word extends string>(key: string, words: readonly Word[]): Word {
    const word = this.text(key, "") || words[0];
    if (!words.includes(word as Word)) throw this.wrong(key, `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`);
    return word as Word;
  }

  /** A path made relative to the map; undefined if it is absent or empty. */
  path(key: string): string | undefined {
    return joinPath(this.file, this.text(key, "")) || undefined;
  }

  array(key: string, fallback?: readonly unknown[]): readonly unknown[] {
    const value = this.values[key] ?? fallback;
    if (!Array.isArray(value)) throw this.wrong(key, "an array");
    return value;
  }

  /** Two numbers in an array. */
  pair(key: string): [number, number] {
    const [x, y] = this.array(key);
    const pair = this.within({ x, y }, key);
    return [pair.number("x"), pair.number("y")];
  }

  /** An absent object reads as an empty one. */
  child(key: string): Fields {
    return this.within(this.values[key] ?? {}, key);
  }

  /** The objects of an array, if there is one. Errors call each by `label` and its index, or in a map its name or id. */
  children(key: string, label: string): Fields[] {
    return Array.from(this.array(key, []), (item, index) => {
      if (this.file) return this.within(item, `${label} ${index}`);
      const name = isRecord(item) ? item.name || item.identifier || item.__identifier : undefined;
      const id = toNumber(isRecord(item) ? item.id : undefined);
      return this.within(item, `${label} ${name ? quote(name) : Number.isNaN(id) ? index : id}`);
    });
  }

  within(values: unknown, label: string): Fields {
    return new Fields(values, `${this.where}, ${label}`, this.file);
  }

  wrong(key: string, expected: string): FormatError {
    if (!this.has(key)) return this.error(`"${key}" is missing`);
    return this.error(`"${key}" must be ${expected}${this.butIs(this.values[key])}`);
  }
}

/** A copy of JSON data in which a key named `__proto__` is a key like any other. */
export function copyData(value: unknown, place: Place, depth = 0): unknown {
  place.checkDepth(depth);
  if (Array.isArray(value)) return value.map((item) => copyData(item, place, depth + 1));
  return isRecord(value) ? mapValues(value, (member) => copyData(member, place, depth + 1)) : value;
}

/** How many values some data holds, with one more for every so many characters of its text. */
export function countValues(data: unknown, place: Place, charactersPerValue = Infinity, depth = 0): number {
  place.checkDepth(depth);
  if (typeof data === "string") return 1 + Math.floor(data.length / charactersPerValue);
  if (typeof data !== "object" || data === null) return 1;
  return Object.values(data).reduce(
    (sum, member) => sum + countValues(member, place, charactersPerValue, depth + 1),
    2,
  );
}

/** V8 may keep an object with more as a hash table. */
export const FAST_PROPERTIES = 128;

/** A copy of what many things inherit from one, paid for, since the file's size does not bound it. */
export function inherit(properties: Properties | undefined, budget: Budget, heir: Place): Properties {
  if (properties === undefined) return {};
  const count = countValues(properties, heir);
  budget.spend(count > FAST_PROPERTIES ? "entry" : "value", count, heir);
  return copyData(properties, heir) as Properties;
}

export function mapValues(record: object, change: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** Leaves out the optional fields that have no value. */
export function withoutGaps<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<T>;
}
