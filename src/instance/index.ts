export { Instances } from "./instances.js";
export type { Pose } from "./read-pose.js";
