import { readLdtk, readTiled } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { CAVE, field, level, project } from "./ldtk-files.js";
import { mapFiles, readFiles, snapshot, textOf } from "./levels.js";
import { CASTLE_TMJ, CASTLE_TMX, tmj, tmx } from "./tiled-files.js";

const BOM = "\uFEFF";
const isXml = (text) => text.startsWith("<");

const SPELLINGS = {
  "a byte-order mark": (text) => BOM + text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  tabs: (text) => text.replace(/^ +/gm, (spaces) => "\t".repeat(spaces.length)),
  "blank lines around it": (text) => `\n\n${text}\n\n`,
  backslashes: (text) => text.replace(/(?<=sets|kinds|sound|art|cave|\.\.)\//g, isXml(text) ? "\\" : "\\\\"),
};

const FORMS = {
  text: (text) => text,
  bytes: (text) => Buffer.from(`junk${text}`).subarray(4),
  "an ArrayBuffer": (text) => new TextEncoder().encode(text).buffer,
  "parsed JSON": (text) => (isXml(text.trim()) ? text : JSON.parse(text.trim())),
};

describe.each([
  ["TMX", CASTLE_TMX],
  ["Tiled JSON", CASTLE_TMJ],
  ["LDtk", CAVE],
])("%s with names outside ASCII", (_, files) => {
  test.each(Object.entries(SPELLINGS))("reads the same with %s, in every form", async (_, respell) => {
    const clean = snapshot(await readFiles(files));
    const texts = mapFiles(files, (file) => respell(textOf(file)));
    expect(texts).not.toEqual(mapFiles(files, textOf));
    for (const [form, convert] of Object.entries(FORMS)) {
      expect(snapshot(await readFiles(mapFiles(texts, convert))), form).toEqual(clean);
    }
  });
});

test.each(["latin1", "utf16le"])("bytes in %s are refused, not misread", async (encoding) => {
  const text = tmx('<properties><property name="café" value="à"/></properties>');
  await expect(readTiled(Buffer.from(text, encoding))).rejects.toThrow("not UTF-8 text");
});

test("a companion is found however its accents are composed", async () => {
  const decomposed = JSON.parse(textOf(CAVE).normalize("NFD"));
  for (const [from, to] of [
    [CAVE, decomposed],
    [decomposed, CAVE],
  ]) {
    expect(await readFiles({ ...to, "cave.ldtk": from["cave.ldtk"] })).toHaveLength(1);
  }
});

test("parsed JSON is neither changed nor kept", async () => {
  const files = structuredClone(CAVE);
  const [{ objects }] = await readFiles(files);
  objects[0].properties.patrol[0].cx = 99;
  expect(files).toEqual(CAVE);
});

test("a property named __proto__ stays plain data", async () => {
  const value = JSON.parse('{ "__proto__": { "admin": true } }');
  const asClass = (name, inner) => `<properties><property name="${name}" type="class">${inner}</property></properties>`;
  const admin = '<properties><property name="admin" type="bool" value="true"/></properties>';
  const levels = [
    await readTiled(tmx(asClass("__proto__", asClass("__proto__", admin)))),
    await readTiled(tmj({ properties: [{ name: "__proto__", type: "class", value }] })),
    (
      await readTiled(
        tmx(`<objectgroup><object>${asClass("__proto__", asClass("__proto__", admin))}</object></objectgroup>`),
      )
    ).objects[0],
    ...(await readLdtk(
      project({ levels: [level("A", [], { fieldInstances: [field("__proto__", "Point", value)] })] }),
    )),
  ];
  for (const { properties } of levels) {
    expect(JSON.stringify(properties)).toBe('{"__proto__":{"__proto__":{"admin":true}}}');
    expect(Object.getPrototypeOf(properties)).toBe(Object.prototype);
  }
  expect({}.admin).toBeUndefined();
});
