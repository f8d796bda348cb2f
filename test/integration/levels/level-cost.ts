import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Reads a map, or a map and its companions, in a process of its own, with the library in the folder `build`. */
export function costOf(made, build) {
  const files = typeof made === "string" || "layers" in made ? { map: made } : made;
  const folder = mkdtempSync(join(tmpdir(), "partitia-level-"));
  let bytes = 0;
  try {
    for (const [name, file] of Object.entries(files)) {
      const content = Buffer.from(typeof file === "string" || file instanceof Uint8Array ? file : JSON.stringify(file));
      writeFileSync(join(folder, name.split("/").at(-1)), content);
      bytes += content.length;
    }
    const program = ["test/integration/programs/level-cost.js", build, join(folder, Object.keys(files)[0])];
    // On Linux a process starts with its parent's peak memory as its own, so a small shell stands between.
    const command = ["-c", '"$@"; exit $?', "sh", process.execPath, ...program];
    return { bytes, ...JSON.parse(execFileSync("sh", command, { encoding: "utf8" })) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
