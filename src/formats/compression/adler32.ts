const ADLER_MODULUS = 65_521;
/** Sums over this many bytes stay within 31 bits. */
const ADLER_RUN = 2048;

/** The checksum of zlib. */
export function adler32(bytes: Uint8Array): number {
  let sum = 1;
  let sumOfSums = 0;
  for (let at = 0; at < bytes.length; ) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      sum += bytes[at];
      sumOfSums += sum;
    }
    sum %= ADLER_MODULUS;
    sumOfSums %= ADLER_MODULUS;
  }
  return sumOfSums * 0x1_0000 + sum;
}
