export const vec = (x, y, z) => ({ x, y, z });

/** Mesh data for triangles given as three [x, y, z] each. */
export const soup = (triangles) => ({ positions: triangles.flat(2) });

export const ids = (list) => Array.from(list, ({ id }) => id);
export const sortedIds = (list) => ids(list).sort((a, b) => a - b);

/** Ways to place a scene: each axis in each role, mirrored or not, at three scales. `place` maps [x, y, z]. */
export const FRAMES = [0, 1, 2].flatMap((turn) =>
  [1, -1].flatMap((sign) =>
    [1, 1e-6, 1e6].map((scale) => {
      const place = (point) => point.map((_, axis) => point[(axis + turn) % 3] * sign * scale);
      return {
        name: `turn ${turn}, scale ${sign * scale}`,
        scale,
        at: (x, y, z) => vec(...place([x, y, z])),
        mesh: (triangles) => soup(triangles.map((corners) => corners.map(place))),
      };
    }),
  ),
);

export const quad = (a, b, c, d) => [
  [a, b, c],
  [a, c, d],
];

/** The surface of the cube from 0 to `cells`, made of unit squares. */
export function cube(cells = 1) {
  const triangles = [];
  for (let axis = 0; axis < 3; axis++) {
    for (const side of [0, cells]) {
      const corner = (u, v) => [0, 1, 2].map((i) => [side, u, v][(i + axis) % 3]);
      for (let u = 0; u < cells; u++) {
        for (let v = 0; v < cells; v++) {
          triangles.push(...quad(corner(u, v), corner(u + 1, v), corner(u + 1, v + 1), corner(u, v + 1)));
        }
      }
    }
  }
  return triangles;
}

/** Radius 1 around the y axis, from 0 to 1, with caps that fan out from the axis. */
export function prism(sides) {
  const rim = (side, y) => {
    const angle = (2 * Math.PI * (side % sides)) / sides;
    return [Math.cos(angle), y, Math.sin(angle)];
  };
  return Array.from({ length: sides }, (_, i) => [
    ...quad(rim(i, 0), rim(i + 1, 0), rim(i + 1, 1), rim(i, 1)),
    ...[0, 1].map((y) => [[0, y, 0], rim(i, y), rim(i + 1, y)]),
  ]).flat();
}

/** Turns a point by 0.3 radians about (1, 2, 3). */
export function turn(point) {
  const axis = [1, 2, 3].map((value) => value / Math.sqrt(14));
  const along = axis.reduce((sum, value, i) => sum + value * point[i], 0);
  return point.map((value, i) => {
    const across = axis[(i + 1) % 3] * point[(i + 2) % 3] - axis[(i + 2) % 3] * point[(i + 1) % 3];
    return value * Math.cos(0.3) + across * Math.sin(0.3) + axis[i] * along * (1 - Math.cos(0.3));
  });
}

/** Closed and convex, though a plane along its upper strips cuts all the lower ones, and the other way round. */
export function pillow(strips) {
  const bulge = (i) => [(2 * i) / strips - 1, 0.1 * (1 - ((2 * i) / strips - 1) ** 2)];
  const top = Array.from({ length: strips }, (_, i) => {
    const [a, b] = [bulge(i), bulge(i + 1)];
    const ends = [-1, 1].map((z) => [[0, 0], a, b].map((point) => [...point, z]));
    return [...quad([...a, -1], [...b, -1], [...b, 1], [...a, 1]), ...ends];
  }).flat();
  return [...top, ...top.map((corners) => corners.map(([x, y, z]) => [z, -y, x]))];
}
