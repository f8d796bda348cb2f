/** Reorders `values`, and `slots` with them, so that the one at `rank` parts lower from higher. */
export function quickselect(values: Float64Array, slots: Int32Array, first: number, last: number, rank: number): void {
  let low = first;
  let high = last;
  // Scattered pivots keep orderly input from taking quadratic time.
  for (let scatter = rank; low < high; ) {
    scatter = (Math.imul(scatter, 0x2c9277b5) + 1) | 0;
    const pivot = values[low + ((scatter >>> 2) % (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      const slot = slots[left];
      values[left] = values[right];
      slots[left++] = slots[right];
      values[right] = value;
      slots[right--] = slot;
    }
    if (rank <= right) high = right;
    else if (rank >= left) low = left;
    else return;
  }
}
