import type { Fields } from "../files/fields.js";

const COLOR = /^#?([0-9a-f]{2})??([0-9a-f]{6})$/i;

/** Tiled writes the alpha first, and CSS last. Undefined if there is no colour. */
export function readColor(owner: Fields, key: string): string | undefined {
  const text = owner.text(key, "").trim();
  if (text === "") return undefined;
  const [, alpha = "ff", rgb] = COLOR.exec(text.toLowerCase().replace(/^#?(.)(.)(.)$/, "$1$1$2$2$3$3")) ?? [];
  if (rgb === undefined) throw owner.wrong(key, "a colour, #RRGGBB or #AARRGGBB");
  return `#${rgb}${alpha === "ff" ? "" : alpha}`;
}

/** The tint that two from `readColor` make together. */
export function multiplyColors(a: string | undefined, b: string | undefined): string | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  const channel = (color: string, at: number): number => Number.parseInt(color.slice(at, at + 2) || "ff", 16);
  const channels = (a.length + b.length > 14 ? [1, 3, 5, 7] : [1, 3, 5]).map((at) =>
    Math.round((channel(a, at) * channel(b, at)) / 255),
  );
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
