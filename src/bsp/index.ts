export { BspTree } from "./bsp-tree.js";
export { PolygonBsp } from "./polygon-bsp.js";
export type { MeshData } from "./read-mesh.js";
