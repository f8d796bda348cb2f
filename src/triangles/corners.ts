/** x, y and z of the three corners of each triangle. */
export type Corners = Float32Array | Float64Array;
export const TRIANGLE_STRIDE = 9;
