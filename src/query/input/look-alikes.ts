// Renderers have objects with the fields of a shape or vector, but another meaning. They give themselves away by what
// else they have. An object literal is never one of them, so its other fields are its owner's business.

type Members = Readonly<Record<string, number | undefined>>;

/** Throws if `shape` is an instance whose fields do not say where it is, or what it covers. */
export function refuseLookAlike(shape: object, name: string): void {
  const reason = shape.constructor === Object ? undefined : reasonToRefuse(shape as Members);
  if (reason !== undefined) throw new TypeError(`${name} ${reason}.`);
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
    return "has a transform of its own; give a shape in world space, as from getBounds(), worldView, centerWorld or minimumWorld";
  }
  if (isPointer(shape)) return "is a pointer; give a shape around its place in the world";
  if (shape.getTangent) return "is a curve; give { points } of a convex outline, or a capsule for each piece";
  const { bottom } = shape;
  if (bottom !== undefined && (isOff(shape.right, shape.x, shape.width) || isOff(bottom, shape.y, shape.height))) {
    return "does not start at x and y, going by its right and bottom; give its bounding rectangle, or { points }";
  }
  return undefined;
}

/** An ellipse about x and y is off by half its size. Rounding, or an edge that names the last pixel, is far less. */
function isOff(end = Number.NaN, start = Number.NaN, size = Number.NaN): boolean {
  return size >= 0 && Math.abs(start + size - end) > 0.4 * size;
}

/** The DOM's and Pixi's pointer events, and Phaser's pointers, whose x and y are pixels of the screen. */
export function isPointer(vec: object): boolean {
  return (vec as Members).buttons !== undefined && "movementX" in vec && vec.constructor !== Object;
}
