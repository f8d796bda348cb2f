/** A leading slash, a drive letter or a URL's scheme. */
const ABSOLUTE = /^(\/|[a-z0-9+.-]*:\/)/i;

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
