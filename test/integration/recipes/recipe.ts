import * as partitia from "partitia";
import { allBlocks } from "../../docs/blocks.js";

export const blockWith = (text: string) => allBlocks().find(({ code }) => code.includes(text)).code;

/** A function of the guides, as it stands there. `imports` has what its block takes from other packages. */
export function recipe(name: string, imports = {}) {
  const code = blockWith(`function ${name}(`).replace(/^import .*|^export /gm, "");
  const scope = { ...imports, ...partitia, console: { log() {} } };
  return new Function(...Object.keys(scope), `{ ${code}\nreturn ${name}; }`)(...Object.values(scope));
}
