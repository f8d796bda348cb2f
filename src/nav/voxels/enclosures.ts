import type { NodeSet } from "./node-set.js";

const MAX_KEPT = 8;
/** One with fewer nodes is found again as quickly as it is kept. */
export const LEAST_KEPT_SIZE = 16;

/** Nodes that no move enters from outside, or that none leaves. */
export interface Enclosure {
  readonly nodes: NodeSet;
  readonly size: number;
  readonly isShutTo: "entering" | "leaving";
  /** False if it may be open where the world is not loaded. */
  readonly isSealed: boolean;
}

/** Whether an enclosure shows that there is no way from one node to another. */
export function separates({ nodes, isShutTo }: Enclosure, from: number, to: number): boolean {
  const holdsEnd = isShutTo === "entering";
  return nodes.has(to) === holdsEnd && nodes.has(from) !== holdsEnd;
}

/** Whether it might keep an agent at `start` from somewhere. */
export function isAgainst({ nodes, isShutTo }: Enclosure, start: number): boolean {
  return nodes.has(start) === (isShutTo === "leaving");
}

/** The enclosures that searches have lately found. Each holds until one of its nodes goes stale. */
export class Enclosures {
  /** The last to be used comes first. */
  #kept: Enclosure[] = [];

  add(enclosure: Enclosure): void {
    this.#kept = [enclosure, ...this.#kept.filter((other) => other !== enclosure)].slice(0, MAX_KEPT);
  }

  against(start: number): Enclosure[] {
    return this.#kept.filter((enclosure) => isAgainst(enclosure, start));
  }

  invalidate(node: number): void {
    const kept = this.#kept;
    for (let i = kept.length - 1; i >= 0; i--) if (kept[i].nodes.has(node)) kept.splice(i, 1);
  }

  clear(): void {
    this.#kept = [];
  }
}
