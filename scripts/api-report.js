// Writes the public API of the built package to its report. With --check, fails if that would change the report.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const REPORT = "api/partitia.api.md";
const HEADING = `# The public API

Written by \`npm run api\` from the built types. Each namespace lists what one subpath exports. A declaration that none
lists cannot be imported, but programs depend on its fields all the same.

`;

const scratch = resolve(".test-builds", `api-${process.pid}`);
const fresh = join(scratch, "partitia.api.md");

/** A namespace for each subpath lets one report say what each exports, and declare every type once. */
function entrySource() {
  return Object.entries(JSON.parse(readFileSync("package.json", "utf8")).exports)
    .filter(([, target]) => target.import)
    .map(([subpath, target]) => {
      const name = subpath.replace(".", "partitia").replace("/", "_");
      return `import * as ${name} from "../../${target.import.default}";\nexport { ${name} };\n`;
    })
    .join("");
}

function extract() {
  const entry = join(scratch, "entry.d.ts");
  writeFileSync(entry, entrySource());
  const compilerOptions = { module: "nodenext", strict: true, lib: ["es2022"], types: [] };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { files: [entry], compilerOptions } },
      apiReport: {
        enabled: true,
        reportFileName: "partitia",
        reportFolder: scratch,
        reportTempFolder: join(scratch, "temp"),
        includeForgottenExports: true,
      },
      messages: { compilerMessageReporting: { default: { logLevel: "error" } } },
    },
  });
  function messageCallback(message) {
    message.handled = message.logLevel !== "error";
  }
  if (!Extractor.invoke(config, { localBuild: true, messageCallback }).succeeded) {
    throw new Error("The built types have errors.");
  }
  return readFileSync(fresh, "utf8");
}

/** Drops what can change while the API does not: notes on comments, and the order that the bundler gave exports. */
function tidy(report) {
  return report
    .slice(report.indexOf("```ts"))
    .replace(/^ *\/\/.*\n|^export \{ \w+ \}\n/gm, "")
    .replace(
      /^( +export \{\n)([^}]+)\n/gm,
      (_, opening, names) => `${opening}${names.split(",\n").sort().join(",\n")}\n`,
    );
}

mkdirSync(scratch, { recursive: true });
try {
  writeFileSync(fresh, HEADING + tidy(extract()));
  if (!process.argv.includes("--check")) {
    copyFileSync(fresh, REPORT);
  } else if (spawnSync("git", ["--no-pager", "diff", "--no-index", REPORT, fresh], { stdio: "inherit" }).status !== 0) {
    console.error(`The public API differs from ${REPORT}. If that is meant, run "npm run api" and add a changeset.`);
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
