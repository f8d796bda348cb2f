import type { Vec3 } from "../../query/types.js";
import type { Budget } from "../budget.js";
import type { Fields } from "../files/fields.js";
import { point } from "../shapes/affine.js";
import { type Legend, TileCatalog } from "./tiles.js";

export interface LayerDefinition {
  readonly parallax: Vec3;
  readonly parallaxScaling: boolean;
  /** Where a picture lies in a cell of another size, from 0 to 1. */
  readonly tilePivot: Vec3;
  readonly legend?: Legend;
}

/** Later versions repeat the first four in each entity. */
export interface EntityDefinition {
  readonly size?: Vec3;
  readonly pivot?: Vec3;
  readonly tags: readonly string[];
  readonly color: string;
  readonly tileOpacity: number;
  readonly tileRenderMode: string;
  readonly nineSliceBorders: readonly number[];
}

/** What the levels of a project share. A definition that is missing reads as an empty one. */
export class Definitions {
  readonly catalog: TileCatalog;
  readonly #layers: Map<unknown, LayerDefinition>;
  readonly #entities: Map<unknown, EntityDefinition>;

  constructor(source: Fields, budget: Budget) {
    const layers = source.children("layers", "layer");
    for (const layer of layers) budget.spend("object", 1 + layer.array("intGridValues", []).length, layer);
    this.catalog = new TileCatalog(source.children("tilesets", "tileset"), layers);
    this.#layers = new Map(layers.map((it) => [it.number("uid"), readLayerDefinition(it, this.catalog.legendOf(it))]));
    this.#entities = new Map(
      source.children("entities", "entity").map((it) => [it.number("uid"), readEntityDefinition(it)]),
    );
  }

  ofLayer(layer: Fields): LayerDefinition {
    return this.#layers.get(layer.values.layerDefUid) ?? readLayerDefinition(layer.within({}, "definition"));
  }

  ofEntity(entity: Fields): EntityDefinition {
    return this.#entities.get(entity.values.defUid) ?? readEntityDefinition(entity.within({}, "definition"));
  }
}

function readLayerDefinition(source: Fields, legend?: Legend): LayerDefinition {
  // LDtk's factor is how far a layer keeps up with the view.
  const parallax = point(1 - source.number("parallaxFactorX", 0), 1 - source.number("parallaxFactorY", 0));
  return {
    parallax,
    parallaxScaling: (parallax.x !== 1 || parallax.y !== 1) && source.flag("parallaxScaling", true),
    tilePivot: point(source.number("tilePivotX", 0), source.number("tilePivotY", 0)),
    legend,
  };
}

function readEntityDefinition(source: Fields): EntityDefinition {
  const mode = source.text("tileRenderMode", "FitInside");
  const [top, right, bottom, left] = source.array("nineSliceBorders", []);
  const borders = source.within({ top, right, bottom, left }, "nineSliceBorders");
  return {
    size: source.has("width") ? point(source.number("width"), source.number("height")) : undefined,
    pivot: source.has("pivotX") ? point(source.number("pivotX"), source.number("pivotY")) : undefined,
    tags: readTags(source, "tags"),
    color: source.text("color", ""),
    tileOpacity: source.number("tileOpacity", 1),
    // Its name up to 0.8.0.
    tileRenderMode: mode === "Crop" ? "Cover" : mode,
    nineSliceBorders: Object.keys(borders.values).map((side) => borders.number(side, 0)),
  };
}

export function readTags(owner: Fields, key: string): string[] {
  return owner.array(key, []).map((tag) => {
    if (typeof tag !== "string") throw owner.wrong(key, "an array of text");
    return tag;
  });
}
