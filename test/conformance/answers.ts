import { checkAnswer } from "./checks/index.js";
import { ask } from "./queries.js";
import { explained } from "./worlds.js";

/** A result as plain data: null, a hit, or `{ matches, incomplete }`. */
export function snapshot(result) {
  if (result === null) return null;
  return Symbol.iterator in result
    ? { matches: [...result].map(copyOf), incomplete: result.incomplete }
    : copyOf(result);
}

/** As `snapshot`, in an order that is specified and with sources as numbers, so that twins compare equal. */
export function canonical(world, result) {
  const answer = snapshot(result?.sort ? result.sort() : result);
  return withNumberedSources(world, answer);
}

export const answerTo = (world, query, out = undefined) => canonical(world, ask(world.index, query, out));

/** Asks `query` and holds the answer against the brute force. */
export function verify(world, query, outcomes = undefined) {
  const { frustum: _, ...asked } = query;
  const answer = explained(world, asked, () => snapshot(ask(world.index, query)));
  const details = () => ({ ...asked, answer: withNumberedSources(world, answer) });
  explained(world, details, () => checkAnswer(world, query, answer, outcomes));
  return answer;
}

function copyOf(match) {
  const { source, id, cell, offset, segment, instance, distance, t, point, normal, inside, depth, unloaded } = match;
  if (distance === undefined) return { source, id, cell: clone(cell), offset: clone(offset), segment, instance };
  return {
    source,
    id,
    cell: clone(cell),
    offset: clone(offset),
    segment,
    instance,
    distance,
    t,
    point: clone(point),
    normal: clone(normal),
    inside,
    depth,
    unloaded,
  };
}

const clone = ({ x, y, z }) => ({ x, y, z });

function withNumberedSources(world, answer) {
  const number = (match) => ({ ...match, source: world.sources.findIndex(({ index }) => index === match.source) });
  return answer && (answer.matches ? { ...answer, matches: answer.matches.map(number) } : number(answer));
}
