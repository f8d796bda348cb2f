/** Bytes or text that cannot be read; the message names the cause. */
export class FormatError extends Error {
  /** Always "FormatError". Unlike `instanceof`, it also tells an error from the other of the ESM and CJS builds. */
  override name = "FormatError";
}
