import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe } from "vitest";
import { commitAll, copySources, installIntoEmptyProject, PATIENCE, temporaryFolder } from "./support.js";
import { testRunning, testTypes } from "./usage.js";

const folder = temporaryFolder();
const project = join(folder, "project");

beforeAll(async () => {
  const repository = join(folder, "repository");
  await copySources(repository);
  await commitAll(repository);
  const [, setting] = readFileSync("README.md", "utf8").match(/^echo (.+) >> \.npmrc$/m);
  mkdirSync(project);
  writeFileSync(join(project, ".npmrc"), `${setting}\n`);
  await installIntoEmptyProject(project, [`git+${pathToFileURL(repository)}`]);
}, PATIENCE);

describe("an install from a git URL", () => {
  testRunning(project);
  testTypes(project);
});
