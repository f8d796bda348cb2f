/** Bytes or text that cannot be read; the message names the cause. */
export class FormatError extends Error {
  override name = "FormatError";
}
