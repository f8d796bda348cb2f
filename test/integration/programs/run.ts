import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs Node with these arguments, in a process whose memory is its own, and returns the JSON that it prints. */
export async function runNode(...words) {
  // On Linux a process starts with its parent's peak memory as its own, so a small shell stands between.
  const { stdout } = await promisify(execFile)("sh", ["-c", '"$@"; exit $?', "sh", process.execPath, ...words]);
  return JSON.parse(stdout);
}
