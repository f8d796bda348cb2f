// Maps with what the public ones lack: tiles that overlap, every flip, tints, and each order and stagger.

import { csvLayer, D, H, R, tmx, V } from "../../formats/tiled-files.js";
import { Random } from "../../support/random.js";

const TILESETS = `
  <tileset firstgid="1" name="large" tilewidth="24" tileheight="30" margin="2" spacing="1">
    <tileoffset x="-3" y="5"/><image source="large.png" trans="ff00ff"/>
    <tile id="1"><animation><frame tileid="5" duration="100"/><frame tileid="7" duration="100"/></animation></tile>
  </tileset>
  <tileset firstgid="101" name="props" tilewidth="40" tileheight="40" tilecount="2" columns="0" objectalignment="center">
    <tile id="0"><image source="tree.png" width="20" height="40"/></tile>
    <tile id="7"><image source="rock.png" width="10" height="6"/></tile>
    <tile id="8"><image source="unsized.png"/></tile>
  </tileset>`;

function cells(seed, share, flags) {
  const random = new Random(seed);
  const gid = () => flags.reduce((sum, flag) => sum + (random.chance(0.5) ? flag : 0), random.pick([1, 2, 3, 9, 108]));
  return `<data encoding="csv">${Array.from({ length: 81 }, () => (random.chance(share) ? gid() : 0))}</data>`;
}

/** Everything in it lies on whole pixels, unless `flags` turn hexagons or `objects` say otherwise. */
export function scene(map, { flags = [H, V, D], objects = "", ground = "" } = {}) {
  return tmx(
    `${TILESETS}
    <imagelayer name="Sky" offsetx="12" offsety="-9" tintcolor="#80c0ff"><image source="sky.png" trans="ff00ff"/></imagelayer>
    <layer name="Ground" width="9" height="9" ${ground}>${cells(1, 1, flags)}</layer>
    <objectgroup name="Sorted" offsetx="4">
      <object gid="${H + 3}" x="48" y="80"/><object gid="${V + 4}" x="32" y="64"/><object gid="101" x="48" y="64"/>
      <object gid="4" x="16" y="16" visible="0"/>${objects}
    </objectgroup>
    <group name="Over" offsetx="6" offsety="-4" opacity="0.8" tintcolor="#ff8040">
      <layer name="Roofs" width="9" height="9" offsety="2">${cells(2, 0.2, flags)}</layer>
      <objectgroup name="Listed" draworder="index" tintcolor="#c0ffff80">
        <object gid="2" x="112" y="128"/><object gid="101" x="112" y="112" width="40" height="80"/>
      </objectgroup>
      <layer name="Hidden" width="9" height="9" visible="0">${cells(3, 1, flags)}</layer>
    </group>`,
    { width: 9, height: 9, ...map },
  );
}

const STAGGERS = ["x", "y"].flatMap((staggeraxis) =>
  ["odd", "even"].map((staggerindex) => ({ staggeraxis, staggerindex })),
);
const HEXAGONAL = { orientation: "hexagonal", tilewidth: 20, hexsidelength: 8 };
const ISOMETRIC = { orientation: "isometric", tilewidth: 32 };
const TURNED = '<object gid="3" x="90" y="60" width="60" height="45" rotation="25"/>';

export const EXACT_MAPS = Object.fromEntries([
  ...["right-down", "right-up", "left-down", "left-up"].map((renderorder) => [renderorder, scene({ renderorder })]),
  ["isometric", scene(ISOMETRIC)],
  ...STAGGERS.flatMap((stagger) => {
    const name = Object.values(stagger).join("-");
    return [
      [`hexagonal-${name}`, scene({ ...HEXAGONAL, ...stagger }, { flags: [H, V] })],
      [`staggered-${name}`, scene({ orientation: "staggered", tilewidth: 32, ...stagger })],
    ];
  }),
  ["staggered-odd-size", scene({ orientation: "staggered", tilewidth: 33, tileheight: 17 })],
  ["negative-size", scene({}, { objects: '<object gid="3" x="90" y="60" width="-24" height="30"/>' })],
  ["unsized-image", tmx(TILESETS + csvLayer([[109, H + 109]]))],
  ["repeated-image", tmx('<imagelayer repeatx="1" offsetx="21"><image source="sky.png"/></imagelayer>')],
]);

export const TURNED_MAPS = {
  "turned-hexagons": scene(HEXAGONAL, { flags: [H, V, D, R] }),
  "turned-object": scene({}, { objects: TURNED }),
  "turned-isometric-object": scene(ISOMETRIC, { objects: TURNED }),
};
