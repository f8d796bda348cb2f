const TICKS = [0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200];
const [LEFT, WIDTH, ROW] = [400, 400, 18];

const [LEAST, MOST] = [TICKS[0], TICKS.at(-1)];
const xOf = (ratio) =>
  Math.round(LEFT + (WIDTH * Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST)) / Math.log(MOST / LEAST));
const text = (x, y, anchor, words) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;

/** An SVG with a bar for each result, from a ratio of 1, on a logarithmic scale. */
export function chartOf(results) {
  const height = (results.length + 2) * ROW;
  const grid = TICKS.map(
    (tick) =>
      `<path d="M${xOf(tick)} ${ROW + 4}V${height - 8}" stroke="${tick === 1 ? "#555" : "#e3e3e3"}"/>` +
      text(xOf(tick), ROW - 2, "middle", `${tick}×`),
  );
  const bars = results.map(({ name, peer, ratio }, i) => {
    const y = (i + 2) * ROW;
    const end = xOf(ratio);
    return (
      text(LEFT - 8, y, "end", `${name} · ${peer.split(/[,;]/)[0]}`) +
      `<path d="M${xOf(1)} ${y - 4}H${end}" stroke="${ratio < 1 ? "#d1603d" : "#2a9d8f"}" stroke-width="12"/>` +
      text(Math.max(end, xOf(1)) + 4, y, "start", ratio.toFixed(ratio < 10 ? 1 : 0))
    );
  });
  const size = `width="${LEFT + WIDTH + 40}" height="${height}"`;
  const open = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="11" fill="#222">`;
  return [
    open,
    "<title>Speed beside each peer</title>",
    `<rect ${size} fill="#fff"/>`,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
