// One world out of three structures: a tree for the court, a height field, and instances of a few small trees.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BspTree, combine, HeightField, Instances, type Match, MeshTree } from "partitia";
import { seeded } from "../shared/noise.js";
import { pieces } from "./court.js";
import { door, REACH, scatter, terrain, turntable } from "./meadow.js";
import { join } from "./shapes.js";

export const court = join(...pieces);
export const courtTree = new BspTree(court);
export const ground = new HeightField(terrain);
export const props = new Instances({ dimensions: 3 });
export const world = combine(courtTree, ground, props);

/** By instance id. */
export const names: string[] = [];
export const nameOf = ({ source, instance, id }: Match): string =>
  source === ground ? "meadow" : source === courtTree ? court.owners[id].name : names[instance];

// Each kind has one tree, which a thousand matrices turn, tilt and stretch. The renderer gets the same matrices.
const random = seeded(3);
export const scattered = scatter.map((solid) => {
  const tree = new MeshTree(solid);
  const matrices: Matrix[] = [];
  while (matrices.length < 1000) {
    const [x, z] = [random(-REACH, REACH), random(-REACH, REACH)];
    if (Math.abs(x) < 21 && z > -21 && z < 42) continue;
    const matrix = Matrix.Compose(
      new Vector3(random(0.7, 1.3), random(0.7, 1.5), random(0.7, 1.3)),
      Quaternion.FromEulerAngles(random(-0.12, 0.12), random(0, 2 * Math.PI), random(-0.12, 0.12)),
      new Vector3(x, ground.heightAt(x, z), z),
    );
    props.set(names.push(solid.owners[0].name) - 1, tree, matrix.m);
    matrices.push(matrix);
  }
  return { solid, matrices };
});

export const machines = [
  { solid: door, position: new Vector3(-1.9, 0, 18), angleAt: (time: number) => 1.4 * Math.sin(0.7 * time) },
  { solid: turntable, position: new Vector3(7, 0, 25), angleAt: (time: number) => 0.8 * time },
].map((machine) => ({
  ...machine,
  id: names.push(machine.solid.owners[0].name) - 1,
  tree: new MeshTree(machine.solid),
}));

/** Setting their poses is all it takes: a mover sees what they did, and is pushed or carried. */
export function turnMachines(time: number): void {
  for (const { id, tree, position, angleAt } of machines) {
    props.set(id, tree, { position, rotation: Quaternion.FromEulerAngles(0, angleAt(time), 0) });
  }
}
