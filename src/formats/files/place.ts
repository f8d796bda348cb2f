import { describe } from "../../internal/checks.js";
import { FormatError } from "../../internal/format-error.js";

const MAX_NESTING = 256;
const MAX_QUOTED = 80;

/**
 * A spot in a file, such as `Tiled map, layer "Ground"`, which errors begin with. A map can name any file as its
 * companion, and its author may get to see the error, so errors quote only the map itself.
 */
export class Place {
  readonly where: string;
  /** The path of a companion, relative to the map; empty for the map itself. */
  readonly file: string;

  constructor(where: string, file = "") {
    this.where = where;
    this.file = file;
  }

  error(problem: string, cause?: unknown): FormatError {
    return new FormatError(`${this.where}: ${problem}.`, cause === undefined ? undefined : { cause });
  }

  /** With what a parser threw, which quotes the file. */
  parseError(problem: string, thrown: unknown): FormatError {
    if (!this.file) return this.error(`${problem}: ${reasonOf(thrown)}`, thrown);
    const { line, column } = thrown as { line?: number; column?: number };
    return this.error(line === undefined ? problem : `${problem} (line ${line}, column ${column})`);
  }

  /** What follows "must be …" in a message. */
  butIs(value: unknown): string {
    return this.file ? "" : `, but is ${quote(value)}`;
  }

  /** Keeps recursion over a file within the stack. */
  checkDepth(depth: number): void {
    if (depth > MAX_NESTING) throw this.tooDeep();
  }

  tooDeep(): FormatError {
    return this.error(`nesting is deeper than the limit of ${MAX_NESTING}`);
  }
}

/** Such as "Object", "ArrayBuffer" or "Promise". Unlike `instanceof`, it holds for values of another realm. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** How a value from a file, which may be of any length, reads in a message. */
export function quote(value: unknown): string {
  const className = classOf(value);
  if (typeof value === "object" && !["Object", "Array", "Null"].includes(className)) return `a ${className} object`;
  return describe(typeof value === "string" && value.length > MAX_QUOTED ? `${value.slice(0, MAX_QUOTED)}…` : value);
}

/** The first line of what someone else threw. */
export function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n", 1)[0].replace(/\.$/, "");
}
