const COMPONENT_TYPES = { Float32Array: 5126, Int16Array: 5122, Uint16Array: 5123 };

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const chunk = (type, bytes) => Buffer.concat([words(bytes.length), Buffer.from(type), bytes]);

/** Writes a binary glTF file: `accessor` adds an array and returns its index, and `pack` takes the rest of the JSON. */
export function glbWriter() {
  const [arrays, bufferViews, accessors] = [[], [], []];
  return {
    accessor(array, type, count, view = {}, more = {}) {
      const byteOffset = Buffer.concat(arrays).length;
      arrays.push(Buffer.from(array.buffer), Buffer.alloc(-array.byteLength & 3));
      const bufferView = bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength, ...view }) - 1;
      const componentType = COMPONENT_TYPES[array.constructor.name];
      return accessors.push({ bufferView, componentType, type, count, ...more }) - 1;
    },
    pack(fields) {
      const binary = Buffer.concat(arrays);
      const buffers = [{ byteLength: binary.length }];
      const text = JSON.stringify({ asset: { version: "2.0" }, buffers, accessors, bufferViews, ...fields });
      const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
      const body = Buffer.concat([chunk("JSON", json), chunk("BIN\0", binary)]);
      return new Uint8Array(Buffer.concat([Buffer.from("glTF"), words(2, 12 + body.length), body])).buffer;
    },
  };
}
