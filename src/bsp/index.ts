export type { MeshData } from "../triangles/read-mesh.js";
export { BspTree } from "./kd/bsp-tree.js";
export { PolygonBsp } from "./polygon/polygon-bsp.js";
