// What docs/renderers.md says of each renderer's objects. answers.test.ts has those that three.js and Pixi can judge
// for themselves.
import { BoundingBox } from "@babylonjs/core/Culling/boundingBox.js";
import { BoundingSphere } from "@babylonjs/core/Culling/boundingSphere.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Matrix, Vector2, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { build } from "esbuild";
import { BodyGrid, BspTree, frustumFromMatrix } from "partitia";
import * as PIXI from "pixi.js";
import type { Browser } from "playwright-core";
import * as THREE from "three";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { blocksOf } from "../../docs/blocks.js";
import { launchChromium } from "../chromium.js";
import { SOFTWARE_GL } from "../gallery/site.js";

// Pixi looks at the browser as it loads, and Node 20 has no navigator.
vi.hoisted(() => vi.stubGlobal("navigator", { userAgent: "" }));

function stored(dimensions: 2 | 3, shape) {
  const bodies = new BodyGrid({ dimensions });
  bodies.set(0, shape);
  return bodies.get(0);
}
const at = (x: number, y: number, z = 0) => ({ x, y, z });

test("three.js", () => {
  expect(stored(2, new THREE.Box2(new THREE.Vector2(1, 2), new THREE.Vector2(3, 4)))).toEqual({
    min: at(1, 2),
    max: at(3, 4),
  });
  for (const empty of [new THREE.Box3(), new THREE.Sphere()]) expect(() => stored(3, empty)).toThrow(RangeError);
  const line = new THREE.Line3(new THREE.Vector3(1, 2, 3), new THREE.Vector3(4, 5, 6));
  for (const other of [line, new THREE.Triangle(), new THREE.Plane()]) {
    expect(() => stored(3, other)).toThrow(/fits no shape/);
  }
  expect(stored(3, { ...line, radius: 0 })).toEqual({ start: at(1, 2, 3), end: at(4, 5, 6), radius: 0 });

  const buffer = new THREE.InterleavedBuffer(new Float32Array([9, 0, 0, 1, 9, 2, 0, 1, 9, 0, 3, 1]), 4);
  const attribute = new THREE.InterleavedBufferAttribute(buffer, 3, 1);
  const tree = new BspTree({ positions: attribute.array, stride: attribute.data.stride, offset: attribute.offset });
  expect(tree.bounds()).toEqual({ min: at(0, 0, 1), max: at(2, 3, 1) });
  expect(new BspTree({ positions: attribute }).bounds()).toEqual(tree.bounds());
});

test("Pixi", () => {
  const sprite = new PIXI.Sprite({ x: 100, y: 100, width: 10, height: 20, anchor: 0.5 });
  expect(stored(2, sprite.getBounds())).toEqual({ min: at(95, 90), max: at(105, 110) });
  expect(() => stored(2, sprite)).toThrow(/getBounds/);
  expect(stored(2, { center: sprite.position, radius: 1 })).toEqual({ center: at(100, 100), radius: 1 });
  for (const other of [new PIXI.Polygon(0, 0, 4, 0, 0, 4), new PIXI.Triangle(0, 0, 4, 0, 0, 4)]) {
    expect(() => stored(2, other)).toThrow(TypeError);
  }
  for (const round of [new PIXI.Ellipse(2, 3, 2, 3), new PIXI.RoundedRectangle(0, 0, 4, 6, 1)]) {
    expect(() => stored(2, round)).toThrow(TypeError);
    expect(stored(2, round.getBounds())).toEqual({ min: at(0, 0), max: at(4, 6) });
  }
});

