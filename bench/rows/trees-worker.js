// Casts the same rays at a shared tree whenever it is asked to, and replies with the distances.

import { parentPort, workerData } from "node:worker_threads";
import { BspTree } from "../library.js";
import { ourRays } from "./triangles.js";

const cast = ourRays(BspTree.fromBytes(workerData.bytes), workerData.rays);
parentPort.on("message", () => parentPort.postMessage(cast()));
