import { deflateSync, gzipSync } from "node:zlib";

export const [H, V, D, R] = [0x8000_0000, 0x4000_0000, 0x2000_0000, 0x1000_0000];

export const bytesOfGids = (gids) => Buffer.from(Uint32Array.from(gids).buffer);

/** 40 × 36 cells with gaps and flips. */
export const PATTERN = Array.from({ length: 40 * 36 }, (_, i) =>
  (i * i + (i >> 5)) % 7 === 0 ? 0 : 1 + ((i * 7 + (i >> 4)) % 23) + (i % 50 === 3 ? H : 0),
);

/** Node 20 cannot write zstd, so this is PATTERN as `zstd -19` packs it from a pipe. */
const PATTERN_ZSTD = `
KLUv/QRovQwAllEWEqBtDv/////DZrfwW6uF324tBRMAEgAOAIenzvyrO0ceHPr6S19ebOrNjw////03fxz4c8mFR8xSTnz6Gw9/
1/u9//8H/e9+4b36B/ft7f5+//cX+tvf/w+A/Kjh5UqSQmnZNxAzSpJ0EqAQMHAEDZogYQsIUYJQSJSgCMSK6MIkxQZdWnIAiT0U
jZgULFVdrnX+VvEqsZzDv/gYnB+r57poueCchmcoNpbFUfG+WjDbqULRRBVl2TGlVQKHHRxmpZ/6Uj4+rvwRlYDALaCWa+3zivuo
pXiEL/5mTGsLOrx27DU4G+bh71Pv7mWxrTB5uMvY998rOPO/RRq62dUpBo3FpG5F4ok00EBFLKfmRP0+FzAMkmwBlECHtpgnDTdh
8YsBtF7obMsx/xEcZgVUnIwI2YIcQTxwuPieFDRtXpYxXmjbZa1tioUThTd46rgmLUa49QEd0HILl6Gr/L+gcJ2CrsEHqz1ZJpJj
fHl52Gt0ZQu+bNIHdbHcnsL6L6AE+bw0V+yZB7QdFJXzPF+99InbQFUQ8yaf`;

export const PACKED_PATTERN = {
  "": bytesOfGids(PATTERN),
  zlib: deflateSync(bytesOfGids(PATTERN)),
  gzip: gzipSync(bytesOfGids(PATTERN)),
  zstd: Buffer.from(PATTERN_ZSTD, "base64"),
};

/** A zstd frame that declares no size, of blocks that each repeat the byte 1. */
export function zstdRuns(count, length, windowBits = 27) {
  const header = (last) => [((length << 3) & 255) | 2 | last, (length >> 5) & 255, length >> 13];
  const blocks = Array.from({ length: count }, (_, i) => [...header(Number(i === count - 1)), 1]);
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowBits - 10) << 3, ...blocks.flat()]);
}

/** A zstd frame of blocks that are each a type, then their bytes. */
export function zstdFrame(blocks) {
  const headed = blocks.map(([type, ...bytes], i) => {
    const header = (bytes.length << 3) | (type << 1) | Number(i === blocks.length - 1);
    return [header & 255, header >> 8, 0, ...bytes];
  });
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, ...headed.flat()]);
}

const spell = (attributes) =>
  Object.entries(attributes)
    .map(([key, value]) => `${key}="${value}"`)
    .join(" ");

const MAP = { orientation: "orthogonal", width: 4, height: 2, tilewidth: 16, tileheight: 16 };

export const tmx = (body, attributes = {}) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<map ${spell({ ...MAP, ...attributes })}>\n${body}\n</map>\n`;
export const tmj = (fields) => ({ type: "map", ...MAP, layers: [], ...fields });

export const csvLayer = (rows) =>
  `<layer name="Ground" width="${rows[0].length}" height="${rows.length}"><data encoding="csv">${rows.join(",\n")}</data></layer>`;

export const packedMap = (compression, bytes, width = 40, height = 36) =>
  tmx(
    `<layer name="Ground" width="${width}" height="${height}">
      <data encoding="base64" compression="${compression}">\n  ${Buffer.from(bytes).toString("base64")}\n</data></layer>`,
  );

/** A sheet of eight tiles. `shapes` gives the collision objects of the first few. */
export const sheet = (shapes = [], { extra = "", ...attributes } = {}) =>
  `<tileset ${spell({ firstgid: 1, name: "sheet", tilewidth: 16, tileheight: 16, tilecount: 8, columns: 4, ...attributes })}>
    <image source="sheet.png"/>${extra}
    ${shapes.map((objects, id) => `<tile id="${id}"><objectgroup>${objects}</objectgroup></tile>`).join("")}
  </tileset>`;

/** One map with its companions, in XML. */
export const CASTLE_TMX = {
  "castle.tmx": tmx(` <properties>
  <property name="título" value="Château 城"/>
  <property name="story">first line
