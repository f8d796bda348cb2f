import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
import { Project } from "./project.js";

/** js is checked loosely and ts strictly. The DOM's globals would pass for undeclared names, such as `origin`. */
const optionsFor = ({ isTyped, needs }) => ({
  strict: isTyped,
  allowJs: true,
  checkJs: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  lib: needs ? ["lib.es2022.d.ts", "lib.dom.d.ts"] : ["lib.es2022.d.ts"],
  types: ["node"],
  skipLibCheck: true,
  noEmit: true,
});

/** A project whose copy of the package has its types. */
export class TypedProject extends Project {
  #parsed = new Map();

  override create() {
    super.create();
    this.#emitTypes();
  }

  /** The compiler's complaints about each block. Blocks that take the same options share a program. */
  compile(blocks) {
    const errors = new Map();
    const keyOf = (block) => JSON.stringify(optionsFor(block));
    for (const key of new Set(blocks.map(keyOf))) {
      const group = blocks.filter((block) => keyOf(block) === key);
      const files = group.map((block) => this.write(block, block.isTyped ? "mts" : "mjs", block.code));
      const program = this.#program(files, optionsFor(group[0]));
      group.forEach((block, at) => {
        const source = program.getSourceFile(files[at]);
        const found = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
        errors.set(block, found.map(explain));
      });
    }
    return errors;
  }

  /** The declarations that the build bundles, internal members stripped. Bundling them would take several times as long. */
  #emitTypes() {
    const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(resolve("src/node/tsconfig.json"), {}, ts.sys);
    const outDir = join(this.folder, "dist");
    const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir: "src", outDir };
    this.#program(fileNames, { ...options, ...emit }).emit();
    for (const name of readdirSync("src").filter((name) => ts.sys.fileExists(`src/${name}/index.ts`))) {
      writeFileSync(join(outDir, `${name}.d.ts`), `export * from "./${name}/index.js";`);
    }
  }

  /** Programs share their parsed files, which are most of the cost. */
  #program(files, options) {
    const host = ts.createCompilerHost(options);
    const parse = host.getSourceFile;
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
    host.getSourceFile = (name, ...rest) => {
      if (!this.#parsed.has(name)) this.#parsed.set(name, parse(name, ...rest));
      return this.#parsed.get(name);
    };
    return ts.createProgram(files, options, host);
  }
}

function explain({ file, start, messageText }) {
  const { line } = file.getLineAndCharacterOfPosition(start);
  return `line ${line + 1}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
}
