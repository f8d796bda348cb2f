export { BodyGrid } from "./body-grid.js";
export { Pairs } from "./pairs.js";