test("Babylon.js", () => {
  const extent = [new Vector3(-1, -2, -2), new Vector3(1, 2, 2), Matrix.Translation(0, 0, 10)] as const;
  const [box, sphere] = [new BoundingBox(...extent), new BoundingSphere(...extent)];
  expect(() => stored(3, box)).toThrow(/minimumWorld/);
  expect(stored(3, { min: box.minimumWorld, max: box.maximumWorld })).toEqual({
    min: at(-1, -2, 8),
    max: at(1, 2, 12),
  });
  expect(() => stored(3, sphere)).toThrow(/centerWorld/);
  expect(stored(2, { center: new Vector2(1, 2), radius: 1 }).center).toEqual(at(1, 2));

  const bodies = new BodyGrid({ dimensions: 3 });
  bodies.set(0, { center: sphere.centerWorld, radius: sphere.radiusWorld });
  const cast = (length?: number) => bodies.raycast(new Ray(Vector3.Zero(), Vector3.Forward(), length));
  expect([cast()?.distance, cast(6)]).toEqual([7, null]);
  expect(new Vector3().copyFrom(cast().point).x).toBeUndefined();
  expect(() => bodies.overlapPoint({ ...Vector3.Zero() })).toThrow(/point\.x/);
  expect(() => bodies.overlap({ planes: Frustum.GetPlanes(Matrix.Identity()) })).toThrow(/constant/);
});

test.each([
  ["PerspectiveFovLH", 1, "-1..1"],
  ["PerspectiveFovLH", 1, "0..1"],
  ["PerspectiveFovRH", -1, "-1..1"],
  ["PerspectiveFovRH", -1, "0..1"],
] as const)("Babylon's %s, which looks along %d, culls at its near and far planes with depth %s", (name, z, depth) => {
  const bodies = new BodyGrid({ dimensions: 3 });
  for (const distance of [-20, 9, 11, 99, 101])
    bodies.set(distance + 20, { center: at(0, 0, z * distance), radius: 0.5 });
  const frustum = frustumFromMatrix(Matrix[name](1, 1, 10, 100, depth === "0..1").m, { depth });
  expect([...bodies.overlap(frustum).sort()].map(({ id }) => id - 20)).toEqual([11, 99]);
});

describe("in a browser", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium(SOFTWARE_GL);
  });
  afterAll(() => browser?.close());

  /** Runs the page's block that holds `text`, and then `ending`, which leaves an object in `window.block`. */
  async function runBlock(text: string, ending: string) {
    const { code } = blocksOf("docs/renderers.md").find(({ code }) => code.includes(text));
    const { outputFiles } = await build({
      stdin: { contents: `${code}\n${ending}`, loader: "ts", resolveDir: "." },
      alias: { partitia: `${process.env.PARTITIA_TEST_BUILD}/index.js` },
      bundle: true,
      format: "esm",
      write: false,
      logLevel: "error",
    });
    const page = await browser.newPage();
    const failed = new Promise((_, reject) => page.on("pageerror", reject));
    await page.addScriptTag({ type: "module", content: outputFiles[0].text });
    await Promise.race([failed, page.waitForFunction("window.block", null, { timeout: 0 })]);
    return page;
  }

  test("the Pixi block drops its hero to the ground", async () => {
    const page = await runBlock("pixi.js", "window.block = { mover, hero, ground };");
    await page.waitForFunction("block.mover.ground", null, { timeout: 0 });
    expect(await page.evaluate("block.hero.y")).toBeCloseTo(64, 1);
    expect(await page.evaluate("block.ground.width")).toBe(320);
    await page.close();
  });

  test("the canvas block removes the crate that is clicked, and the DOM's geometry passes", async () => {
    const page = await runBlock("DOMRect", "window.block = { bodies, canvas };");
    await page.locator("canvas").click({ position: { x: 125, y: 55 } });
    expect(await page.evaluate("[block.bodies.has(0), block.bodies.has(1)]")).toEqual([true, false]);
    const counts = await page.evaluate(() => {
      const { bodies, canvas } = window.block;
      const quad = DOMQuad.fromRect({ x: 7, y: 5, width: 3, height: 3 });
      canvas.style = "position: fixed; left: 3px; top: 3px";
      return [
        bodies.overlap(canvas.getBoundingClientRect()).length,
        bodies.overlap({ points: [quad.p1, quad.p2, quad.p3, quad.p4] }).length,
      ];
    });
    expect(counts).toEqual([1, 1]);
    await expect(page.evaluate('block.bodies.overlapPoint(new MouseEvent("click"))')).rejects.toThrow(/is a pointer/);
  });
});
