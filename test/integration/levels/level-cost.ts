import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runNode } from "../programs/run.js";

/** Reads a map, or a map and its companions, in a process of its own, with the library in the folder `build`. */
export async function costOf(made, build) {
  const files = typeof made === "string" || "layers" in made ? { map: made } : made;
  const folder = mkdtempSync(join(tmpdir(), "partitia-level-"));
  let bytes = 0;
  try {
    for (const [name, file] of Object.entries(files)) {
      const content = Buffer.from(typeof file === "string" || file instanceof Uint8Array ? file : JSON.stringify(file));
      writeFileSync(join(folder, name.split("/").at(-1)), content);
      bytes += content.length;
    }
    const map = join(folder, Object.keys(files)[0]);
    return { bytes, ...(await runNode("test/integration/programs/level-cost.js", build, map)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
