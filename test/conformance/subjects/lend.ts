/** Calls `use` with copies of `inputs` and then ruins the copies, so that a structure that kept one goes wrong. */
export function lend(inputs, use) {
  const copies = structuredClone(inputs);
  const result = use(...copies);
  ruin(copies);
  return result;
}

function ruin(object) {
  for (const [key, value] of Object.entries(object)) {
    if (typeof value === "number") object[key] = Number.NaN;
    else if (value && typeof value === "object") ruin(value);
  }
}
