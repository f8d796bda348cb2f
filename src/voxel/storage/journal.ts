import type { CellMask } from "../../cells/store/cell-mask.js";
import type { UnsavedEdits } from "../types.js";
import { browser, type PageEvent } from "./browser.js";
import { encodePatch } from "./journal-codec.js";

const PREFIX = "partitia/journal/v1/";
/** After the prefix: a number that orders the entries, the id of their journal, and the database's name. */
const ENTRY = /^partitia\/journal\/v1\/(\d+)\/(\d+)\/(.*)$/s;

/** The journals of this page that have unsaved edits. Its listeners must not keep a dropped store alive. */
const page = { leaving: false, journals: /* @__PURE__ */ new Set<WeakRef<Journal>>() };

/**
 * Writes a store's unsaved edits to localStorage when the page is hidden or left, since IndexedDB drops the
 * transactions of a page that goes. The next use of the database, by any tab, folds them in.
 */
export class Journal {
  readonly #database: string;
  readonly #unsaved: UnsavedEdits;
  readonly #reference = new WeakRef(this);
  readonly #id = browser.crypto.getRandomValues(new Uint32Array(1))[0];
  #order = 0;
  /** The key of what it wrote last. */
  #entry: string | undefined;
  #scheduled = false;

  constructor(database: string, unsaved: UnsavedEdits) {
    this.#database = database;
    this.#unsaved = unsaved;
    for (const type of ["pagehide", "pageshow", "visibilitychange"]) browser.addEventListener(type, onPageEvent);
  }

  /** Call it at each edit, and once all are saved. */
  refresh(): void {
    if (this.#unsaved.size === 0) {
      this.#erase();
      forget(this.#reference);
      return;
    }
    // Without it, a browser may end the page's process before localStorage has heard. It can cost the page its place
    // in the back-forward cache, so it is there only while it is needed.
    if (page.journals.size === 0) browser.addEventListener("beforeunload", onPageEvent);
    page.journals.add(this.#reference);
    if (!page.leaving || this.#scheduled) return;
    // The page's own listeners may edit after ours has run.
    this.#scheduled = true;
    Promise.resolve().then(() => {
      this.#scheduled = false;
      this.write();
    });
  }

  /** Returns whether it had room for every edit. */
  write(): boolean {
    const unsaved = this.#unsaved;
    const patches = Array.from(unsaved.keys(), (chunk) => encodePatch(chunk, unsaved.changedIn(chunk) as CellMask));
    this.#erase();
    // Each text has a key of its own, or a tab that had folded in the last one could delete this.
    this.#order = Math.max(this.#order, ...listEntries(this.#database).map(orderOf)) + 1;
    this.#entry = `${PREFIX}${this.#order}/${this.#id}/${this.#database}`;
    for (let count = patches.length; count > 0; count = Math.floor(0.75 * count)) {
      try {
        browser.localStorage.setItem(this.#entry, patches.slice(0, count).join(""));
        return count === patches.length;
      } catch {
        // It is full, and fewer may fit.
      }
    }
    this.#entry = undefined;
    return patches.length === 0;
  }

  #erase(): void {
    if (this.#entry !== undefined) browser.localStorage.removeItem(this.#entry);
    this.#entry = undefined;
  }
}

/** The keys of a database's entries, the oldest first. */
export function listEntries(database: string): string[] {
  try {
    const keys = Object.keys(browser.localStorage).filter((key) => ENTRY.exec(key)?.[3] === database);
    return keys.sort((a, b) => orderOf(a) - orderOf(b));
  } catch {
    return [];
  }
}

/** Whether an entry is the other, or was written in its place. */
export function supersedes(entry: string, other: string): boolean {
  return ENTRY.exec(entry)?.[2] === ENTRY.exec(other)?.[2] && orderOf(entry) >= orderOf(other);
}

function orderOf(key: string): number {
  return Number(ENTRY.exec(key)?.[1]);
}

function forget(reference: WeakRef<Journal>): void {
  page.journals.delete(reference);
  if (page.journals.size === 0) browser.removeEventListener("beforeunload", onPageEvent);
}

function onPageEvent(event: PageEvent): void {
  const { type } = event;
  if (type === "pagehide" || type === "pageshow") page.leaving = type === "pagehide";
  if (type === "pageshow" || (type === "visibilitychange" && browser.document?.visibilityState !== "hidden")) return;
  for (const reference of page.journals) {
    const journal = reference.deref();
    if (journal === undefined) forget(reference);
    // The browser then asks the player whether to stay.
    else if (!journal.write() && type === "beforeunload") event.preventDefault();
  }
}
