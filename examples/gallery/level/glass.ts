import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { PolygonBsp, type Vec } from "partitia";
import { join, type Piece } from "./shapes.js";

/** Makes one mesh of all the glass. Returns what orders it for an eye, which gives the number of its pieces. */
export function createGlass(panes: Piece[]): (eye: Vec) => number {
  const { positions, indices, owners } = join(...panes);
  const bsp = new PolygonBsp({ positions, indices });
  const { count, sources } = bsp.pieces;
  const colors = [...sources].flatMap((source) => {
    const color = [...Color3.FromHexString(owners[source].color).asArray(), 1];
    return [...color, ...color, ...color];
  });
  const order = new Uint32Array(count);
  const corners = Uint32Array.from({ length: 3 * count }, (_, i) => i);

  const mesh = new Mesh("glass");
  mesh.setVerticesData("position", Float32Array.from(bsp.pieces.positions));
  mesh.setVerticesData("color", colors, false, 4);
  mesh.setIndices(corners, null, true);
  mesh.material = Object.assign(new StandardMaterial("glass"), {
    alpha: 0.33,
    backFaceCulling: false,
    disableLighting: true,
    emissiveColor: Color3.White(),
  });

  // The GPU blends triangles in the order of their indices.
  return (eye) => {
    bsp.backToFront({ eye }, order);
    for (let i = 0; i < corners.length; i++) corners[i] = 3 * order[Math.floor(i / 3)] + (i % 3);
    mesh.updateIndices(corners);
    return count;
  };
}
