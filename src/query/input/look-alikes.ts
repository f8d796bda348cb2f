// Renderers have objects with the fields of a shape or vector, but another meaning. They give themselves away by what
// else they have. An object literal is never one of them, so its other fields are its owner's business.

/** Any may be missing, which fails every comparison. */
type Members = Readonly<Record<string, number>>;

/** Throws if `shape` is an instance whose fields do not say where it is, or what it covers. */
export function refuseLookAlike(shape: object, name: string): void {
  const reason = shape.constructor === Object ? undefined : reasonToRefuse(shape as Members);
  if (reason === undefined) return;
  throw new TypeError(
    `${name} ${reason}; give a shape in the world, as from getBounds(), worldView, centerWorld or minimumWorld.`,
  );
}

function reasonToRefuse(shape: Members): string | undefined {
  // As Pixi, Babylon.js, three.js, and Phaser's game objects and cameras spell it.
  if (
    shape.worldTransform ??
    shape.getWorldMatrix ??
    shape.matrixWorld ??
    shape.getWorldTransformMatrix ??
    shape.worldView
  ) {
    return "has a transform";
  }
  if (isPointer(shape)) return "is a pointer";
  if (shape.getTangent) return "is a curve";
  const { bottom } = shape;
  if (bottom !== undefined && (isOff(shape.right, shape.x, shape.width) || isOff(bottom, shape.y, shape.height))) {
    return "does not start at x and y";
  }
  return undefined;
}

/** An ellipse about x and y is off by half its size. Rounding, or an edge that names the last pixel, is far less. */
function isOff(end: number, start: number, size: number): boolean {
  return size >= 0 && Math.abs(start + size - end) > 0.4 * size;
}

/** The DOM's and Pixi's pointer events, and Phaser's pointers, whose x and y are pixels of the screen. */
export function isPointer(vec: object): boolean {
  return (vec as Members).buttons !== undefined && "movementX" in vec && vec.constructor !== Object;
}
