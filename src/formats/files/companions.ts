import { checkFunction } from "../../internal/checks.js";
import type { Budget } from "../budget.js";
import type { ReadOptions } from "../types.js";
import { type Documents, isMapFile } from "./document.js";
import type { Fields } from "./fields.js";
import { namesHost } from "./paths.js";
import { classOf, Place, quote, reasonOf } from "./place.js";

/** Enough to hide a network's latency, and too few to run out of file handles. */
const FETCHES_AT_ONCE = 16;

/** The files that a map refers to. Each is fetched and parsed once. */
export class Companions {
  readonly #resolve: ReadOptions["resolve"];
  readonly #documents: Documents;
  readonly #budget: Budget;
  readonly #opened = new Map<string, Promise<Fields>>();

  constructor({ resolve }: ReadOptions, documents: Documents, budget: Budget) {
    if (resolve !== undefined) checkFunction("options.resolve", resolve);
    this.#resolve = resolve;
    this.#documents = documents;
    this.#budget = budget;
  }

  /** The file at `path`, which must be of this `kind`. */
  open(path: string, kind: string, from: Place): Promise<Fields> {
    const key = `${kind} ${path}`;
    const document = this.#opened.get(key) ?? this.#fetch(path, kind, from);
    this.#opened.set(key, document);
    return document;
  }

  /** The file that each link refers to, or the link itself if it has no path. */
  async openAll(links: Fields[], kind: string, pathOf: (link: Fields) => string | undefined): Promise<Fields[]> {
    const follow = async (link: Fields): Promise<Fields> => {
      const path = pathOf(link);
      return path === undefined ? link : this.open(path, kind, link);
    };
    const files: Fields[] = [];
    for (let i = 0; i < links.length; i += FETCHES_AT_ONCE) {
      files.push(...(await Promise.all(links.slice(i, i + FETCHES_AT_ONCE).map(follow))));
    }
    return files;
  }

  async #fetch(path: string, kind: string, from: Place): Promise<Fields> {
    const resolve = this.#resolve;
    const need = `it needs the file ${JSON.stringify(path)}`;
    if (namesHost(path)) throw from.error(`${need}, but only paths are followed, not addresses`);
    if (resolve === undefined) throw from.error(`${need}; give options.resolve to fetch it`);
    const failures: Error[] = [];
    // macOS and other systems compose accents differently, so a name may not survive a copy between them.
    for (const spelling of new Set([path, path.normalize("NFC"), path.normalize("NFD")])) {
      this.#budget.spend("file", 1, from);
      let file: unknown;
      try {
        file = await resolve(spelling);
      } catch (error) {
        // A `resolve` that parses JSON itself throws this, with a piece of the file in its message.
        if ((error as Error | undefined)?.name === "SyntaxError") throw from.error(`${need}, but it is not valid JSON`);
        failures.push(from.error(`${need}, but options.resolve failed: ${reasonOf(error)}`, error));
        continue;
      }
      if (isMapFile(file)) return this.#documents.open(file, kind, new Place(path, path));
      const given = file === undefined || typeof file === "object" ? quote(file) : `a ${classOf(file)}`;
      failures.push(from.error(`${need}, but options.resolve gave ${given}`));
    }
    throw failures[0];
  }
}
