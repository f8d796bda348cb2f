import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";

// V8 fixes the size of a class's objects when it makes the seventh. If the others have been collected by then, as from
// one level to the next, it leaves no room for fields. A #private field past the fifteenth then turns each object into a
// hash table, which made a path search seven times slower. Declare such fields first, or make them `private`.
const MAX_SLOTS = 15;

const { AbstractKeyword, DeclareKeyword, ExtendsKeyword, StaticKeyword } = ts.SyntaxKind;
const isPrivate = ({ name }) => name !== undefined && ts.isPrivateIdentifier(name);
const takesRoom = ({ modifiers }) =>
  !modifiers?.some(({ kind }) => [AbstractKeyword, DeclareKeyword, StaticKeyword].includes(kind));

/** The classes with a #private slot too far on. */
function classesAtRisk(sources: string[]) {
  const classes = sources.flatMap((text) =>
    ts.createSourceFile("", text, ts.ScriptTarget.Latest).statements.filter(ts.isClassDeclaration),
  );
  function slotsOf(node) {
    if (node === undefined) return [];
    const base = node.heritageClauses?.find(({ token }) => token === ExtendsKeyword)?.types[0].expression.text;
    const members = node.members.filter(takesRoom);
    // All of a class's #methods share one slot.
    const brand = members.some((member) => isPrivate(member) && !ts.isPropertyDeclaration(member)) ? [true] : [];
    const inherited = slotsOf(classes.find(({ name }) => name.text === base));
    return [...inherited, ...brand, ...members.filter(ts.isPropertyDeclaration).map(isPrivate)];
  }
  return classes.filter((node) => slotsOf(node).lastIndexOf(true) >= MAX_SLOTS).map(({ name }) => name.text);
}

test("no class has a #private field so late that V8 could keep its objects as hash tables", () => {
  const fields = Array.from({ length: MAX_SLOTS }, (_, i) => `field${i} = 0;`).join("");
  expect(
    classesAtRisk([`class A { #a; ${fields} }`, `class B { ${fields} }`, "class C extends B { #c() {} }"]),
  ).toEqual(["C"]);

  const root = new URL("../../src/", import.meta.url);
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
  expect(classesAtRisk(files.map((file) => readFileSync(new URL(file, root), "utf8")))).toEqual([]);
});
