import { describe, expect, it } from "vitest";
import { normalize } from "../../examples/tour/model.js";
import { ModelError, parseObj } from "../../examples/tour/obj.js";

const SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

describe("the tour's OBJ reader", () => {
  it.each([
    ["a polygon", `${SQUARE}f 1 2 3 4`],
    ["CRLF line ends", `${SQUARE}f 1 2 3 4\n`.replaceAll("\n", "\r\n")],
    ["a byte order mark", `\uFEFF${SQUARE}f 1 2 3 4`],
    ["texture and normal indices", `${SQUARE}vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4`],
    ["negative indices", `${SQUARE}f -4 -3 -2 -1`],
    ["comments, tabs and other statements", `# f 9\no square\n${SQUARE}usemtl red\n  f\t1 2  3 4 # quad`],
    ["a continued line", `${SQUARE}f 1 2 \\\n3 4`],
  ])("reads %s", (_, text) => {
    expect(parseObj(text)).toEqual({
      positions: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0],
      indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
    });
  });

  it("counts negative indices from the latest vertex, not the file's last", () => {
    expect([...parseObj(`${SQUARE}f -3 -2 -1\n${SQUARE}f -3 -2 -1`).indices]).toEqual([1, 2, 3, 5, 6, 7]);
  });

  it.each([
    [" \r\n", /empty/],
    ["glTF\0\0\0", /not OBJ text/],
    ["solid cube\nfacet normal 0 0 1", /no faces/],
    [SQUARE, /no faces/],
    ["v 0 0", /line 1: a vertex needs/],
    ["v 0 nan 0", /line 1: a vertex needs/],
    [`${SQUARE}f 1 2`, /line 5: a face needs/],
    [`${SQUARE}f 0 1 2`, /line 5: corner "0"/],
    [`${SQUARE}f 1 2 5`, /line 5: corner "5"/],
    [`${SQUARE}f 1 2 -5`, /line 5: corner "-5"/],
    [`${SQUARE}f 1 2 x`, /line 5: corner "x"/],
  ])("explains what is wrong with %j", (text, message) => {
    expect(() => parseObj(text)).toThrow(ModelError);
    expect(() => parseObj(text)).toThrow(message);
  });
});

describe("fitting a model to the tour", () => {
  it("lays the long side along x, 100 long, ignoring unused vertices", () => {
    const { half } = normalize("", parseObj("v 0 0 0\nv 1 0 0\nv 0 2 4\nv 99 99 99\nf 1 2 3"));
    expect(half).toEqual({ x: 50, y: 25, z: 12.5 });
  });

  it("refuses a model that is a single point", () => {
    expect(() => normalize("", parseObj("v 1 1 1\nf 1 1 1"))).toThrow(ModelError);
  });
});
