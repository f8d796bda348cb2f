import { expect, test } from "vitest";
import { Shelf } from "../../src/cells/store/slab-pool.js";
import { Random } from "../support/random.js";

function tenantOf(shelf, name) {
  const tenant = { name, shelfPlace: 0, data: null, blockStart: 0 };
  tenant.moveBlock = (data, blockStart) => Object.assign(tenant, { data, blockStart });
  tenant.block = () => tenant.data.subarray(tenant.blockStart, tenant.blockStart + shelf.blockSize);
  shelf.add(tenant);
  tenant.block().fill(name);
  return tenant;
}

const pagesOf = (tenants) => new Set(tenants.map(({ data }) => data));

test.each([3, 700, 40_000])("blocks of %i words keep their contents, and leave few words unused", (blockSize) => {
  const random = new Random(blockSize);
  const shelf = new Shelf(blockSize);
  const most = blockSize > 1000 ? 12 : 600;
  const tenants = [];
  let name = 0;
  for (const target of [most, 1, most / 2, 0, most / 3]) {
    while (tenants.length !== target) {
      const grows = random.chance(tenants.length < target ? 0.7 : 0.3);
      if (grows) tenants.push(tenantOf(shelf, ++name));
      else if (tenants.length > 0) shelf.remove(tenants.splice(random.int(0, tenants.length - 1), 1)[0]);
    }
    const isWhole = ({ name, block }) => block().length === blockSize && block().every((word) => word === name);
    expect(tenants.filter((tenant) => !isWhole(tenant))).toEqual([]);
    const words = [...pagesOf(tenants)].reduce((sum, page) => sum + page.length, 0);
    expect(words).toBeLessThanOrEqual(1.125 * target * blockSize);
  }
});

test("a block that comes and goes at the end of a page finds the same page again", () => {
  const shelf = new Shelf(10);
  tenantOf(shelf, 1);
  const passers = [2, 3, 4].map((name) => {
    const pair = [tenantOf(shelf, name), tenantOf(shelf, name)];
    shelf.remove(pair[1]);
    shelf.remove(pair[0]);
    return pair[0];
  });
  expect(pagesOf(passers).size).toBe(1);
});
