// V8 reloads and checks a module's variable at each use, and a bundler makes a variable of every top-level `const`.
// esbuild inlines only short literals from files that import nothing. This inlines every numeric constant.

import { basename, resolve } from "node:path";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import type { Plugin } from "esbuild";
import MagicString from "magic-string";
import ts from "typescript";

/** The initial value of the top-level `const` that `symbol` names, through any imports and re-exports. */
function initializerOf(symbol: ts.Symbol | undefined, checker: ts.TypeChecker): ts.Expression | undefined {
  const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
  const declaration = (isAlias ? checker.getAliasedSymbol(symbol) : symbol)?.valueDeclaration;
  if (!declaration || !ts.isVariableDeclaration(declaration)) return;
  const list = declaration.parent;
  return list.flags & ts.NodeFlags.Const && ts.isSourceFile(list.parent.parent) ? declaration.initializer : undefined;
}

/** The number that `node` stands for, if it is arithmetic on literals, `Math`'s constants and other such constants. */
function numberOf(node: ts.Node | undefined, checker: ts.TypeChecker): string | undefined {
  if (!node) return;
  const of = (operand: ts.Node | undefined) => numberOf(operand, checker);
  const evaluate = (...terms: (string | undefined)[]) => {
    const value = terms.includes(undefined) ? undefined : runInThisContext(terms.join(" "));
    return typeof value === "number" ? `(${inspect(value)})` : undefined;
  };
  if (ts.isNumericLiteral(node)) return `(${node.text})`;
  if (ts.isIdentifier(node)) return of(initializerOf(checker.getSymbolAtLocation(node), checker));
  if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node)) return of(node.expression);
  if (ts.isPrefixUnaryExpression(node)) return evaluate(ts.tokenToString(node.operator), of(node.operand));
  if (ts.isBinaryExpression(node)) return evaluate(of(node.left), node.operatorToken.getText(), of(node.right));
  if (ts.isPropertyAccessExpression(node) && ["Math", "Number"].includes(node.expression.getText())) {
    return evaluate(node.getText());
  }
}

/** The text of `file` with its constants inlined, and a source map back to it. */
function inline(file: ts.SourceFile, checker: ts.TypeChecker): string {
  const text = new MagicString(file.text);
  function replace(node: ts.Node, value: ts.Node | undefined, prefix = ""): boolean {
    const number = numberOf(value, checker);
    if (number) text.update(node.getStart(), node.end, prefix + number);
    return number !== undefined;
  }
  function visit(node: ts.Node): void {
    if (ts.isTypeNode(node) || ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    if (ts.isShorthandPropertyAssignment(node) && !node.objectAssignmentInitializer) {
      replace(node, initializerOf(checker.getShorthandAssignmentValueSymbol(node), checker), `${node.name.text}: `);
      return;
    }
    const { name, propertyName } = node.parent as Partial<ts.BindingElement>;
    if (ts.isIdentifier(node) && (node === name || node === propertyName)) return;
    // Arithmetic outside functions goes too: a bundler cannot prove it harmless, and would keep what it initialises.
    const mayFold =
      ts.isIdentifier(node) || (!ts.isLiteralExpression(node) && !ts.findAncestor(node, ts.isFunctionLike));
    if (!(mayFold && replace(node, node))) ts.forEachChild(node, visit);
  }
  ts.forEachChild(file, visit);
  const map = text.generateMap({ source: basename(file.fileName), hires: "boundary" });
  return `${text}\n//# sourceMappingURL=${map.toUrl()}`;
}

/** The new text of each file that `entries` reach. */
function inlineAll(entries: string[]): Map<string, string> {
  const options = { module: ts.ModuleKind.Preserve, noLib: true, types: [] };
  const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const program = ts.createProgram(entries, options, host);
  const checker = program.getTypeChecker();
  const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  return new Map(files.map((file) => [resolve(file.fileName), inline(file, checker)]));
}

/** An esbuild plugin. Builds that run together, one for each format, share the work. */
export function inlineConstants(entries: string[]): Plugin {
  let shared: Map<string, string> | undefined;
  return {
    name: "inline-constants",
    setup(build) {
      shared ??= inlineAll(entries);
      const texts = shared;
      build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        texts.has(path) ? { contents: texts.get(path), loader: "ts" } : undefined,
      );
      build.onEnd(() => {
        shared = undefined;
      });
    },
  };
}
