import type { Browser, Page } from "playwright-core";

/** The longest frame that a `Loop` simulates whole. */
const LONG_FRAME = 5 / 60;

/** Milliseconds. No page takes this long to load anything, however busy the machine. */
const HANG = 120_000;
export const VIEWPORT = { width: 420, height: 240 };

type Readouts = Record<string, string>;

/** The numbers in a readout, such as "1.5, -2.0" or "60 m". */
export const numbers = (readout: string) => readout.match(/-?\d+(\.\d+)?/g).map(Number);

export class Picture {
  readonly height: number;

  constructor(
    readonly width: number,
    readonly data: Uint8Array,
  ) {
    this.height = data.length / 4 / width;
  }

  at(x: number, y: number) {
    const start = 4 * (y * this.width + x);
    return [...this.data.subarray(start, start + 3)];
  }

  /** The pixels of about this colour. */
  find(color: number[], within = 12) {
    return this.#where((i) => color.every((value, channel) => Math.abs(this.data[i + channel] - value) <= within));
  }

  changesFrom(other: Picture) {
    return this.#where((i) => [0, 1, 2].some((channel) => this.data[i + channel] !== other.data[i + channel]));
  }

  #where(test: (start: number) => boolean) {
    const found: { x: number; y: number }[] = [];
    for (let i = 0; i < this.data.length / 4; i++) {
      if (test(4 * i)) found.push({ x: i % this.width, y: Math.floor(i / this.width) });
    }
    return found;
  }
}

/**
 * Runs in the page. Frames come only when a test asks, so its outcome does not depend on the machine's speed. WebGL in
 * software is slow, so only the frames that a test looks at are rasterised. `window.opaqueOnly` leaves out what is
 * blended.
 */
function takeOverFrames() {
  const callbacks = new Map();
  let [now, lastId, painting] = [0, 0, true];
  window.requestAnimationFrame = (callback) => {
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => callbacks.delete(id);
  for (const name of ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      if (painting && !(window.opaqueOnly && this.isEnabled(this.BLEND))) draw.apply(this, values);
    };
  }
  window.runFrame = (seconds, paint) => {
    now += 1000 * seconds;
    painting = paint;
    const due = [...callbacks.values()];
    callbacks.clear();
    for (const callback of due) callback(now);
    const names = [...document.querySelectorAll("dt")];
    return Object.fromEntries(names.map((name) => [name.textContent, name.nextElementSibling.textContent]));
  };
}

/** One example in a browser, played frame by frame through its keys, and judged by its readouts and pixels. */
export class Game {
  shown: Readouts = {};
  readonly problems: string[] = [];

  constructor(readonly page: Page) {}

  static async open(browser: Browser, url: string, viewport = VIEWPORT, prepare?: () => void) {
    const game = new Game(await browser.newPage({ viewport }));
    const { page, problems } = game;
    page.setDefaultTimeout(HANG);
    page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("response", (response) => response.status() >= 400 && problems.push(`Missing: ${response.url()}`));
    page.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol !== "data:" && origin !== new URL(url).origin) problems.push(`Outside: ${request.url()}`);
    });
    await page.addInitScript(takeOverFrames);
    if (prepare) await page.addInitScript(prepare);
    await page.goto(url);
    return game;
  }

  async frame(seconds = LONG_FRAME, paint = false) {
    this.shown = await this.page.evaluate((values) => window.runFrame(...values), [seconds, paint]);
    if (this.problems.length > 0) throw new Error(this.problems.join("\n"));
    return this.shown;
  }

  /** Lets the page finish what it is loading, while no time passes in the game. */
  async settle(done: (shown: Readouts) => unknown = (shown) => Object.keys(shown).length > 0) {
    const start = Date.now();
    while (!(await done(await this.frame(0)))) {
      if (Date.now() - start > HANG) throw this.#never(done);
      await this.page.waitForTimeout(10);
    }
  }

  /** Holds `keys` for `seconds` of game time, and returns what each frame showed. */
  async hold(keys: string[], seconds: number, done = (_: Readouts): unknown => false) {
    const seen: Readouts[] = [];
    for (const key of keys) await this.page.keyboard.down(key);
    do seen.push(await this.frame());
    while (seen.length < seconds / LONG_FRAME - 1e-6 && !done(this.shown));
    for (const key of keys) await this.page.keyboard.up(key);
    return seen;
  }

  /** Holds `keys` until `done`, which must come within `seconds` of game time. */
  async until(keys: string[], done: (shown: Readouts) => unknown, seconds = 20) {
    const seen = await this.hold(keys, seconds, done);
    if (!done(this.shown)) throw this.#never(done);
    return seen;
  }

  async press(key: string) {
    await this.page.keyboard.press(key);
    return this.frame(0);
  }

  /** Draws a frame, and returns what is on a canvas. */
  async picture(seconds = 0, selector = "#view") {
    const { shown, width, base64 } = await this.page.evaluate(
      ([seconds, selector]) => {
        const shown = window.runFrame(seconds, selector === "#view");
        const view = document.querySelector(selector);
        const pen = new OffscreenCanvas(view.width, view.height).getContext("2d", { willReadFrequently: true });
        pen.drawImage(view, 0, 0);
        let text = "";
        const { data } = pen.getImageData(0, 0, view.width, view.height);
        for (let i = 0; i < data.length; i += 8192) text += String.fromCharCode.apply(null, data.subarray(i, i + 8192));
        return { shown, width: view.width, base64: btoa(text) };
      },
      [seconds, selector],
    );
    this.shown = shown;
    return new Picture(width, Buffer.from(base64, "base64"));
  }

  async drop(files: Record<string, string | Uint8Array>) {
    const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    await this.page.evaluate((encoded) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of encoded) {
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name, { type: name.endsWith(".png") ? "image/png" : "" }));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, encoded);
  }

  /** Waits for the page to show a message, and returns it. */
  notice() {
    return this.page.locator("#notice:not(:empty)").textContent();
  }

  #never(condition: unknown) {
    return new Error(`Never ${condition}. The page shows ${JSON.stringify(this.shown)}`);
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }
}
