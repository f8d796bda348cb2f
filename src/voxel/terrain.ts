import { SOLID } from "../query/constants.js";
import type { CellKind } from "../query/types.js";

/** The layer of the two water kinds. */
export const WATER = 2;

/** Ready-made voxel values for open-world terrain. `terrainKinds` says what they mean. */
export const Terrain: {
  /** Nothing. */
  Air: 0;
  /** The soil at the surface. */
  Ground: 1;
  /** What lies below the soil. */
  Underground: 2;
  /** A paved surface. */
  Road: 3;
  /** Anything built. */
  Wall: 4;
  /** The top layer of water. */
  WaterSurface: 5;
  /** The water below it. */
  Underwater: 6;
} = {
  Air: 0,
  Ground: 1,
  Underground: 2,
  Road: 3,
  Wall: 4,
  WaterSurface: 5,
  Underwater: 6,
};

/** The kinds that go with `Terrain`: full cells that cost 1, with water on `WATER` and the rest on `SOLID`. */
export const terrainKinds: Record<number, CellKind> = /* @__PURE__ */ createTerrainKinds();

// In a function, so that a bundler can drop it.
function createTerrainKinds(): Record<number, CellKind> {
  return {
    [Terrain.Ground]: { layers: SOLID, cost: 1 },
    [Terrain.Underground]: { layers: SOLID, cost: 1 },
    [Terrain.Road]: { layers: SOLID, cost: 1 },
    [Terrain.Wall]: { layers: SOLID, cost: 1 },
    [Terrain.WaterSurface]: { layers: WATER, cost: 1 },
    [Terrain.Underwater]: { layers: WATER, cost: 1 },
  };
}
