import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { copySources, lendTools, PATIENCE, run, temporaryFolder } from "./release/support.js";

const clone = temporaryFolder();
const site = join(clone, "site");

beforeAll(async () => {
  await copySources(clone);
  lendTools(clone);
  await run(clone, ["npm", "run", "docs"]);
}, PATIENCE);

/** A link that leaves the site's folder is broken wherever the site is served. */
function leadsSomewhere(url: URL) {
  const file = fileURLToPath(url);
  if (!file.startsWith(site) || !existsSync(file)) return false;
  const needsAnchor = url.hash !== "" && file.endsWith(".html");
  return !needsAnchor || readFileSync(file, "utf8").includes(`id="${decodeURIComponent(url.hash.slice(1))}"`);
}

test("every link and picture within the site leads somewhere", () => {
  const pages = readdirSync(site, { recursive: true }).filter((name) => name.endsWith(".html"));
  const links = pages.flatMap((page) => {
    const found = readFileSync(join(site, page), "utf8").matchAll(/ (?:href|src)="([^"]+)"/g);
    return [...found].map(([, link]) => ({ page, link, url: new URL(link, pathToFileURL(join(site, page))) }));
  });
  const broken = links.filter(({ url }) => url.protocol === "file:" && !leadsSomewhere(url));
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
  expect(links.map(({ link }) => link)).toContain("gallery/index.html");
});

test("every guide, and the page for contributors, is in it", () => {
  const guides = readdirSync("docs").filter((name) => name.endsWith(".md"));
  expect(readdirSync(join(site, "documents"))).toHaveLength(guides.length + 1);
});

test.each(["grid.TileGrid", "grid.BodyGrid", "voxel.VoxelStore", "bsp.BspTree", "stack.SegmentStream"])(
  "the page of %s has all six queries",
  (name) => {
    const page = readFileSync(join(site, `classes/partitia_${name}.html`), "utf8");
    const queries = ["overlappoint", "overlap", "raycast", "raycastall", "sweep", "nearest"];
    expect(queries.filter((query) => !page.includes(`id="${query}"`))).toEqual([]);
  },
);

test("each kind of missing comment fails the build", { timeout: PATIENCE }, async () => {
  appendFileSync(
    join(clone, "src/wrap/index.ts"),
    `export const bareConstant = 1;
    export function bareFunction(): void {}
    export interface BareInterface {}
    /** Has a comment. */
    export class Commented {
      bareField = 1;
      get bareGetter(): number { return 1; }
      bareMethod(): void {}
      /** Has a comment. */
      configure(options: { bareOption: number }): void {}
    }`,
  );
  const failure = await run(clone, ["npm", "run", "docs"]).then(() => "it passed", String);
  for (const kind of ["Constant", "Function", "Interface", "Field", "Getter", "Method", "Option"]) {
    expect(failure).toMatch(new RegExp(`[Bb]are${kind}\\b.*(does not have any documentation|has no comment)`));
  }
});
