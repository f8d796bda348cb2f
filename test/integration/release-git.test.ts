import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe } from "vitest";
import {
  commitAll,
  copySources,
  installIntoEmptyProject,
  manifest,
  PATIENCE,
  temporaryFolder,
  writeJson,
} from "./release-support.js";
import { testRunning, testTypes } from "./release-usage.js";

// npm installs every dev dependency before it builds a clone. The renderers, peers and test tools take no part in the
// build, and `npm ci` shows that they install, so this repository leaves them out unless asked.
const BUILD_TOOLS = ["tsup", "typescript", "@types/node"];

const folder = temporaryFolder();
const project = join(folder, "project");

beforeAll(async () => {
  const repository = join(folder, "repository");
  await copySources(repository);
  if (!process.env.PARTITIA_FULL_GIT_INSTALL) {
    const devDependencies = Object.fromEntries(BUILD_TOOLS.map((name) => [name, manifest.devDependencies[name]]));
    writeJson(join(repository, "package.json"), { ...manifest, devDependencies });
  }
  await commitAll(repository);
  await installIntoEmptyProject(project, [`git+${pathToFileURL(repository)}`]);
}, PATIENCE);

describe("an install from a git URL", () => {
  testRunning(project);
  testTypes(project);
});
