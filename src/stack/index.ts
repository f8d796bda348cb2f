export type { Segment } from "./options.js";
export { SegmentStream } from "./segment-stream.js";
