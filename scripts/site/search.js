// TypeDoc's search lists only what has an address, and a guide only as a whole. This adds options and sections.

import { DeclarationReflection, DocumentReflection, IndexEvent, KindRouter, ReflectionKind, Slugger } from "typedoc";
import { inlineOptions } from "./options.js";

/** The address of each entry that exists only in the search. */
const addresses = new WeakMap();

class SiteRouter extends KindRouter {
  getFullUrl(target) {
    return addresses.get(target) ?? super.getFullUrl(target);
  }
}

/** A guide's opening, which has no heading, and then its sections. */
function sectionsOf(guide) {
  const markdown = guide.content.map(({ text }) => text).join("");
  const sections = [{ text: "" }];
  let inCode = false;
  for (const line of markdown.split("\n")) {
    if (line.startsWith("```")) inCode = !inCode;
    const heading = inCode ? undefined : line.match(/^#+ (.+)/)?.[1];
    if (heading) sections.push({ heading: heading.replace(/`|\[|\]\(.*?\)/g, ""), text: "" });
    else sections.at(-1).text += `${line.replace(/\]\(.*?\)/g, "")}\n`;
  }
  return sections;
}

function prepareIndex(index, project, router) {
  const add = (entry, address, fields = {}) => {
    addresses.set(entry, address);
    index.searchResults.push(entry);
    index.searchFields.push(fields);
  };

  // The list shows ten results, which the copies of one inherited member would fill.
  for (let at = index.searchResults.length - 1; at >= 0; at--) {
    const entry = index.searchResults[at];
    if (entry.inheritedFrom || entry.isDocument()) index.removeResult(at);
  }

  for (const { field, callee } of inlineOptions(project)) {
    if (!router.hasUrl(callee)) continue;
    const owner = callee.kindOf(ReflectionKind.Constructor) ? callee.parent : callee;
    const entry = new DeclarationReflection(field.name, ReflectionKind.Property, owner);
    entry.comment = field.comment;
    add(entry, router.getFullUrl(callee));
  }

  for (const guide of project.documents) {
    const slugger = new Slugger({ lowercase: true });
    for (const { heading, text } of sectionsOf(guide)) {
      const entry = new DocumentReflection(heading ?? guide.name, heading ? guide : project, [], {});
      const address = router.getFullUrl(guide) + (heading ? `#${slugger.slug(heading)}` : "");
      add(entry, address, { document: text.replace(/[^\p{L}\p{N}_.]+/gu, " ") });
    }
  }
  // A guide that explains a word comes before a comment that mentions it.
  index.searchFieldWeights.document = 3;
}

export function widenSearch({ renderer }) {
  renderer.defineRouter("site", SiteRouter);
  let project;
  renderer.on("beginRender", (event) => ({ project } = event));
  renderer.on(IndexEvent.PREPARE_INDEX, (index) => prepareIndex(index, project, renderer.router));
}
