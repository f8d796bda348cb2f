// The level is made of a few of Babylon's shapes.
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinderVertexData } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import type { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";

export interface Piece {
  name: string;
  color: string;
  data: VertexData;
}

/** Pieces as one mesh, with the piece that each triangle came from. */
export interface Solid {
  positions: number[];
  indices: number[];
  owners: Piece[];
}

export const box = (width: number, height: number, depth: number): VertexData =>
  CreateBoxVertexData({ width, height, depth });
export const ball = (diameter: number, segments = 8): VertexData => CreateSphereVertexData({ diameter, segments });
export const drum = (diameter: number, height: number, tessellation = 20, diameterTop = diameter): VertexData =>
  CreateCylinderVertexData({ diameter, diameterTop, height, tessellation });

export function piece(name: string, color: string, data: VertexData, x: number, y: number, z: number): Piece {
  return { name, color, data: data.transform(Matrix.Translation(x, y, z)) };
}

export function join(...pieces: Piece[]): Solid {
  const solid: Solid = { positions: [], indices: [], owners: [] };
  for (const piece of pieces) {
    const first = solid.positions.length / 3;
    solid.positions.push(...(piece.data.positions ?? []));
    for (const index of piece.data.indices ?? []) solid.indices.push(first + index);
    while (solid.owners.length < solid.indices.length / 3) solid.owners.push(piece);
  }
  return solid;
}
