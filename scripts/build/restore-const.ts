// esbuild writes each top-level `const` and class as a `var`. V8 folds only a `const` into hot code, which for scratch
// arrays and classes is worth a tenth of a query's time where the package runs unbundled.

import MagicString, { type SourceMap } from "magic-string";
import ts from "typescript";

const { FirstAssignment, LastAssignment, MinusMinusToken, PlusPlusToken } = ts.SyntaxKind;

/** What `node` assigns to, if anything: a name, a member or a pattern. */
function targetOf(node: ts.Node): ts.Node | undefined {
  if (ts.isForInStatement(node) || ts.isForOfStatement(node)) return node.initializer;
  if (ts.isBinaryExpression(node)) {
    const { kind } = node.operatorToken;
    return kind >= FirstAssignment && kind <= LastAssignment ? node.left : undefined;
  }
  const isUnary = ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node);
  return isUnary && [PlusPlusToken, MinusMinusToken].includes(node.operator) ? node.operand : undefined;
}

/** Every name that may be assigned to, in any scope. One too many only leaves a `var` as it is. */
function assignedNames(file: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  function note(target: ts.Node): void {
    if (ts.isIdentifier(target)) names.add(target.text);
    else if (!ts.isPropertyAccessExpression(target) && !ts.isElementAccessExpression(target)) target.forEachChild(note);
  }
  function visit(node: ts.Node): void {
    const target = targetOf(node);
    if (target) note(target);
    node.forEachChild(visit);
  }
  visit(file);
  return names;
}

/** An enum becomes a function that is called on the spot with its own variable, which a `const` would not allow. */
const mayBeEnum = (value: ts.Expression): boolean =>
  ts.isCallExpression(value) && ts.isParenthesizedExpression(value.expression);

/** Makes a `const` of each top-level `var` in esbuild's output that keeps its first value. */
export function restoreConst(code: string, path: string): { code: string; map: SourceMap } {
  const file = ts.createSourceFile(path, code, ts.ScriptTarget.Latest);
  const assigned = assignedNames(file);
  const isConstant = ({ name, initializer }: ts.VariableDeclaration) =>
    ts.isIdentifier(name) && !assigned.has(name.text) && initializer && !mayBeEnum(initializer);
  const text = new MagicString(code);
  for (const { declarationList: list } of file.statements.filter(ts.isVariableStatement)) {
    if (list.flags & ts.NodeFlags.BlockScoped || !list.declarations.every(isConstant)) continue;
    const start = list.getStart(file);
    text.update(start, start + "var".length, "const");
  }
  return { code: text.toString(), map: text.generateMap({ source: path, hires: "boundary" }) };
}
