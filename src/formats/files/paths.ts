/** A leading slash, a drive letter, a URL's scheme, or an embedded image. */
const ABSOLUTE = /^(\/|[a-z0-9+.-]*:\/|data:)/i;

/** Where `path` leads when it is written in the file `from`. The result has forward slashes and no detours. */
export function joinPath(from: string, path: string): string {
  const forward = path.replaceAll("\\", "/");
  if (forward === "" || ABSOLUTE.test(forward)) return forward;
  const steps = from.split("/").slice(0, -1);
  for (const step of forward.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  return steps.join("/");
}

/** Two slashes, Windows' own prefix for devices and shares, or a scheme that is longer than a drive letter. */
const ADDRESS = /^(\/\/|\/\?\?\/|[a-z][a-z0-9+.-]+:)/i;

/** Whether a URL parser or a file system could take a path from `joinPath` for the address of another host. */
export function namesHost(path: string): boolean {
  // A URL parser skips tabs and line breaks, and the spaces and control characters that lead.
  return ADDRESS.test(path.normalize("NFKC").replace(/^[^!-\uffff]+|[\t\n\r]/g, ""));
}
