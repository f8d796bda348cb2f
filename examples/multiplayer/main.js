// node main.js [--port 8080] [--host 127.0.0.1] [--folder world | --redis redis://127.0.0.1:7000]

import { parseArgs } from "node:util";
import { fileStorage } from "partitia/node";
import { openCluster } from "./redis.js";
import { serve } from "./server.js";
import { generate } from "./terrain.js";

const text = { type: "string" };
const { values } = parseArgs({ options: { port: text, host: text, folder: text, redis: text } });
const { port = 8080, host, folder = "world", redis } = values;

const { storage, onSave } = redis ? await openCluster(redis) : { storage: fileStorage(folder) };
const { address, refresh } = await serve({ storage, generate, port: Number(port), host });
onSave?.(refresh);
console.log(`ws://${address.address}:${address.port}`);
