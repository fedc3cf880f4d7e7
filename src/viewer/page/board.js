// Draws one frame. A cell is one unit, and its centre is at whole coordinates.

import { svg } from "./dom.js";

const PALETTE = [
  "#e0a410",
  "#3d7fd9",
  "#2fa37a",
  "#c95fc0",
  "#e2703a",
  "#27a9c1",
  "#8571e0",
  "#8fa52f",
];
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const HEAD_WIDTH = 0.72;
const TAIL_WIDTHS = [0.34, 0.5, 0.62];

/**
 * Snakes often share a colour of their own, so they are told apart by seat instead.
 * @param {number} snake
 */
export function colourOf(snake) {
  const colour = PALETTE[snake % PALETTE.length];
  return snake < PALETTE.length ? colour : `color-mix(in srgb, ${colour} 55%, #555)`;
}

export class Board {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    const { width, height } = game;
    const cells = Array.from({ length: width * height }, (_, cell) =>
      this.square(cell, { class: "cell" }),
    );
    const columns = Array.from({ length: width }, (_, x) =>
      svg("text", { x, y: height - 0.25 }, String(x)),
    );
    const rows = Array.from({ length: height }, (_, y) =>
      svg("text", { x: -0.75, y: height - 1 - y }, String(y)),
    );
    const seam = game.wrapped
      ? [
          svg("rect", {
            class: "seam",
            x: -0.53,
            y: -0.53,
            width: width + 0.06,
            height: height + 0.06,
          }),
        ]
      : [];
    // The inner viewport clips what crosses a wrapped edge.
    this.pieces = svg("svg", {
      x: -0.5,
      y: -0.5,
      width,
      height,
      viewBox: `-0.5 -0.5 ${width} ${height}`,
    });
    const viewBox = `-1 -0.6 ${width + 0.6} ${height + 0.6}`;
    this.element = svg(
      "svg",
      { class: "board", viewBox, role: "img", "aria-label": "The board" },
      ...cells,
      ...columns,
      ...rows,
      ...seam,
      this.pieces,
    );
  }

  /**
   * @param {Frame} frame
   * @param {Overlays} overlays
   */
  draw(frame, { territories = [], plan, snake = 0 } = {}) {
    const land = territories.flatMap((owner, cell) =>
      owner === null
        ? []
        : [this.square(cell, { class: "land", fill: colourOf(owner), opacity: 0.2 })],
    );
    const head = frame.snakes[snake]?.body[0];
    this.pieces.replaceChildren(
      ...land,
      ...frame.hazards.flatMap(([cell, depth]) => this.hazard(cell, depth)),
      ...frame.walls.map((cell) => this.square(cell, { class: "wall" })),
      ...frame.food.map((cell) => this.disc(cell, 0.22, { class: "food" })),
      ...frame.gold.map((cell) => this.disc(cell, 0.3, { class: "gold" })),
      ...frame.snakes.flatMap((body, index) => (body ? [this.snake(body, colourOf(index))] : [])),
      ...(plan && head !== undefined ? this.plan(plan, head) : []),
    );
  }

  /** @param {number} cell */
  centre(cell) {
    return [cell % this.game.width, this.game.height - 1 - Math.floor(cell / this.game.width)];
  }

  /**
   * @param {number} cell
   * @param {import("./dom.js").Attributes} attributes
   */
  square(cell, attributes) {
    const [x, y] = this.centre(cell);
    return svg("rect", {
      x: x - 0.46,
      y: y - 0.46,
      width: 0.92,
      height: 0.92,
      rx: 0.12,
      ...attributes,
    });
  }

  /**
   * @param {number} cell
   * @param {number} r
   * @param {import("./dom.js").Attributes} attributes
   */
  disc(cell, r, attributes) {
    const [cx, cy] = this.centre(cell);
    return svg("circle", { cx, cy, r, ...attributes });
  }

  /**
   * @param {number} cell
   * @param {number} depth
   */
  hazard(cell, depth) {
    const [x, y] = this.centre(cell);
    const shade = this.square(cell, {
      class: "hazard",
      opacity: Math.min(0.2 + 0.035 * depth, 0.5),
    });
    // Hatching tells a hazard from the tint of a territory.
    const hatching = svg("path", { class: "hatching", d: `M${x - 0.4} ${y}l.4 -.4m-.36 .76l.72 -.72m-.36 .76l.4 -.4` });
    return [shade, depth > 1 ? svg("text", { class: "depth", x, y }, String(depth)) : hatching];
  }

  /**
   * The one step that leads between two cells, across the edge if they wrap.
   * @param {number} from
   * @param {number} to
   */
  step(from, to) {
    const target = this.centre(to);
    return this.centre(from)
      .map((start, axis) => target[axis] - start)
      .map((gap) => (Math.abs(gap) > 1 ? -Math.sign(gap) : gap));
  }

  /**
   * A path through cells, which leaves and comes back where it crosses a wrapped edge.
   * @param {number[]} cells
   */
  trace(cells) {
    const legs = cells.slice(1).map((cell, index) => {
      const [dx, dy] = this.step(cells[index], cell);
      const [x, y] = this.centre(cell);
      const [fromX, fromY] = this.centre(cells[index]);
      return fromX + dx === x && fromY + dy === y
        ? `L${x} ${y}`
        : `l${dx} ${dy}M${x - dx} ${y - dy}L${x} ${y}`;
    });
    return `M${this.centre(cells[0]).join(" ")}h0${legs.join("")}`;
  }

  /**
   * @param {Snake} snake
   * @param {string} colour
   */
  snake({ body, played }, colour) {
    const cells = body.filter((cell, index) => cell !== body[index - 1]);
    const layers = [...TAIL_WIDTHS, HEAD_WIDTH].map((width, shorter) =>
      svg("path", {
        class: "body",
        d: this.trace(cells.slice(0, Math.max(cells.length - shorter, 1))),
        stroke: colour,
        "stroke-width": width,
      }),
    );
    const [x, y] = this.centre(cells[0]);
    const facing = (/** @type {number[]} */ [dx, dy]) =>
      `translate(${x} ${y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    const eyes = [-0.17, 0.17].flatMap((cy) => [
      svg("circle", { cx: 0.1, cy, r: 0.125, fill: "#fff" }),
      svg("circle", { cx: 0.14, cy, r: 0.065, fill: "#16181d" }),
    ]);
    const transform = facing(cells.length > 1 ? this.step(cells[1], cells[0]) : STEPS.up);
    const head = svg("g", { transform }, svg("circle", { r: 0.41, fill: colour }), ...eyes);
    const arrow = played
      ? [
          svg("path", {
            class: "step",
            d: "M0.5 -0.13L0.68 0L0.5 0.13z",
            transform: facing(STEPS[played]),
          }),
        ]
      : [];
    return svg("g", { class: "snake" }, ...layers, head, ...arrow);
  }

  /**
   * @param {Plan} plan
   * @param {number} head
   */
  plan({ danger, goals, path }, head) {
    const cellAt = (/** @type {Point} */ { x, y }) => y * this.game.width + x;
    return [
      ...danger.map((point) => this.square(cellAt(point), { class: "danger" })),
      ...goals.map(({ at, verdict }) =>
        this.disc(cellAt(at), 0.38, { class: verdict === "chosen" ? "goal" : "goal skipped" }),
      ),
      svg("path", { class: "route", d: this.trace([head, ...path.map(cellAt)]) }),
    ];
  }
}
