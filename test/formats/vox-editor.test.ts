import { readFileSync } from "node:fs";
import { FormatError } from "partitia";
import { readVox } from "partitia/formats";
import { describe, expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { voxelsOf } from "./levels.js";
import { BAR, chunk, dictionary, model, shape, transform, vox, words } from "./vox-files.js";

const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const material = (id, settings) => chunk("MATL", words(id), dictionary(settings));
const dot = (value) => model([1, 1, 1], [[0, 0, 0, value]]);
const valuesOf = ({ voxels }) => voxelsOf(voxels).map((voxel) => voxel[3]);
const colorsOf = ({ voxels, palette }) =>
  voxelsOf(voxels).map(([x, y, z, value]) => [x, y, z, ...palette.subarray(4 * value, 4 * value + 4)].join());

describe("the palette's order", () => {
  const colors = chunk("RGBA", Buffer.from(Array.from({ length: 1024 }, (_, i) => (i >> 2) + 1)));
  // A cycle of three, which differs from its inverse.
  const order = [2, 3, 1, ...Array.from({ length: 252 }, (_, i) => i + 4), 0];

  test.each([
    ["bytes", Buffer.from(order)],
    ["the specification's integers", words(...order)],
  ])("renumbers voxels, colours and materials alike, from %s", (_, map) => {
    const read = readVox(vox([BAR, colors, chunk("IMAP", map), material(1, { _type: "_emit" })]));
    expect(valuesOf(read)).toEqual([3, 1, 2]);
    expect([1, 2, 3, 4].map((value) => read.palette[4 * value])).toEqual([2, 3, 1, 4]);
    expect(read.materials.findIndex(({ type }) => type === "emit")).toBe(3);
  });

  test.each([
    ["air among the colours", [0, ...order.slice(1, -1), 2]],
    ["repeats", Array(256).fill(3)],
  ])("loses no voxel or colour to %s", (_, map) => {
    expect(colorsOf(readVox(vox([BAR, colors, chunk("IMAP", Buffer.from(map))])))).toEqual(
      colorsOf(readVox(vox([BAR, colors]))),
    );
  });
});

describe("materials", () => {
  const PLAIN = { type: "diffuse", roughness: 0.1, metalness: 0, transparency: 0, emission: 0, ior: 1.3 };

  test.each([
    [{}, {}],
    [
      { _type: "_metal", _metal: "0.7", _rough: "0.4" },
      { type: "metal", metalness: 0.7, roughness: 0.4 },
    ],
    [
      { _type: "_glass", _trans: "0.6", _ri: "1.52" },
      { type: "glass", transparency: 0.6, ior: 1.52 },
    ],
    [
      { _type: "_glass", _weight: "0.2", _ior: "0.5" },
      { type: "glass", transparency: 0.2, ior: 1.5 },
    ],
    [
      { _type: "_blend", _metal: "0.3", _alpha: "0.9" },
      { type: "blend", metalness: 0.3, transparency: 0.9 },
    ],
    [
      { _type: "_emit", _emit: "0.8", _metal: "1", _trans: "1" },
      { type: "emit", emission: 0.8 },
    ],
    [{ _type: "_diffuse", _weight: "1", _emit: "1", _rough: "-nan(ind)" }, {}],
  ])("%j counts only the settings of its type", (settings, expected) => {
    const { materials } = readVox(vox([BAR, material(2, settings)]));
    expect(materials[2]).toMatchObject({ ...PLAIN, ...expected });
    expect([materials.length, materials[1]]).toEqual([256, { ...PLAIN, properties: {} }]);
  });

  test("the old chunk reads as the new one", () => {
    const old = chunk("MATT", words(3, 3), floats(0.6), words(0b1010_0010), floats(0.3, 2));
    const { materials } = readVox(vox([BAR, old]));
    expect(materials[3].properties).toEqual({ type: "emit", weight: 0.6, rough: 0.3, flux: 2 });
    const settings = { _type: "_emit", _weight: "0.6", _rough: "0.3", _flux: "2" };
    expect(materials).toEqual(readVox(vox([BAR, material(3, settings)])).materials);
  });
});

describe("frames", () => {
  const moving = (frames, attributes = {}) => vox([dot(1), transform(0, 1, { frames, attributes }), shape(1, 0)]);
  const xAt = (file, frames) => frames.map((frame) => voxelsOf(readVox(file, { frame }).voxels)[0][0]);
  const THERE_AND_BACK = [
    { _f: "6", _t: "-5 0 0" },
    { _f: "2", _t: "5 0 0" },
    { _f: "7", _t: "20 0 0" },
  ];

  test("an object moves evenly between keyframes in any order, and stays at the ends", () => {
    const file = moving(THERE_AND_BACK);
    expect(xAt(file, [0, 2, 3, 4, 5, 6, 7, 99])).toEqual([5, 5, 2, 0, -2, -5, 20, 20]);
    expect(readVox(file).frameCount).toBe(8);
  });

  test("one that loops repeats the frames from its first keyframe to its last", () => {
    expect(xAt(moving(THERE_AND_BACK, { _loop: "1" }), [0, 1, 2, 7, 8, 9, 602])).toEqual([-5, 20, 5, 20, 5, 2, 5]);
  });

  test("a turn and a model change at their keyframes", () => {
    const models = [words(2), words(0), dictionary({ _f: "0" }), words(1), dictionary({ _f: "5" })];
    const frames = [{}, { _f: "3", _r: "20" }];
    const file = vox([BAR, dot(9), transform(0, 1, { frames }), chunk("nSHP", words(1), dictionary(), ...models)]);
    const sorted = (frame) => voxelsOf(readVox(file, { frame }).voxels).sort((a, b) => a[0] - b[0]);
    expect(
      [2, 3, 4, 5].map((frame) =>
        sorted(frame)
          .map((voxel) => voxel[3])
          .join(""),
      ),
    ).toEqual(["123", "321", "321", "9"]);
    expect(readVox(file).frameCount).toBe(6);
  });

  test("the models of a file without a scene are a loop", () => {
    const file = vox([chunk("PACK", words(3)), dot(4), dot(5), dot(6)]);
    expect([0, 1, 2, 3].flatMap((frame) => valuesOf(readVox(file, { frame })))).toEqual([4, 5, 6, 4]);
    expect([readVox(file).frameCount, readVox(vox([BAR])).frameCount]).toEqual([3, 1]);
  });

  test.each([-1, 0.5, Number.NaN])("frame %d is the caller's mistake", (frame) => {
    expect(() => readVox(vox([BAR]), { frame })).toThrow(/^options.frame must be an integer/);
  });
});

test.each([
  [transform(0, 1, { frames: [{}, { _f: "soon" }] }), /"nTRN" at byte \d+: a keyframe's number .* is "soon"/],
  [chunk("nSHP", words(0), dictionary(), words(2e9)), /"nSHP" at byte \d+: the data is cut short/],
  [chunk("MATL", words(1, 2e9)), /"MATL" at byte \d+: the data is cut short/],
  [chunk("MATT", words(1, 9)), /"MATT" at byte \d+: material type 9 is unknown/],
])("bad chunk %# is named", (bad, message) => {
  expect(() => readVox(vox([BAR, bad]))).toThrow(FormatError);
  expect(() => readVox(vox([BAR, bad]))).toThrow(message);
});

describe.skipIf(!hasData)("files that MagicaVoxel saved", () => {
  const open = (name) => readFileSync(dataPath(`vox/${name}.vox`));

  test("a reordered palette changes values and no colour", () => {
    const bytes = open("test_multiple_model_scene");
    const ordered = readVox(bytes);
    bytes.write("XXXX", bytes.indexOf("IMAP"));
    const stored = readVox(bytes);
    expect(colorsOf(ordered).join()).toBe(colorsOf(stored).join());
    // The chunk begins with 79.
    expect(ordered.palette.subarray(4, 8)).toEqual(stored.palette.subarray(4 * 79, 4 * 80));
    expect(valuesOf(ordered).join()).not.toBe(valuesOf(stored).join());
  });

  test("materials belong to the colours that the scene is painted with", () => {
    const read = readVox(open("test"));
    const special = read.materials.flatMap(({ type }, value) => (type === "diffuse" ? [] : [value]));
    expect(special.map((value) => read.materials[value].type)).toEqual(["glass", "glass", "emit", "media"]);
    const painted = new Set(valuesOf(read));
    expect(special.filter((value) => painted.has(value))).toEqual([181, 238]);
    expect(readVox(open("deer")).materials[255].properties).toEqual({
      type: "diffuse",
      weight: 1,
      rough: 0.1,
      spec: 0.5,
      ior: 0.3,
    });
  });

  test("an animation passes through its keyframes, and loops", () => {
    const bytes = open("animation.0.99.7.1");
    const leftAt = (frame) => voxelsOf(readVox(bytes, { frame }).voxels).reduce((left, [x]) => Math.min(left, x), 1e9);
    const start = leftAt(0) - 14;
    expect([9, 16, 30, 31].map((frame) => leftAt(frame) - start)).toEqual([-29, -63, -131, 14]);
    expect(readVox(bytes).frameCount).toBe(31);
  });
});
