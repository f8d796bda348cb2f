import * as THREE from "three";
import { canvas, onResize, requireWebGL } from "./page.js";

/** A three.js scene that fills the window and fades into `haze` at the distance `sight`. */
export function createStage(haze: string, sight: number) {
  requireWebGL();
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  const camera = new THREE.PerspectiveCamera(62, 1, 0.1, 1000);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(haze);
  scene.fog = new THREE.Fog(haze, 0.4 * sight, sight);
  onResize((width, height) => {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.fov = width < height ? 80 : 62;
    camera.updateProjectionMatrix();
  });
  return { scene, camera, render: () => renderer.render(scene, camera) };
}
