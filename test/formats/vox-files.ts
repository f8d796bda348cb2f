export const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
const text = (value) => Buffer.concat([words(Buffer.byteLength(value)), Buffer.from(value)]);
export const dictionary = (entries = {}) =>
  Buffer.concat([words(Object.keys(entries).length), ...Object.entries(entries).flat().map(text)]);

export function chunk(id, ...content) {
  const bytes = Buffer.concat(content);
  return Buffer.concat([Buffer.from(id), words(bytes.length, 0), bytes]);
}

export function vox(chunks, version = 150) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from("VOX "), words(version), Buffer.from("MAIN"), words(0, children.length), children]);
}

/** Each voxel is [x, y, z, colour]. */
export const model = (size, voxels, count = voxels.length) =>
  Buffer.concat([chunk("SIZE", words(...size)), chunk("XYZI", words(count), Buffer.from(voxels.flat()))]);

export const transform = (id, child, { frames = [{}], layer = -1, attributes = {} } = {}) =>
  chunk("nTRN", words(id), dictionary(attributes), words(child, -1, layer, frames.length), ...frames.map(dictionary));
export const group = (id, children) => chunk("nGRP", words(id), dictionary(), words(children.length, ...children));
export const shape = (id, ...models) =>
  chunk(
    "nSHP",
    words(id),
    dictionary(),
    words(models.length),
    ...models.flatMap((index) => [words(index), dictionary()]),
  );

/** Three along x, about the pivot (1, 0, 0). */
export const BAR = model(
  [3, 1, 1],
  [
    [0, 0, 0, 1],
    [1, 0, 0, 2],
    [2, 0, 0, 3],
  ],
);

/** The bar as it is, turned inside a moved group, mirrored, and twice hidden. */
export const SCENE = vox(
  [
    BAR,
    model([1, 1, 1], [[0, 0, 0, 9]]),
    transform(0, 1, { attributes: { _name: "Szene ✓" } }),
    group(1, [2, 3, 6, 7, 8]),
    transform(2, 9, { frames: [{ _t: "0 0 5" }, { _t: "50 50 50", _f: "10" }], layer: 0 }),
    // A quarter turn about z: x becomes y.
    transform(3, 4, { frames: [{ _t: "10 0 0", _r: "17" }] }),
    group(4, [5]),
    transform(5, 9, { frames: [{ _t: "4 0 0" }] }),
    transform(6, 9, { frames: [{ _t: "0 0 -5", _r: "20" }] }),
    transform(7, 9, { frames: [{ _t: "0 0 20" }], attributes: { _hidden: "1" } }),
    transform(8, 9, { frames: [{ _t: "0 0 30" }], layer: 1 }),
    shape(9, 0, 1),
    chunk("LAYR", words(0), dictionary({ _hidden: "0" }), words(-1)),
    chunk("LAYR", words(1), dictionary({ _hidden: "1" }), words(-1)),
    chunk("NOTE", text("skipped")),
  ],
  200,
);
