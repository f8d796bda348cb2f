import fc from "fast-check";
import { FormatError } from "partitia";
import { readTiled, readVox } from "partitia/formats";
import { expect, test } from "vitest";
import { CAVE } from "./ldtk-files.js";
import { readFiles, textOf } from "./levels.js";
import { CASTLE_TMJ, CASTLE_TMX, PACKED_PATTERN, packedMap } from "./tiled-files.js";
import { SCENE } from "./vox-files.js";

const RUNS = { seed: 7, numRuns: 150 * Number(process.env.PARTITIA_SEEDS ?? 1) };

const anywhere = fc.noBias(fc.nat());
const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 255, ...Buffer.from('0123456789-.e,"')));
const edits = fc.array(fc.tuple(anywhere, fc.nat(2), fc.array(byte, { maxLength: 2 })), { minLength: 1, maxLength: 3 });

/** Each edit replaces a few bytes with a few others. */
function alter(original, changes) {
  const bytes = [...Buffer.from(original)];
  for (const [at, removed, added] of changes) bytes.splice(at % bytes.length, removed, ...added);
  return Uint8Array.from(bytes);
}

/** `read` must succeed or throw a FormatError, and the inputs must reach both. */
async function check(input, read) {
  const outcomes = new Set();
  const attempt = async (value) => {
    try {
      await read(value);
      outcomes.add("read");
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      outcomes.add("refused");
    }
  };
  await fc.assert(fc.asyncProperty(input, attempt), RUNS);
  expect(outcomes.size).toBe(2);
}

const eachFile = (...sets) => sets.flatMap((files) => Object.keys(files).map((name) => [name, files]));

test.each(eachFile(CASTLE_TMX, CASTLE_TMJ, CAVE))("altered bytes of %s (seed 7)", (name, files) =>
  check(edits, (changes) => readFiles({ ...files, [name]: alter(textOf(files[name]), changes) })),
);

test.each(["zlib", "gzip", "zstd"])("altered bytes of a %s layer (seed 7)", (method) =>
  check(edits, (changes) => readTiled(packedMap(method, alter(PACKED_PATTERN[method], changes)))),
);

test("altered bytes of a voxel scene (seed 7)", () => check(edits, (changes) => readVox(alter(SCENE, changes))));

// Altered bytes seldom parse, so these reach the checks behind the parser.
const oddValue = fc.constantFrom(
  null,
  true,
  0,
  -1,
  0.5,
  1e-300,
  2 ** 28,
  2 ** 32,
  1e15,
  1e300,
  "",
  "x",
  [],
  [null],
  {},
  [[]],
);

function slotsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

test.each(eachFile(CASTLE_TMJ, CAVE))("odd values in %s (seed 7)", (name, files) =>
  check(fc.array(fc.tuple(anywhere, oddValue), { minLength: 1, maxLength: 2 }), (changes) => {
    const file = structuredClone(files[name]);
    const slots = slotsOf(file);
    for (const [at, value] of changes) Reflect.set(...slots[at % slots.length], value);
    return readFiles({ ...files, [name]: file });
  }),
);

test("a voxel scene cut short anywhere is refused", () => {
  for (let length = 0; length < SCENE.length; length++)
    expect(() => readVox(SCENE.subarray(0, length))).toThrow(FormatError);
});
