// Draws the manual's diagrams from the answers of the built package: node scripts/figures/main.js

import { writeFileSync } from "node:fs";
import * as flat from "./flat.js";
import { drawingOrder, voxels } from "./solid.js";

for (const [page, draw] of Object.entries({ ...flat, voxels, "drawing-order": drawingOrder })) {
  writeFileSync(new URL(`../../docs/images/${page}.svg`, import.meta.url), draw().toSvg(page.replace("-", " ")));
}
