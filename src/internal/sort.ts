/** Negative if `a` comes first. */
type IndexOrder<Context> = (context: Context, a: number, b: number) => number;

/** Up to this many, insertion beats the heap. */
const FEW = 24;

/** Sorts the first `count` indices in place. Unlike the built-in sort, it allocates nothing. */
export function sortIndices<Context>(
  indices: Int32Array,
  count: number,
  order: IndexOrder<Context>,
  context: Context,
): void {
  if (count <= FEW) {
    for (let sorted = 1; sorted < count; sorted++) insertLast(indices, sorted + 1, order, context);
    return;
  }
  for (let root = (count >> 1) - 1; root >= 0; root--) siftDown(indices, root, count, order, context);
  for (let end = count - 1; end > 0; end--) {
    const largest = indices[0];
    indices[0] = indices[end];
    indices[end] = largest;
    siftDown(indices, 0, end, order, context);
  }
}

/** Moves the last of `count` indices to its place among the others, which are sorted. */
export function insertLast<Context>(
  indices: Int32Array,
  count: number,
  order: IndexOrder<Context>,
  context: Context,
): void {
  let at = count - 1;
  const index = indices[at];
  for (; at > 0 && order(context, index, indices[at - 1]) < 0; at--) indices[at] = indices[at - 1];
  indices[at] = index;
}

function siftDown<Context>(
  heap: Int32Array,
  root: number,
  end: number,
  order: IndexOrder<Context>,
  context: Context,
): void {
  const index = heap[root];
  let at = root;
  for (let child = 2 * at + 1; child < end; at = child, child = 2 * at + 1) {
    if (child + 1 < end && order(context, heap[child], heap[child + 1]) < 0) child++;
    if (order(context, index, heap[child]) >= 0) break;
    heap[at] = heap[child];
  }
  heap[at] = index;
}
