import { execFile } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";

/**
 * A copy of the built package, in which blocks import "partitia" through its real exports. It lies inside the
 * repository, so that they find the renderers too.
 */
export class Project {
  folder = `${process.env.PARTITIA_TEST_BUILD}-docs`;

  create() {
    cpSync(process.env.PARTITIA_TEST_BUILD, join(this.folder, "dist"), { recursive: true });
    copyFileSync("package.json", join(this.folder, "package.json"));
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** What the block prints, run by Node in a folder of its own. */
  async run(block) {
    const code = block.isTyped ? transformSync(block.code, { loader: "ts" }).code : block.code;
    const file = this.write(block, "mjs", code);
    const options = { cwd: dirname(file), env: { ...process.env, FORCE_COLOR: "0" }, timeout: 50_000 };
    return (await promisify(execFile)(process.execPath, [file], options)).stdout;
  }

  write({ place }, extension, code) {
    const folder = join(this.folder, place.replace(/\W/g, "-"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `block.${extension}`), code);
    return join(folder, `block.${extension}`);
  }
}
