import { checkFunction } from "../../internal/checks.js";
import { Allowance } from "../budget.js";
import type { ReadOptions } from "../types.js";
import { expectKind, isMapFile, openDocument, type XmlReader } from "./document.js";
import type { Fields } from "./fields.js";
import { type Place, quote, reasonOf } from "./place.js";

const MAX_FILES = 16_384;
/** Enough to hide a network's latency, and too few to run out of file handles. */
const FETCHES_AT_ONCE = 16;

/** The path of the file that a link refers to, if it does. */
type PathOf = (link: Fields) => string | undefined;

/** The files that a map refers to. Each is fetched and parsed once. */
export class Companions {
  readonly #resolve: ReadOptions["resolve"];
  readonly #readXml: XmlReader | undefined;
  readonly #opened = new Map<string, Promise<Fields>>();
  readonly #files = new Allowance(MAX_FILES, "external files");

  constructor({ resolve }: ReadOptions, readXml?: XmlReader) {
    if (resolve !== undefined) checkFunction("options.resolve", resolve);
    this.#resolve = resolve;
    this.#readXml = readXml;
  }

  /** The file that `first` refers to, then the one that it refers to, and so on. Each must be of this `kind`. */
  async follow(first: Fields, kind: string, pathOf: PathOf): Promise<Fields[]> {
    const chain: Fields[] = [];
    for (let link = first, path = pathOf(link); path !== undefined; path = pathOf(link)) {
      const paths = chain.map(({ file }) => file);
      if (paths.includes(path)) throw link.error(`the references form a cycle: ${[...paths, path].join(" → ")}`);
      link = expectKind(await this.#open(path, link), kind);
      first.checkDepth(chain.push(link));
    }
    return chain;
  }

  /** The end of each link's chain: the link itself if it refers to no file. */
  async followAll(links: Fields[], kind: string, pathOf: PathOf): Promise<Fields[]> {
    const ends: Fields[] = [];
    for (let i = 0; i < links.length; i += FETCHES_AT_ONCE) {
      const batch = links.slice(i, i + FETCHES_AT_ONCE);
      const chains = await Promise.all(batch.map((link) => this.follow(link, kind, pathOf)));
      ends.push(...chains.map((chain, j) => chain.at(-1) ?? batch[j]));
    }
    return ends;
  }

  #open(path: string, from: Place): Promise<Fields> {
    let document = this.#opened.get(path);
    if (document === undefined) {
      this.#files.spend(1, from);
      document = this.#fetch(path, from);
      this.#opened.set(path, document);
    }
    return document;
  }

  async #fetch(path: string, from: Place): Promise<Fields> {
    const resolve = this.#resolve;
    const need = `it needs the file ${JSON.stringify(path)}`;
    if (resolve === undefined) throw from.error(`${need}; give options.resolve to fetch it`);
    const failures: Error[] = [];
    // macOS and other systems compose accents differently, so a name may not survive a copy between them.
    for (const spelling of new Set([path, path.normalize("NFC"), path.normalize("NFD")])) {
      let file: unknown;
      try {
        file = await resolve(spelling);
      } catch (error) {
        failures.push(from.error(`${need}, but options.resolve failed: ${reasonOf(error)}`, error));
        continue;
      }
      if (isMapFile(file)) return openDocument(file, path, path, this.#readXml);
      failures.push(from.error(`${need}, but options.resolve gave ${quote(file)}`));
    }
    throw failures[0];
  }
}
