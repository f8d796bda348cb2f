// Links the names in the guides to the reference, so that their Markdown can stay plain.

import { MarkdownEvent, ReflectionKind } from "typedoc";
import { inlineOptions } from "./options.js";

const AFTER_TYPEDOC = -1000;

/** Renderers and editors have these too, and the guides mostly mean theirs. */
const SHARED_NAMES = /^(Bounds|Capsule|Circle|Frustum|Polygon|Ray|Sphere|Tile)$/;

/** A span of inline code; or an element to step over, since no link may go in it. */
const CODE = /<(a|pre|h\d)\b[\s\S]*?<\/\1>|<code>([^<]*)<\/code>/g;

/** `TileGrid`, `new Mover(world)`, `BspTree.fromBytes`, `partitia/grid`. */
const NAME = /^(?:new )?([\w/]+)(?:\.(\w+))?(\(.*\))?$/;

function catalogue(project, router) {
  const modules = project.getChildrenByKind(ReflectionKind.Module);
  const exported = modules.flatMap(({ children }) => children).filter((it) => !it.isReference());
  const declared = exported.flatMap((it) => it.children ?? []).filter((it) => !it.inheritedFrom && !it.overwrites);
  const members = [
    ...declared.map((target) => ({ name: target.name, target })),
    ...inlineOptions(project).map(({ field, callee }) => ({ name: field.name, target: callee })),
  ];
  return {
    exports: new Map([...modules, ...exported].map((it) => [it.name, it])),
    members: members.filter(({ target }) => router.hasUrl(target)),
  };
}

const ownerOf = (target) => (target.kindOf(ReflectionKind.Function) ? target : target.parent);

/**
 * A member or option without its class. A plain word such as `size` could be anyone's, so it must be a call or in
 * camel case. Several owners are told apart by the call's first argument, and then by which of them the page names.
 */
function soleMember(members, name, call, html) {
  if (call === undefined && !/^[a-z]+[A-Z]/.test(name)) return undefined;
  const argument = call?.match(/\w+/)?.[0];
  const clues = [
    ({ signatures }) => argument && signatures?.some(({ parameters }) => parameters?.[0]?.name === argument),
    (target) => html.includes(`<code>${ownerOf(target).name}</code>`),
  ];
  let found = members.filter((member) => member.name === name).map(({ target }) => target);
  for (const clue of clues) if (found.some(clue)) found = found.filter(clue);
  return new Set(found.map(ownerOf)).size === 1 ? found[0] : undefined;
}

function resolve({ exports, members }, code, html) {
  const [, name, member, call] = code.match(NAME) ?? [];
  if (!name || SHARED_NAMES.test(name)) return undefined;
  const target = exports.get(name);
  if (member) return target?.getChildByName([member]) ?? target;
  return target ?? soleMember(members, name, call, html);
}

export function linkNames({ renderer }) {
  let names;
  const link = (event) => {
    const { parsedText: html, page } = event;
    if (!page.model.isDocument?.() && !page.model.isProject?.()) return;
    names ??= catalogue(page.project, renderer.router);
    event.parsedText = html.replace(CODE, (element, _, code) => {
      const target = code && resolve(names, code, html);
      return target ? `<a href="${renderer.router.relativeUrl(page.model, target)}">${element}</a>` : element;
    });
  };
  renderer.on(MarkdownEvent.PARSE, link, AFTER_TYPEDOC);
}
