import { badType } from "../internal/checks.js";

// Browsers and Node both have these, but the language's own types do not.
interface Address {
  readonly href: string;
  readonly protocol: string;
  readonly host: string;
}
interface Answer {
  readonly type: string;
  readonly ok: boolean;
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  readonly body: { cancel(): Promise<void> } | null;
  arrayBuffer(): Promise<ArrayBuffer>;
}
declare const URL: new (url: string, base?: string) => Address;
declare function fetch(url: string, options: { redirect: "manual" } | { mode: "same-origin" }): Promise<Answer>;

/** As many as `fetch` follows. */
const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

/**
 * A `resolve` for the map at `url`, which fetches from that origin alone. The empty path is the map itself.
 * In a page, `url` may be relative. A redirect is followed only within the origin, and since a browser hides where one
 * leads, there only if that origin is the page's own.
 * @throws `TypeError` if `url` is not an address.
 */
export function resolveUrl(url: string | { readonly href: string }): (path: string) => Promise<ArrayBuffer> {
  const href = typeof url === "string" ? url : url?.href;
  if (typeof href !== "string") throw badType("url", url, "a string or a URL");
  const { document, location } = globalThis as { document?: { baseURI: string }; location?: Address };
  const map = new URL(href, document?.baseURI ?? location?.href);

  return async (path) => {
    // A path names a file, so these characters are part of the name.
    let target = path === "" ? map : new URL(path.replace(/[%?#]/g, encodeURIComponent), map.href);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // Unlike `origin`, these also tell apart the addresses of an app's own scheme.
      if (target.protocol !== map.protocol || target.host !== map.host) {
        throw new Error(`${JSON.stringify(path)} leads away from ${map.protocol}//${map.host}.`);
      }
      let answer = await fetch(target.href, { redirect: "manual" });
      if (answer.type === "opaqueredirect") {
        answer = await fetch(target.href, { mode: "same-origin" }).catch((cause) => {
          throw new Error(`${JSON.stringify(path)} is redirected, and not within the page's origin.`, { cause });
        });
      }
      if (answer.ok) return answer.arrayBuffer();
      await answer.body?.cancel();
      const next = REDIRECTS.includes(answer.status) ? answer.headers.get("location") : null;
      if (next === null) throw new Error(`${JSON.stringify(path)} is answered with status ${answer.status}.`);
      target = new URL(next, target.href);
    }
    throw new Error(`${JSON.stringify(path)} is redirected more than ${MAX_REDIRECTS} times.`);
  };
}
