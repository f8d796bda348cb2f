import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file among the public data sets, which lie beside the repository. */
export function dataPath(name: string) {
  return fileURLToPath(new URL(`../../../shared/data/${name}`, import.meta.url));
}

/** For `describe.skipIf(!hasData)`, which reports the tests as skipped. */
export const hasData = existsSync(dataPath("expected.json"));
