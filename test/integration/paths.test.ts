import { testPublishedLengths } from "../nav/published.js";

testPublishedLengths({ tiles: Infinity, weightedTiles: 200, voxels: 1000 });
