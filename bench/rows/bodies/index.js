import { circleRows } from "./circles.js";
import { frameRows } from "./frames.js";
import { frustumRows } from "./frustums.js";
import { heapRows } from "./heaps.js";
import { queryRows } from "./queries.js";
import { rayRows } from "./rays.js";

export const bodyRows = [...frameRows, ...circleRows, ...heapRows, ...queryRows, ...frustumRows, ...rayRows];
