import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

async function run(flag, program, ...rest) {
  const path = `test/integration/programs/${program}`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    flag,
    "--import=tsx",
    path,
    process.env.PARTITIA_TEST_BUILD,
    ...rest,
  ]);
  return JSON.parse(stdout);
}

test.each(["tiles", "voxels", "streamed voxels", "2D bodies", "3D bodies", "triangles", "track"])(
  "%s: a million edits and queries leave memory flat and answers right",
  { timeout: 180_000 },
  async (subject) => {
    const [early, late] = await run("--expose-gc", "soak.js", subject);
    // Less than a byte a step.
    expect(late - early).toBeLessThan(400_000);
  },
);

test("under a 256 MB heap, each limit refuses before it takes memory", async () => {
  const { "items in a list": list, ...others } = await run("--max-old-space-size=256", "limits.js");
  for (const [name, { error, megabytes }] of Object.entries<{ error: string; megabytes: number }>(others)) {
    expect(error, name).toMatch(name.includes("map") ? /^FormatError: .*\d{3}/ : /^RangeError: .*\d\d/);
    expect(megabytes, name).toBeLessThan(200);
  }
  expect(list.error).toMatch(/^RangeError: A result list holds at most 16777216/);
});
