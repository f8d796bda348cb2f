/** Each job, with the rows of the peers that do it. The one that comes out worst for us is the headline. */
const HEADLINES = [
  ["Move 100,000 boxes, all over a plane or in clusters, and list their pairs", /^bodies frame, bulk/],
  ["Move 10,000 equal circles and list their pairs", /^bodies pairs of 10k circles/],
  ["Find the 100 points in a circle, among 100,000", /^bodies circle query, finding 100$/],
  ["First hit of a ray in a building of 100,000 triangles", /^MeshTree rays, .*building/],
  ["Sweep a capsule through that building", /^MeshTree capsules, building/],
  ["One move of a character in that building", /^mover, capsule in a building/],
  ["First hit of a ray among 5,000 turned props", /^scenes rays, 5,000 props, Rapier/],
  ["First hit of a ray in voxel hills, up to 8 long", /^voxels rays, 8 long$/],
  ["The same from eye level, up to 256 long", /^voxels rays, 256 from eye level/],
  ["Cheapest path on game maps with mud over a quarter of the floor", /^paths, mud in patches/],
  ["Shortest four-way path on those maps, all even ground", /^paths, four ways/],
  ["A straightened path on the same", /^paths, smoothed, beside a navmesh/],
];

export function headlineTable(results) {
  const lines = HEADLINES.map(([work, pattern]) => {
    const [{ peer, ratio }] = results.filter(({ name }) => pattern.test(name)).sort((a, b) => a.ratio - b.ratio);
    const [library, setting] = peer.split(/[,:] /);
    return `| ${work} | ${/plain/.test(library) ? `${library}, ${setting}` : library} | ${ratio?.toFixed(1) ?? ""} |`;
  });
  return ["| Work | Fastest peer that we know | Times as fast |", "|---|---|--:|", ...lines].join("\n");
}
