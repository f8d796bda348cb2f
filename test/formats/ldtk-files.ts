export const layer = (type, fields = {}) => ({
  __identifier: type,
  __type: type,
  __cWid: 4,
  __cHei: 2,
  __gridSize: 8,
  __tilesetDefUid: 7,
  layerDefUid: 1,
  ...fields,
});

export const level = (identifier, layerInstances = [], fields = {}) => ({
  identifier,
  worldX: -1,
  worldY: -1,
  pxWid: 32,
  pxHei: 16,
  layerInstances,
  ...fields,
});

export const tile = (x, y, t, fields = {}) => ({ px: [x, y], t, f: 0, ...fields });
export const field = (__identifier, __type, __value) => ({ __identifier, __type, __value });
const picture = (x, y, w, h) => ({ tilesetUid: 7, x, y, w, h });

/** The IntGrid values end at 3, so the tileset's six tiles are 4 to 9. */
export const project = (fields) => ({
  worldLayout: "Free",
  levels: [],
  worlds: [],
  defs: {
    layers: [
      {
        uid: 1,
        intGridValues: [
          { value: 3, identifier: "lava", color: "#FF0000", tile: picture(1, 1, 8, 8) },
          { value: 1, identifier: "rock", color: "#808080", tile: null },
        ],
      },
    ],
    tilesets: [
      {
        uid: 7,
        relPath: "art/cave.png",
        __cWid: 3,
        __cHei: 2,
        tileGridSize: 8,
        padding: 1,
        spacing: 2,
        enumTags: [{ enumValueId: "Ice", tileIds: [4] }],
        customData: [{ tileId: 4, data: "slippery" }],
      },
    ],
  },
  ...fields,
});

const entity = (iid, __tile, fieldInstances = []) => ({
  __identifier: "Bat",
  iid,
  px: [12, 8],
  __pivot: [0.5, 1],
  width: 4,
  height: 6,
  __tile,
  fieldInstances,
});

const place = { worldX: -64, worldY: 32 };

/** A project with its level in a file apart. */
export const CAVE = {
  "cave.ldtk": project({ levels: [level("Höhle", null, { ...place, externalRelPath: "cave/Höhle.ldtkl" })] }),
  "cave/Höhle.ldtkl": level(
    "Höhle",
    [
      layer("Entities", {
        __pxTotalOffsetX: 2,
        entityInstances: [
          entity("a", picture(11, 11, 8, 8), [field("patrol", "Array<Point>", [{ cx: 1, cy: 0 }])]),
          entity("b", picture(1, 1, 18, 8)),
          entity("c", null),
        ],
      }),
      layer("Tiles", {
        visible: false,
        __opacity: 0.5,
        gridTiles: [tile(8, 0, 0, { f: 3 }), tile(8, 0, 4), tile(0, 0, 1)],
      }),
      layer("IntGrid", { intGridCsv: [0, 0, 0, 3, 1, 1, 1, 1], autoLayerTiles: [tile(0, 8, 2)] }),
      layer("AutoLayer", { __pxTotalOffsetY: -8, autoLayerTiles: [tile(24, 8, 5)] }),
    ],
    { ...place, fieldInstances: [field("music", "FilePath", "sound/drip.ogg"), field("名前", "String", null)] },
  ),
};
