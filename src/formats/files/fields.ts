import type { FormatError } from "../../internal/format-error.js";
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
  /** The path of its file, relative to the map; empty for the map itself. */
  readonly file: string;

  constructor(values: unknown, where: string, file: string) {
    super(where);
    if (!isRecord(values)) throw this.error(`expected an object, but found ${quote(values)}`);
    this.values = values;
    this.file = file;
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

  /** The objects of an array, if there is one. Errors call each by `label` and its name, id or index. */
  children(key: string, label: string): Fields[] {
    return Array.from(this.array(key, []), (item, index) => {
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
    return this.error(`"${key}" must be ${expected}, but is ${quote(this.values[key])}`);
  }
}

/** A copy of JSON data in which a key named `__proto__` is a key like any other. */
export function copyData(value: unknown, place: Place, depth = 0): unknown {
  place.checkDepth(depth);
  if (Array.isArray(value)) return value.map((item) => copyData(item, place, depth + 1));
  return isRecord(value) ? mapValues(value, (member) => copyData(member, place, depth + 1)) : value;
}

export function mapValues(record: object, change: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
