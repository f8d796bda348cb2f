export { HeightField } from "./terrain/height-field.js";
