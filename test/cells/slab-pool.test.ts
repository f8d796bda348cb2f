import { expect, test } from "vitest";
import { SlabPool } from "../../src/cells/store/slab-pool.js";
import { Random } from "../support/random.js";

function allocate(pool, name) {
  const allocation = { name, poolIndex: 0, data: null, blockStart: 0 };
  allocation.moveBlock = (data, blockStart) => Object.assign(allocation, { data, blockStart });
  allocation.block = () => allocation.data.subarray(allocation.blockStart, allocation.blockStart + pool.blockSize);
  pool.add(allocation);
  allocation.block().fill(name);
  return allocation;
}

const pagesOf = (allocations) => new Set(allocations.map(({ data }) => data));

test.each([3, 700, 40_000])("blocks of %i words keep their contents, and leave few words unused", (blockSize) => {
  const random = new Random(blockSize);
  const pool = new SlabPool(blockSize);
  const most = blockSize > 1000 ? 12 : 600;
  const allocations = [];
  let name = 0;
  for (const target of [most, 1, most / 2, 0, most / 3]) {
    while (allocations.length !== target) {
      const grows = random.chance(allocations.length < target ? 0.7 : 0.3);
      if (grows) allocations.push(allocate(pool, ++name));
      else if (allocations.length > 0) pool.remove(allocations.splice(random.int(0, allocations.length - 1), 1)[0]);
    }
    const isWhole = ({ name, block }) => block().length === blockSize && block().every((word) => word === name);
    expect(allocations.filter((allocation) => !isWhole(allocation))).toEqual([]);
    const words = [...pagesOf(allocations)].reduce((sum, page) => sum + page.length, 0);
    expect(words).toBeLessThanOrEqual(1.125 * target * blockSize);
  }
});

test("a block that comes and goes at the end of a page finds the same page again", () => {
  const pool = new SlabPool(10);
  allocate(pool, 1);
  const passers = [2, 3, 4].map((name) => {
    const pair = [allocate(pool, name), allocate(pool, name)];
    pool.remove(pair[1]);
    pool.remove(pair[0]);
    return pair[0];
  });
  expect(pagesOf(passers).size).toBe(1);
});
