/** How a bad value reads in an error message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** The error for an argument that should be a number: a `RangeError` if it is one, a `TypeError` if not. */
export function badNumber(name: string, value: unknown, expected: string): Error {
  const message = `${name} must be ${expected}, but is ${describe(value)}.`;
  return typeof value === "number" ? new RangeError(message) : new TypeError(message);
}

export function badType(name: string, value: unknown, expected: string): TypeError {
  return new TypeError(`${name} must be ${expected}, but is ${describe(value)}.`);
}

export function badIndex(i: number, length: number): RangeError {
  return new RangeError(`i must be an index into a list of ${length}, but is ${String(i)}.`);
}

export function checkObject(name: string, value: unknown, expected = "an object"): void {
  if (typeof value !== "object" || value === null) throw badType(name, value, expected);
}

/** For a table by keys. A `Map` has no entries of its own, and would pass for an empty one. */
export function checkRecord(name: string, value: unknown): void {
  checkObject(name, value);
  if (tagOf(value) === "Map") throw new TypeError(`${name} must be a plain object, but is a Map.`);
}

/** The name of a built-in class. Unlike `instanceof`, it holds for objects from another realm. */
export function tagOf(value: unknown): string | undefined {
  return (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];
}

export function checkBoolean(name: string, value: boolean): boolean {
  if (typeof value !== "boolean") throw badType(name, value, "true or false");
  return value;
}

export function checkFunction(name: string, value: unknown): void {
  if (typeof value !== "function") throw badType(name, value, "a function");
}

export function checkFinite(name: string, value: number): number {
  if (!Number.isFinite(value)) throw badNumber(name, value, "a finite number");
  return value;
}

export function checkPositive(name: string, value: number): number {
  if (!(Number.isFinite(value) && value > 0)) throw badNumber(name, value, "a finite number above 0");
  return value;
}

export function checkNonNegative(name: string, value: number): number {
  if (!(Number.isFinite(value) && value >= 0)) throw badNumber(name, value, "a finite number, 0 or more");
  return value;
}

/** As `checkNonNegative`, but `Infinity` passes. */
export function checkLimit(name: string, value: number): number {
  if (!(typeof value === "number" && value >= 0)) throw badNumber(name, value, "a number, 0 or more");
  return value;
}

export function checkInteger(name: string, value: number, min: number, max: number): number {
  if (!(Number.isInteger(value) && value >= min && value <= max)) {
    throw badNumber(name, value, `an integer from ${min} to ${max}`);
  }
  return value;
}

/** Takes 32 bits, signed or not, and returns them signed. */
export function checkMask(name: string, value: number): number {
  if (!isMask(value)) throw badNumber(name, value, "an integer of 32 bits");
  return value | 0;
}

export function checkMatrix(name: string, matrix: ArrayLike<number>): void {
  checkObject(name, matrix, "16 numbers");
  if (matrix.length !== 16) {
    throw new RangeError(`${name} must hold the 16 numbers of a 4x4 matrix, but its length is ${matrix.length}.`);
  }
  // Building a name for every number would make garbage.
  for (let i = 0; i < 16; i++) if (!Number.isFinite(matrix[i])) checkFinite(`${name}[${i}]`, matrix[i]);
}

export function readDimensions(options: { dimensions: 2 | 3 }, name = "options"): 2 | 3 {
  checkObject(name, options, "{ dimensions }");
  const { dimensions } = options;
  if (dimensions !== 2 && dimensions !== 3) throw badNumber(`${name}.dimensions`, dimensions, "2 or 3");
  return dimensions;
}

export function isId(id: number): boolean {
  return typeof id === "number" && id >>> 0 === id;
}

/** Checks a caller's id and returns it signed. */
export function readId(id: number, name = "id"): number {
  if (!isId(id)) throw badNumber(name, id, "an integer from 0 to 4294967295");
  return id | 0;
}

/** Makes the error of a check say which of many things it is about. */
export function about(subject: string, error: unknown): unknown {
  if (error instanceof Error) error.message = `${subject}: ${error.message}`;
  return error;
}

export function checkChoice<Choice>(name: string, value: Choice, choices: readonly Choice[]): Choice {
  if (!choices.includes(value)) {
    throw new RangeError(`${name} must be one of ${choices.map(describe).join(", ")}, but is ${describe(value)}.`);
  }
  return value;
}

export function isMask(value: number): boolean {
  return typeof value === "number" && ((value | 0) === value || value >>> 0 === value);
}

export function isPromise(value: unknown): value is Promise<unknown> {
  return typeof (value as Promise<unknown> | undefined)?.then === "function";
}

/** For hot paths, where `?.` and a test for truth each cost V8 several times as much. */
export function isGiven<Value>(value: Value | undefined | null): value is Value {
  return value !== undefined && value !== null;
}
