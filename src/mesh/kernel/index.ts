// The SIMD kernel of `MeshTree`, in AssemblyScript. It only rules triangles out, in Float32 and with margins.

export { build } from "./build";
export { refit } from "./refit";
export { nextInPlanes, nextNear, nextOnRay, nextSwept } from "./traverse";
