export { HeightField } from "./terrain/height-field.js";
export { MeshTree } from "./tree/mesh-tree.js";
