export { BspTree } from "./bsp-tree.js";
export type { MeshData } from "./read-mesh.js";
