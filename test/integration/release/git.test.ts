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
  await installIntoEmptyProject(project, [`git+${pathToFileURL(repository)}`]);
}, PATIENCE);

describe("an install from a git URL", () => {
  testRunning(project);
  testTypes(project);
});
