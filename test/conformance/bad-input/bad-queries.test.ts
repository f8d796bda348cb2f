import { describe, test } from "vitest";
import { ask, createOut, METHODS } from "../queries.js";
import { remember } from "../same.js";
import { SUBJECTS } from "../subjects/index.js";
import { createWorld, explained } from "../worlds.js";
import { badShapes, badVectors, expectRefusal, filledWith } from "./bad-inputs.js";

/** Each bad query, with the `naming` that its error message must match. */
function badQueries(dimensions) {
  const [zero, one] = [filledWith(dimensions, 0), filledWith(dimensions, 1)];
  const ray = { origin: zero, direction: one, length: 1 };
  const box = { min: zero, max: one };
  const good = {
    overlapPoint: [one],
    overlap: [box],
    raycast: [ray],
    raycastAll: [ray],
    sweep: [box, one],
    nearest: [one],
  };
  const rays = ["raycast", "raycastAll"];
  const vectors = badVectors(dimensions);

  const spoil = (methods, naming, values, toInputs) =>
    methods.flatMap((method) => values.map((bad) => ({ method, inputs: toInputs(bad), naming })));
  const option = (methods, name, values) =>
    methods.flatMap((method) =>
      values.map((value) => ({ method, inputs: good[method], options: { [name]: value }, naming: name })),
    );
  const frustum = (normal, constant) => ({ planes: [{ normal, constant }] });

  return [
    ...spoil(["overlapPoint", "nearest"], /point/, vectors, (point) => [point]),
    ...spoil(["overlap"], /shape/, badShapes(dimensions), (shape) => [shape]),
    ...spoil(["overlap"], /plane/, vectors, (normal) => [frustum(normal, 0)]),
    ...spoil(["overlap"], /plane/, [Number.NaN, undefined], (constant) => [frustum(one, constant)]),
    ...spoil(["sweep"], /shape/, [...badShapes(dimensions), frustum(one, 0)], (shape) => [shape, one]),
    ...spoil(["sweep"], /delta/, vectors, (delta) => [box, delta]),
    ...spoil(rays, /ray/, [undefined, null], (missing) => [missing]),
    ...spoil(rays, /origin/, vectors, (origin) => [{ ...ray, origin }]),
    ...spoil(rays, /direction/, [...vectors, zero], (direction) => [{ ...ray, direction }]),
    ...spoil(rays, /length/, [-1, Number.NaN], (length) => [{ ...ray, length }]),
    ...option([...rays, "nearest"], "maxDistance", [-1, Number.NaN, "1"]),
    ...option(["nearest"], "count", [-1, 1.5, Number.NaN, "1"]),
    ...option(METHODS, "mask", [1.5, Number.NaN, 2 ** 32, "1"]),
    ...option(METHODS, "filter", [1, "all"]),
    ...option(METHODS, "unloaded", ["air", true]),
    ...METHODS.map((method) => ({ method, inputs: good[method], out: [], naming: /out/ })),
  ];
}

describe.each(SUBJECTS)("$name", (subject) => {
  test("a bad query throws a clear error and changes nothing", () => {
    const world = createWorld(subject, 0);
    const unchanged = remember(world);
    for (const query of badQueries(subject.dimensions)) {
      const out = query.out ?? createOut(query.method);
      explained(world, query, () => expectRefusal(() => ask(world.index, query, out), query.naming));
    }
    unchanged();
    // A query that threw must not leave the structure locked.
    world.edit();
  });
});