second line</property>
  <property name="lives" type="int" value="3"/>
  <property name="gravity" type="float" value="9.5"/>
  <property name="dark" type="bool" value="false"/>
  <property name="sky" type="color" value="#ff102030"/>
  <property name="boss" type="object" value="2"/>
  <property name="music" type="file" value="sound/theme.ogg"/>
  <property name="wind" type="class" propertytype="Wind">
   <properties>
    <property name="speed" type="int" value="4"/>
    <property name="gusts" type="list"><item type="float" value="0.5"/></property>
   </properties>
  </property>
  <property name="keys" type="list"><item value="red"/><item type="int" value="7"/></property>
 </properties>
 <tileset firstgid="1" source="sets/stone.tsx"/>
 <group name="Höhle" offsetx="8" offsety="-4" opacity="0.5" visible="0">
  <properties><property name="damp" type="bool" value="true"/></properties>
  <layer name="Floor" width="4" height="2" offsetx="0.5" opacity="0.5">
   <data encoding="csv">
0,0,${H + 2},0,
1,1,1,3
</data>
  </layer>
  <objectgroup name="Things">
   <object id="1" template="kinds/chest.tx" x="16" y="32">
    <properties><property name="gold" type="int" value="50"/></properties>
   </object>
   <object id="2" name="Pit" class="hazard" x="4" y="4" rotation="30">
    <polygon points="0,0 8,0 8,8 4,2 0,8"/>
   </object>
  </objectgroup>
 </group>
 <imagelayer name="Sky"><image source="sky.png"/></imagelayer>`),
  "sets/stone.tsx": `<?xml version="1.0" encoding="UTF-8"?>
<tileset name="stone" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="2">
 <image source="../art/stone.png" width="36" height="36"/>
 <tile id="1" type="slope">
  <properties><property name="step" type="file" value="step.ogg"/></properties>
  <objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup>
 </tile>
</tileset>`,
  "kinds/chest.tx": `<template>
 <tileset firstgid="5" source="../sets/stone.tsx"/>
 <object name="Chest" type="loot" gid="8" width="16" height="16">
  <properties><property name="gold" type="int" value="5"/><property name="locked" type="bool" value="true"/></properties>
 </object>
</template>`,
};

const property = (name, type, value) => ({ name, type, value });
const corners = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

/** The same map in JSON. */
export const CASTLE_TMJ = {
  "castle.tmj": tmj({
    properties: [
      property("título", "string", "Château 城"),
      property("story", "string", "first line\nsecond line"),
      property("lives", "int", 3),
      property("gravity", "float", 9.5),
      property("dark", "bool", false),
      property("sky", "color", "#ff102030"),
      property("boss", "object", 2),
      property("music", "file", "sound/theme.ogg"),
      property("wind", "class", { speed: 4, gusts: [{ type: "float", value: 0.5 }] }),
      property("keys", "list", [
        { type: "string", value: "red" },
        { type: "int", value: 7 },
      ]),
    ],
    tilesets: [{ firstgid: 1, source: "sets/stone.tsj" }],
    layers: [
      {
        type: "group",
        name: "Höhle",
        offsetx: 8,
        offsety: -4,
        opacity: 0.5,
        visible: false,
        properties: [property("damp", "bool", true)],
        layers: [
          {
            type: "tilelayer",
            name: "Floor",
            width: 4,
            height: 2,
            offsetx: 0.5,
            opacity: 0.5,
            data: [0, 0, H + 2, 0, 1, 1, 1, 3],
          },
          {
            type: "objectgroup",
            name: "Things",
            objects: [
              { id: 1, template: "kinds/chest.tj", x: 16, y: 32, properties: [property("gold", "int", 50)] },
              {
                id: 2,
                name: "Pit",
                type: "hazard",
                x: 4,
                y: 4,
                rotation: 30,
                polygon: corners([0, 0], [8, 0], [8, 8], [4, 2], [0, 8]),
              },
            ],
          },
        ],
      },
      { type: "imagelayer", name: "Sky", image: "sky.png" },
    ],
  }),
  "sets/stone.tsj": {
    type: "tileset",
    tilewidth: 16,
    tileheight: 16,
    margin: 1,
    spacing: 2,
    imagewidth: 36,
    imageheight: 36,
    image: "../art/stone.png",
    tiles: [
      {
        id: 1,
        class: "slope",
        properties: [property("step", "file", "step.ogg")],
        objectgroup: { objects: [{ x: 0, y: 16, polygon: corners([0, 0], [16, -16], [16, 0]) }] },
      },
    ],
  },
  "kinds/chest.tj": {
    type: "template",
    tileset: { firstgid: 1, source: "../sets/stone.tsj" },
    object: {
      name: "Chest",
      type: "loot",
      gid: 4,
      width: 16,
      height: 16,
      properties: [property("gold", "int", 5), property("locked", "bool", true)],
    },
  },
};
