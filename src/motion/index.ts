export { Loop, type Phase } from "./loop.js";
export { Mover } from "./mover.js";
export type { MoverState } from "./state.js";
