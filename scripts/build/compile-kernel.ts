import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";

const SOURCE = "src/mesh/kernel";
const CACHE = "node_modules/.cache/partitia";
const COMPILER = "node_modules/assemblyscript";
// Warning 112 is about vectors in exports, which here only pass between the kernel's own files, and 201
// about 64-bit memories.
const FLAGS =
  "--runtime stub --enable simd --importMemory --noExportMemory -O3 --noAssert --use abort= --disableWarning 112 --disableWarning 201".split(
    " ",
  );

/** The WebAssembly of `MeshTree`'s kernel, one character for each byte. It is compiled again only when it has changed. */
export function compileKernel(): string {
  const hash = createHash("sha256")
    .update(FLAGS.join())
    .update(readFileSync(join(COMPILER, "package.json")));
  for (const name of readdirSync(SOURCE).sort()) hash.update(readFileSync(join(SOURCE, name)));
  const file = join(CACHE, `${hash.digest("hex")}.wasm`);
  if (!existsSync(file)) {
    const draft = `${file}.${process.pid}`;
    mkdirSync(CACHE, { recursive: true });
    execFileSync(
      process.execPath,
      [join(COMPILER, "bin/asc.js"), join(SOURCE, "index.ts"), ...FLAGS, "--outFile", draft],
      { stdio: "inherit" },
    );
    renameSync(draft, file);
  }
  return readFileSync(file, "latin1");
}
