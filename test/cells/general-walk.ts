/**
 * What `ask` returns when the grid has only its general walk. The fast loops give up where the lattice is rounded by a
 * good part of a cell, so this claims that it is. The general walk then only looks further afield.
 */
export function byGeneralWalk({ field: { lattice } }, ask) {
  const { reach } = lattice;
  lattice.reach = Math.max(reach, 2 ** 37 * Math.max(lattice.size.x, lattice.size.y));
  try {
    return ask();
  } finally {
    lattice.reach = reach;
  }
}

/** Equal only for results that are equal to the bit. */
export const bitsOf = (result) =>
  JSON.stringify(result?.length === undefined ? result : [...(result.sort?.() ?? result)], (key, value) =>
    key === "source" ? undefined : Object.is(value, -0) ? "-0" : value,
  );
