// Each snake's chance of winning over the game, with the losing turn marked.

import { colourOf } from "./board.js";
import { svg } from "./dom.js";

export class Chart {
  /**
   * @param {number} frames
   * @param {(frame: number) => void} seek
   */
  constructor(frames, seek) {
    const last = Math.max(frames - 1, 1);
    /** @param {Event} event */
    const scrub = (event) => {
      const { buttons, clientX } = /** @type {PointerEvent} */ (event);
      const { left, width } = this.element.getBoundingClientRect();
      if (buttons === 1) seek(Math.round(((clientX - left) / width) * last));
    };
    const rules = [0, 0.5, 1].map((y) =>
      svg("line", { class: "rule", x1: 0, x2: last, y1: y, y2: y }),
    );
    this.lines = svg("g");
    this.cursor = upright("cursor", 0);
    const attributes = {
      class: "chart",
      viewBox: `0 -0.03 ${last} 1.06`,
      preserveAspectRatio: "none",
      pointerdown: scrub,
      pointermove: scrub,
    };
    /** @type {SVGSVGElement} */
    this.element = svg(
      "svg",
      { ...attributes, role: "img", "aria-label": "Chances of winning" },
      ...rules,
      this.lines,
      this.cursor,
    );
  }

  /**
   * @param {number[][]} chances
   * @param {number} chosen The snake to draw boldly.
   * @param {number} losingFrame Negative if there is none.
   */
  plot(chances, chosen, losingFrame) {
    const curves = chances.map((series, snake) =>
      svg("path", {
        d: `M${series.map((chance, frame) => `${frame} ${(1 - chance).toFixed(3)}`).join("L")}`,
        stroke: colourOf(snake),
        "stroke-width": snake === chosen ? 2.5 : 1.2,
        opacity: snake === chosen ? 1 : 0.7,
      }),
    );
    this.lines.replaceChildren(
      ...curves,
      ...(losingFrame < 0 ? [] : [upright("loss", losingFrame)]),
    );
  }

  /** @param {number} frame */
  point(frame) {
    this.cursor.setAttribute("transform", `translate(${frame})`);
  }
}

/**
 * @param {string} style
 * @param {number} x
 */
function upright(style, x) {
  return svg("line", { class: style, x1: x, x2: x, y1: -0.03, y2: 1.03 });
}
