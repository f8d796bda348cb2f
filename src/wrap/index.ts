export { wrapAround } from "./wrap-around.js";
export { WrapBounds, type WrapOptions } from "./wrap-bounds.js";
