export const INK = "#264653";
export const STONE = "#cfd8dc";
export const FOUND = "#2a9d8f";
export const ASKED = "#e76f51";
export const GOLD = "#e9c46a";

const round = (number) => +number.toFixed(1);

/** An SVG drawing in world units, with y up. */
export class Sketch {
  /** Added to every point, to lay panels side by side. */
  origin = { x: 0, y: 0 };
  #parts = [];

  constructor(width, height) {
    this.scale = 760 / width;
    this.height = round(height * this.scale);
  }

  #place({ x, y }) {
    return [round((x + this.origin.x) * this.scale), round(this.height - (y + this.origin.y) * this.scale)];
  }

  /** A rectangle, box, circle or polygon, as the queries take them. */
  shape(shape, fill, stroke = "#fff") {
    const paint = `fill="${fill}" stroke="${stroke}"`;
    if (shape.radius !== undefined) {
      const [x, y] = this.#place(shape);
      this.#parts.push(`<circle cx="${x}" cy="${y}" r="${round(shape.radius * this.scale)}" ${paint}/>`);
      return;
    }
    const { min = shape, max = { x: shape.x + shape.width, y: shape.y + shape.height } } = shape;
    const { points = [min, { x: max.x, y: min.y }, max, { x: min.x, y: max.y }] } = shape;
    this.#parts.push(`<path d="M${points.map((point) => this.#place(point)).join(" ")}Z" ${paint}/>`);
  }

  line(points, stroke, dashes = "none") {
    const path = points.map((point) => this.#place(point)).join(" ");
    this.#parts.push(
      `<path d="M${path}" fill="none" stroke="${stroke}" stroke-width="2" stroke-dasharray="${dashes}"/>`,
    );
  }

  dot({ x, y }, fill) {
    this.shape({ x, y, radius: 4 / this.scale }, fill);
  }

  label(point, words) {
    const [x, y] = this.#place(point);
    this.#parts.push(`<text x="${x}" y="${y}" text-anchor="middle" fill="${INK}">${words}</text>`);
  }

  toSvg(title) {
    const size = `width="760" height="${this.height}"`;
    const style = 'font-family="sans-serif" font-size="13" stroke-linejoin="round"';
    const open = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 760 ${this.height}" ${style}>`;
    return [open, `<title>${title}</title>`, `<rect ${size} fill="#fff"/>`, ...this.#parts, "</svg>\n"].join("\n");
  }
}
