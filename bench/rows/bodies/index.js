import { circleRows } from "./circles.js";
import { frameRows } from "./frames.js";
import { frustumRows } from "./frustums.js";
import { queryRows } from "./queries.js";
import { rayRows } from "./rays.js";

export const bodyRows = [...frameRows, ...circleRows, ...queryRows, ...frustumRows, ...rayRows];
