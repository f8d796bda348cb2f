import { SegmentStream } from "partitia";

/** An endless 2D track of segments 10 long, with a log of what it does. */
export function loggedStream(options = {}) {
  const log = [];
  const stream = new SegmentStream({
    dimensions: 2,
    track: (index) => `design ${index}`,
    segmentLength: 10,
    load: (_, index) => {
      log.push(`load ${index}`);
      return index;
    },
    unload: (content) => log.push(`unload ${content}`),
    ...options,
  });
  stream.on("pass", (index) => log.push(`pass ${index}`));
  stream.on("finish", () => log.push("finish"));
  return { stream, takeLog: () => log.splice(0) };
}

export const liveIndices = (stream) => stream.live.map((segment) => segment.index);
