import { readVox } from "partitia/formats";
import { expect, test } from "vitest";
import { voxelsOf } from "./levels.js";
import { BAR, chunk, model, SCENE, vox } from "./vox-files.js";

const spelled = (file) => voxelsOf(readVox(file).voxels).map(String).sort();
const colorOf = (palette, value) => Buffer.from(palette.subarray(4 * value, 4 * value + 4)).toString("hex");

test("without a scene, the first model is turned y up and not mirrored", () => {
  const axes = model(
    [4, 4, 4],
    [
      [3, 0, 0, 1],
      [0, 3, 0, 2],
      [0, 0, 3, 3],
    ],
  );
  expect(spelled(vox([axes, BAR]))).toEqual(["0,0,-4,2", "0,3,-1,3", "3,0,-1,1"]);
});

test("a scene places its visible instances at their first keyframes", () => {
  const plain = ["-1,5,-1,1", "0,5,-1,2", "1,5,-1,3"];
  const turned = ["9,0,-4,1", "9,0,-5,2", "9,0,-6,3"];
  const mirrored = ["0,-5,-1,1", "-1,-5,-1,2", "-2,-5,-1,3"];
  expect(spelled(SCENE)).toEqual([...plain, ...turned, ...mirrored].sort());
});

test("bytes may be an ArrayBuffer, or lie anywhere in one", () => {
  expect(spelled(new Uint8Array(SCENE).buffer)).toEqual(spelled(SCENE));
  expect(spelled(Uint8Array.of(7, ...SCENE).subarray(1))).toEqual(spelled(SCENE));
});

test("the default palette is a colour cube and four ramps", () => {
  const { palette } = readVox(vox([BAR]));
  expect([0, 1, 2, 7, 37, 215, 216, 226, 236, 246, 255].map((value) => colorOf(palette, value)).join(" ")).toBe(
    "00000000 ffffffff ffffccff ffccffff ccffffff 000033ff ee0000ff 00ee00ff 0000eeff eeeeeeff 111111ff",
  );
});

test("a file's own colours begin at value 1", () => {
  const colors = Buffer.from(Array.from({ length: 1024 }, (_, i) => i >> 2));
  const { palette } = readVox(vox([BAR, chunk("RGBA", colors)]));
  expect([palette.length, ...[0, 2, 255].map((value) => colorOf(palette, value))]).toEqual([
    1024,
    "00000000",
    "01010101",
    "fefefefe",
  ]);
});
