// Writes the figures of a whole run into the manual.

import { readFileSync, writeFileSync } from "node:fs";
import { chartOf } from "./chart.js";
import { headlineTable } from "./headlines.js";

const fromRoot = (path) => new URL(`../${path}`, import.meta.url);
const PAGE = "docs/performance.md";

/** Replaces what stands between a page's two comments of this name. */
function writePart(page, name, blocks) {
  const part = new RegExp(`(?<=<!-- ${name}: the benchmark writes from here. -->\n).*?(?=<!-- To here. -->)`, "s");
  const text = readFileSync(fromRoot(page), "utf8");
  if (!part.test(text)) throw new Error(`${page} has no place for "${name}".`);
  writeFileSync(
    fromRoot(page),
    text.replace(part, () => `\n${blocks.join("\n\n")}\n\n`),
  );
}

const line = (cells) => `| ${cells.map((cell) => cell ?? "").join(" | ")} |`;
const list = (rows, describe) => rows.map((row) => `${row.name} (${describe(row)})`).join("; ") || "none";
const figureOf = ({ ratio, ours }) => ratio?.toFixed(2) ?? ours;
const shortfallOf = (row) => (row.wasteful ? `garbage ${row.garbage.split(",")[0]}` : figureOf(row));

function tableOf(results) {
  const rows = results.map(({ name, unit, ours, theirs, ratio, floor, holds, garbage, peer }) =>
    line([
      name,
      unit,
      ours,
      theirs,
      ratio?.toFixed(2),
      holds === false ? `**${floor}, missed**` : floor,
      garbage,
      peer,
    ]),
  );
  const header = ["Row", "Per", "Ours", "Theirs", "Ratio", "Floor", "Garbage: ours, theirs", "Peer"];
  return [line(header), "|---|---|--:|--:|--:|--:|--:|---|", ...rows].join("\n");
}

/** @param {Record<string, import("./table.js").Result[]>} sections Each result with its `name`. */
export function writeReport(sections, machine) {
  const results = Object.values(sections).flat();
  const versions = JSON.parse(readFileSync(fromRoot("bench/package.json"), "utf8")).dependencies;
  const peers = Object.entries(versions).map((peer) => peer.join(" "));
  const raced = results.filter(({ ratio, peer }) => ratio && !/^(ourselves|VoxelStore)/.test(peer));
  writePart("README.md", "Headlines", [headlineTable(results)]);
  writePart(PAGE, "Headlines", [headlineTable(results)]);
  writePart(PAGE, "Figures", [
    `${machine} Peers: ${peers.join(", ")}.`,
    `**Rows that we lose:** ${list(
      raced.filter(({ ratio }) => ratio < 1),
      figureOf,
    )}.`,
    `**Floors missed:** ${list(
      results.filter(({ holds }) => holds === false),
      shortfallOf,
    )}.`,
    ...Object.entries(sections).map(([title, rows]) => `### ${title}\n\n${tableOf(rows)}`),
  ]);
  writeFileSync(fromRoot("docs/images/performance.svg"), chartOf(raced.filter(({ floor }) => floor?.startsWith("≥"))));
}
