import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** A test browser has no business with the network beyond its own pages. */
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH: install it, or set PARTITIA_CHROMIUM to its path.");
  return found;
}

/** Starts the system's Chromium, headless and with a new profile. The caller closes it. */
export function launchChromium(args = ["--disable-gpu"]) {
  return chromium.launch({
    executablePath: process.env.PARTITIA_CHROMIUM ?? findChromium(),
    args: [...QUIET, ...args],
  });
}
