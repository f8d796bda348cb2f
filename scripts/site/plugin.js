import { readFileSync } from "node:fs";
import { Application, Comment, Converter, JSX, ReflectionKind } from "typedoc";
import { linkNames } from "./links.js";
import { widenSearch } from "./search.js";

const BEFORE_TYPEDOC = 1000;

/** Heads each module's page with the name that users import. */
function nameSubpaths({ project }) {
  for (const module of project.getChildrenByKind(ReflectionKind.Module)) module.name = `partitia/${module.name}`;
}

/** An override marked `@internal` stays out of the built types, but a public method must stay on its class's page. */
function showOverrides({ project }) {
  const partsOf = (method) => [method, ...(method.signatures ?? [])];
  const isInternal = (method) => partsOf(method).some(({ comment }) => comment?.hasModifier("@internal"));
  const methods = project.getReflectionsByKind(ReflectionKind.Method);
  const queries = methods.filter((method) => method.parent.name === "SpatialQuery" && !isInternal(method));
  const overrides = methods.filter((it) => it.overwrites && queries.some(({ name }) => name === it.name));
  for (const part of overrides.filter(isInternal).flatMap(partsOf)) part.comment = undefined;
}

/** Guides come in the order of the README's closing table. Any that it does not link follow. */
function orderGuides({ project }) {
  const readme = readFileSync("README.md", "utf8");
  const rank = ({ name }) => readme.lastIndexOf(`(${name}.md)`) + 1 || readme.length;
  project.documents.sort((a, b) => rank(a) - rank(b));
  project.childrenIncludingDocuments = [...project.documents, ...project.children];
}

/** A guide goes by its first heading, not by its file's name. The page prints that title itself. */
function titleGuides({ project }) {
  for (const guide of project.documents ?? []) {
    const [opening] = guide.content;
    const heading = opening.text.match(/^# (.+)\n/);
    if (heading === null) continue;
    guide.name = heading[1];
    opening.text = opening.text.slice(heading[0].length);
  }
}

/** The `navigationLinks` option takes only absolute addresses, and the site may be served from any folder. */
function siteLinks(context, attributes) {
  const pages = { "API reference": "modules.html#modules", "Playable examples": "gallery/index.html" };
  const link = ([text, page]) => JSX.createElement("a", { href: context.relativeURL(page) }, text);
  return JSX.createElement("nav", attributes, Object.entries(pages).map(link));
}

const sidebarLinks = (context) => siteLinks(context, { id: "tsd-sidebar-links", class: "tsd-navigation" });

/** A phone hides the sidebar. */
const frontLinks = (context) => context.page.url === "index.html" && siteLinks(context, { class: "front-links" });

/** An option has a comment of its own, or the comment of its function names it. */
function undocumentedOptions(parameter) {
  const text = [parameter, parameter.parent].map(({ comment }) => Comment.combineDisplayParts(comment?.summary)).join();
  const fields = parameter.type?.declaration?.children ?? [];
  return fields.filter((field) => !field.hasComment() && !text.includes(`\`${field.name}\``));
}

/** TypeDoc's own check passes over options, and would want a second comment on every setter. */
function checkComments(project, logger) {
  const options = project.getReflectionsByKind(ReflectionKind.Parameter).filter(({ name }) => name === "options");
  const accessors = project.getReflectionsByKind(ReflectionKind.Accessor);
  const missing = [
    ...options.flatMap(undocumentedOptions),
    ...accessors.filter((it) => ![it, it.getSignature, it.setSignature].some((part) => part?.hasComment())),
  ];
  for (const member of missing) logger.validationWarning(`${member.getFriendlyFullName()} has no comment`);
}

export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, showOverrides, BEFORE_TYPEDOC);
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, nameSubpaths);
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, orderGuides);
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, titleGuides);
  app.renderer.hooks.on("sidebar.begin", sidebarLinks);
  app.renderer.hooks.on("content.begin", frontLinks);
  linkNames(app);
  widenSearch(app);
  app.on(Application.EVENT_VALIDATE_PROJECT, (project) => checkComments(project, app.logger));
}
