import { Convex } from "../../geometry/convex.js";
import { Mapping } from "../../geometry/mapping.js";
import { IDLE, Pool } from "../../internal/pool.js";
import type { Capable } from "../capabilities.js";
import { Extent } from "../extent.js";
import { ID, ITEM_STRIDE } from "../results/rows.js";
import type { MovedPose } from "../search/frames.js";
import type { Probe } from "../search/probe.js";
import { acquireProbe, releaseProbe } from "../search/probe-pool.js";
import { prepare } from "../search/run.js";
import { OVERLAP, REGION } from "../search/search.js";
import type { SpatialQuery } from "../spatial-query.js";
import type { View } from "../views/view.js";
import type { Survey } from "./survey.js";
import { Thing, WHOLE } from "./thing.js";

/** Where the walk is: a structure or view, and the search in its coordinates. */
class Level extends Thing {
  readonly region = new Convex();
  mask = 0;
  /** A view around it gives it a pose. */
  isPosed = false;
  /** The instance that has been visited out of turn, or -1. */
  visited = -1;
}

/** Walks down through a world's views, and lists the things in a region that can move. It calls no filter. */
export class Surveyor {
  /** In the world's coordinates. */
  readonly region = new Convex();
  readonly #levels = new Pool(() => new Level());
  #level: Level = IDLE;
  #survey: Survey = IDLE;
  #sought: Thing | null = null;
  readonly #extent = new Extent();
  readonly #inverse = new Mapping();

  /** It lists `sought` too, however far that has gone. */
  run(world: SpatialQuery, sought: Thing | null, out: Survey): void {
    const top = this.#levels.at(0);
    top.pose.matrix[0] = top.pose.matrix[4] = top.pose.matrix[8] = 1;
    top.region.copyBounds(this.region);
    top.mask = out.mask;
    out.clear();
    this.#survey = out;
    this.#sought = sought;
    try {
      this.#explore(world, top);
    } finally {
      this.#survey = this.#level = IDLE;
      this.#sought = null;
    }
    out.sort();
  }

  /** In place of `descend`. */
  descend({ segment }: Probe, part: SpatialQuery, pose: MovedPose | null, key: number): void {
    const level = this.#enter(key, segment);
    if (pose !== null) {
      const { after } = level.pose;
      level.isPosed = true;
      level.pose.mapPoint(pose.position as typeof after, after);
      this.#inverse.after.setScaled(pose.position, -1);
      level.region.setMoved(level.region, this.#inverse.after);
    }
    this.#explore(part, level);
  }

  /** In place of `descendTurned`. */
  descendTurned(part: SpatialQuery, pose: Mapping, key: number, mask: number): void {
    const outer = this.#level;
    if (key === outer.visited) return;
    const level = this.#enter(key, key);
    const { matrix, after } = level.pose;
    for (let column = 0; column < 3; column++) {
      after.load(pose.matrix, column);
      after.setTransformed(outer.pose.matrix, after);
      after.store(matrix, column);
    }
    outer.pose.mapPoint(pose.after, after);
    this.#inverse.invert(pose);
    this.#inverse.mapBounds(level.region, level.region);
    level.isPosed = true;
    level.mask = mask;
    this.#explore(part, level);
  }

  #enter(key: number, name: number): Level {
    const outer = this.#level;
    const { depth } = outer;
    const level = this.#levels.at(depth + 1);
    level.copyFrame(outer);
    level.views[depth] = outer.source;
    level.keys[depth] = key;
    level.names[depth] = name;
    level.depth = depth + 1;
    level.region.copyBounds(outer.region);
    level.mask = outer.mask;
    level.isPosed = outer.isPosed;
    return level;
  }

  #explore(part: Capable, level: Level): void {
    const outer = this.#level;
    const { parts } = part as View;
    const sought = this.#sought;
    const isOnTheWay = sought !== null && level.leadsTo(sought);
    const isSought = isOnTheWay && part === (level.depth < sought.depth ? sought.views[level.depth] : sought.source);
    this.#level = level;
    level.source = part;
    level.visited = -1;
    try {
      if (part.isGroup) for (let i = 0; i < parts.length; i++) this.#explore(parts[i], this.#enter(i, -1));
      else if (parts !== undefined || part.loadBody !== undefined) this.#search(part, level, isSought ? sought : null);
      else if (level.isPosed) this.#addWhole(part, level, isSought);
    } finally {
      level.release();
      this.#level = outer;
    }
  }

  #search(part: Capable, level: Level, sought: Thing | null): void {
    const probe = acquireProbe();
    try {
      prepare(part, probe, REGION, OVERLAP, undefined);
      probe.mask = level.mask;
      probe.callerShape.copyBounds(level.region);
      probe.surveyor = this;
      if (sought !== null && part.searchInstance !== undefined) {
        part.searchInstance(probe, sought.names[level.depth]);
        level.visited = sought.names[level.depth];
      }
      probe.start(part);
      if (part.loadBody === undefined) return;
      const { items, count } = probe.rows;
      if (sought !== null) this.#addBody(part, level, sought.id);
      for (let at = ID; at < count * ITEM_STRIDE; at += ITEM_STRIDE) {
        if (items[at] !== sought?.id) this.#addBody(part, level, items[at]);
      }
    } finally {
      probe.surveyor = null;
      releaseProbe(probe);
    }
  }

  #addBody(part: Capable, level: Level, id: number): void {
    if (!part.loadBody?.(id, level.shape)) return;
    level.id = id;
    level.isBody = true;
    this.#survey.add().copy(level);
  }

  #addWhole(part: Capable, level: Level, isSought: boolean): void {
    const { region, shape } = level;
    const { min, max } = this.#extent;
    part.measure(this.#extent);
    const isBelow = max.x < region.minX || max.y < region.minY || max.z < region.minZ;
    if (!isSought && (isBelow || min.x > region.maxX || min.y > region.maxY || min.z > region.maxZ)) return;
    shape.setCorners(min, max);
    level.id = WHOLE;
    level.isBody = false;
    this.#survey.add().copy(level);
  }
}
