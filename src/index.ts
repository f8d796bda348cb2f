export * from "./bsp/index.js";
export * from "./grid/index.js";
export * from "./motion/index.js";
export * from "./nav/index.js";
export * from "./query/index.js";
export * from "./stack/index.js";
export * from "./voxel/index.js";
export * from "./wrap/index.js";
