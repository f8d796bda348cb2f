export { fileStorage } from "./file-storage.js";
export { resolveFile } from "./resolve-file.js";
