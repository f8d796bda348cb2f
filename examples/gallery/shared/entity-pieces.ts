import type { Frame, LevelObject } from "partitia/formats";

/** Along one axis: a start and a length in the tile, then the same in the entity's box. */
type Span = [number, number, number, number];

/** Parts of an object's tile, and where in its box each goes. Tiled stretches the whole tile; LDtk has several ways. */
export function piecesOf(entity: LevelObject, frame: Frame | undefined): [Frame | undefined, Frame][] {
  const { tileRenderMode: mode, size, pivot } = entity;
  if (mode === undefined || frame === undefined) return [[frame, { x: 0, y: 0, width: size.x, height: size.y }]];
  const [top = 0, right = 0, bottom = 0, left = 0] = (mode === "NineSlice" && entity.nineSliceBorders) || [];
  const ratios = [size.x / frame.width, size.y / frame.height];
  const evenScale = mode === "FitInside" ? Math.min(...ratios) : mode === "Cover" ? Math.max(...ratios) : 1;

  const spansOf = (length: number, room: number, share: number, head: number, tail: number): Span[] => {
    if (mode === "Stretch") return [[0, length, 0, room]];
    if (mode === "Repeat" || mode === "NineSlice") {
      const [step, end] = [length - head - tail, room - tail];
      const spans: Span[] = [[0, head, 0, head]];
      for (let at = head; at < end && step > 0; at += step) {
        spans.push([head, Math.min(step, end - at), at, Math.min(step, end - at)]);
      }
      return [...spans, [length - tail, tail, end, tail] as Span].filter((span) => span[1] > 0);
    }
    const shown = mode === "FullSizeUncropped" ? length : Math.min(length, room / evenScale);
    return [[(length - shown) * share, shown, (room - shown * evenScale) * share, shown * evenScale]];
  };
  return spansOf(frame.height, size.y, pivot.y, top, bottom).flatMap(([y, height, boxY, boxHeight]) =>
    spansOf(frame.width, size.x, pivot.x, left, right).map(([x, width, boxX, boxWidth]): [Frame, Frame] => [
      { x: frame.x + x, y: frame.y + y, width, height },
      { x: boxX, y: boxY, width: boxWidth, height: boxHeight },
    ]),
  );
}
