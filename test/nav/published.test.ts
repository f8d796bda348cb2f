import { testPublishedLengths } from "./published.js";

testPublishedLengths({ tiles: 40, weightedTiles: 2, voxels: 10 });
