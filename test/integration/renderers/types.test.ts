import ts from "typescript";
import { expect, test } from "vitest";

test("three.js and Pixi objects type-check as they are", () => {
  const file = "test/integration/renderers/answers.test.ts";
  const program = ts.createProgram([file], {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
    paths: { partitia: [ts.sys.resolvePath("src/index.ts")] },
  });
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
});
