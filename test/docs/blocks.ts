import { readdirSync, readFileSync } from "node:fs";

/** The js and ts blocks of a Markdown page. */
export function blocksOf(page: string) {
  const text = readFileSync(page, "utf8");
  const fences = text.matchAll(/^([ >]*)```(js|ts|javascript|typescript)\b.*\r?\n([\s\S]*?)^\1```/gm);
  return [...fences].map(({ index, 1: margin, 2: language, 3: body }) => {
    const line = text.slice(0, index).split("\n").length;
    const code = body.replace(new RegExp(`^${margin}`, "gm"), "");
    return {
      place: `${page}:${line}`,
      code,
      isTyped: language.startsWith("t"),
      /** What it takes to run the block, if its first line is such as `// Needs a browser.` */
      needs: code.match(/^\/\/ Needs (.*)/)?.[1],
      /** It imports a package, such as a renderer, that only the integration tests install. */
      hasPackages: /from "(?!partitia\b|node:|\.)/.test(code),
    };
  });
}

/** Those of the README, then those of every guide. */
export function allBlocks() {
  const guides = readdirSync("docs").filter((name) => name.endsWith(".md"));
  return ["README.md", ...guides.map((name) => `docs/${name}`)].flatMap(blocksOf);
}

/**
 * The lines that `code` printed beside those that its comments promise. `console.log(x); // 7` promises the line "7",
 * and so does `// 7: any remark`.
 */
export function comparePrinted(code: string, output: string) {
  const printed = output.split(/\r?\n/).slice(0, -1);
  const comments = [...code.matchAll(/\bconsole\.log\(.*\);? \/\/ (.*)/g)].map((match) => match[1]);
  const promised = comments.map((comment, at) => (comment.startsWith(`${printed[at]}: `) ? printed[at] : comment));
  return { printed, promised };
}
