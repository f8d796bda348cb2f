/** A GLB file of one mesh, whose corners are `positions`. `extra` adds to its JSON or replaces parts of it. */
export function glb(positions: number[], extra: object = {}) {
  const bin = Buffer.from(Float32Array.from(positions).buffer);
  const ends = (pick) => [0, 1, 2].map((axis) => pick(...positions.filter((_, i) => i % 3 === axis)));
  const [count, min, max] = [positions.length / 3, ends(Math.min), ends(Math.max)];
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{}],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count, min, max }],
    bufferViews: [{ buffer: 0, byteLength: bin.length }],
    buffers: [{ byteLength: bin.length }],
    ...extra,
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = Buffer.concat([
    words(json.length),
    Buffer.from("JSON"),
    json,
    words(bin.length),
    Buffer.from("BIN\0"),
    bin,
  ]);
  return Buffer.concat([Buffer.from("glTF"), words(2, 12 + chunks.length), chunks]);
}
