import { writeFileSync } from "node:fs";
import { encode } from "fast-png";

/** Red, green and blue in linear light, 0 to 1. */
export type Color = readonly [number, number, number];

export const mix = (a: Color, b: Color, t: number): Color => [
  a[0] + (b[0] - a[0]) * t,
  a[1] + (b[1] - a[1]) * t,
  a[2] + (b[2] - a[2]) * t,
];

/** The letters that the captions need. Each is seven rows of five dots, a row to a digit in base 32. */
const LETTERS: Record<string, string> = {
  a: "ehhvhhh",
  b: "uhhuhhu",
  c: "ehggghe",
  d: "uhhhhhu",
  e: "vgguggv",
  g: "ehgnhhe",
  i: "e44444e",
  k: "hikokih",
  l: "ggggggv",
  n: "hppljjh",
  o: "ehhhhhe",
  p: "uhhuggg",
  r: "uhhukih",
  s: "fgge11u",
  t: "v444444",
  v: "hhhhaa4",
  w: "hhhllrh",
  x: "hha4ahh",
};

export class Canvas {
  readonly #image;

  constructor(width: number, height: number) {
    this.#image = { width, height, channels: 3, data: new Uint8ClampedArray(3 * width * height) };
  }

  set(x: number, y: number, color: Color): void {
    const { data, width } = this.#image;
    for (let channel = 0; channel < 3; channel++) data[3 * (y * width + x) + channel] = 255 * color[channel] ** 0.45;
  }

  /** Draws `text` with dots two pixels wide. */
  caption(left: number, top: number, text: string, color: Color): void {
    [...text].forEach((letter, i) => {
      for (let y = 0; y < 14; y++) {
        const dots = Number.parseInt(LETTERS[letter]?.[y >> 1] ?? "0", 32);
        for (let x = 0; x < 10; x++) if (dots & (16 >> (x >> 1))) this.set(left + 13 * i + x, top + y, color);
      }
    });
  }

  save(path: string): void {
    writeFileSync(path, encode(this.#image));
  }
}
