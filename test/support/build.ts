import { rmSync } from "node:fs";
import { build } from "tsup";

/** Builds the package for this run of the tests, and returns what removes it. */
export default async function setup(project) {
  const outDir = process.env.PARTITIA_TEST_BUILD;
  const rebuild = () => build({ outDir, dts: false, silent: true });
  await rebuild();
  project.onTestsRerun(rebuild);
  return () => rmSync(outDir, { recursive: true, force: true });
}
