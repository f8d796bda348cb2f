type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export const NO_INTEGERS: Int32Array = /* @__PURE__ */ new Int32Array(0);
export const NO_REALS: Float64Array = /* @__PURE__ */ new Float64Array(0);

/** The order in which this machine's typed arrays hold the bytes of a number. */
export const LITTLE_ENDIAN = /* @__PURE__ */ isLittleEndian();

function isLittleEndian(): boolean {
  return new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
}

/** `array` itself if it has `length` elements, otherwise a copy with room for them and to grow. */
export function ensureCapacity<Numbers extends NumberArray>(array: Numbers, length: number): Numbers {
  return length <= array.length ? array : resized(array, Math.max(length, 2 * array.length));
}

/** A copy that is cut short or filled up with zeros. */
export function resized<Numbers extends NumberArray>(array: Numbers, length: number): Numbers {
  const copy = new (array.constructor as new (length: number) => Numbers)(length);
  copy.set(length < array.length ? array.subarray(0, length) : array);
  return copy;
}

/** The least power of two that is `count` or more. */
export function powerOfTwoFor(count: number): number {
  return count <= 1 ? 1 : 1 << (32 - Math.clz32(count - 1));
}
