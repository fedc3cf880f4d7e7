// The chosen snake's four moves, and the lines of the one that is selected. The controls last as
// long as the page, so that a deeper search never takes one from under the pointer.

import { colourOf, seatOf } from "./board.js";
import { button, html, table, words } from "./dom.js";
import { DIRECTIONS } from "./snakes.js";

/** @type {Record<Direction, string>} */
export const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };
/** With more snakes than this, a line lists only the chosen one's moves. */
const MOST_LISTED = 4;

/** @param {number | undefined} value */
function figure(value) {
  return value?.toFixed(2) ?? "";
}

/** A line as a row of buttons, one for each turn. */
class LineStrip {
  /** @type {LineTurn[]} */
  line = [];

  /**
   * @param {string} title
   * @param {Game} game
   * @param {(line: LineTurn[], turns: number) => void} follow
   */
  constructor(title, game, follow) {
    this.title = title;
    this.game = game;
    this.follow = follow;
    this.turns = html("span", { class: "turns" });
    this.deaths = html("small", { class: "faint" });
    const label = html("span", { class: "faint" }, title);
    this.element = html("div", { class: "strip" }, label, html("div", {}, this.turns, this.deaths));
  }

  /**
   * @param {LineTurn[]} line
   * @param {string} chosen
   */
  show(line, chosen) {
    this.line = line;
    this.element.hidden = line.length === 0;
    const buttons = this.turns.children;
    while (buttons.length > line.length) buttons[line.length].remove();
    while (buttons.length < line.length) {
      const turns = buttons.length + 1;
      const label = { "aria-label": `${this.title}, step ${turns}` };
      this.turns.append(button("", () => this.follow(this.line, turns), label));
    }
    const isCrowd = Object.keys(line[0]?.moves ?? {}).length > MOST_LISTED;
    line.forEach(({ moves }, index) => {
      const arrows = this.game.snakes.flatMap(({ id }, seat) => {
        if (!moves[id] || (isCrowd && id !== chosen)) return [];
        return [html("b", { style: `color:${colourOf(seat)}` }, ARROWS[moves[id]])];
      });
      buttons[index].replaceChildren(html("small", {}, String(index + 1)), ...arrows);
    });
    const deaths = line.flatMap((turn) => Object.entries(turn.deaths ?? {}));
    const name = (/** @type {string} */ id) => this.game.snakes[seatOf(this.game, id)].name;
    this.deaths.replaceChildren(
      ...deaths.flatMap(([id, cause]) => [html("bdi", {}, name(id)), ` dies: ${words(cause)}. `]),
    );
  }
}

export class MovePanel {
  /**
   * @param {Game} game
   * @param {object} actions
   * @param {(direction: Direction) => void} actions.select
   * @param {(direction: Direction) => void} actions.attempt
   * @param {(line: LineTurn[], turns: number) => void} actions.follow
   */
  constructor(game, { select, attempt, follow }) {
    this.game = game;
    this.rows = DIRECTIONS.map((direction) => {
      const [note, value, worst, deeper] = [0, 1, 2, 3].map(() => html("span"));
      const bar = html("div", { class: "bar" });
      const name = button(`${ARROWS[direction]} ${direction}`, () => select(direction), {
        class: "plain",
        "aria-label": `Show the line of ${direction}`,
      });
      const tryIt = button("Try", () => attempt(direction), { "aria-label": `Try ${direction}` });
      const noted = html("div", { class: "noted" }, name, note);
      const cells = [noted, bar, value, worst, deeper, tryIt];
      return { direction, cells, name, note, bar, value, worst, deeper };
    });
    this.table = table(
      [
        ["Move", "wide"],
        ["", "roomy gauge"],
        ["Value", "number"],
        ["At worst", "number"],
        ["Deeper", "number deeper"],
        ["", ""],
      ],
      this.rows,
    );
    this.expected = new LineStrip("Expected", game, follow);
    this.refutation = new LineStrip("Refutation", game, follow);
    this.status = html("p", { id: "depth", class: "faint" });
    const strips = [this.refutation.element, this.expected.element];
    this.element = html("div", { id: "moves" }, this.table, ...strips, this.status);
  }

  /**
   * @param {object} view
   * @param {number} view.seat
   * @param {Snake} [view.snake]
   * @param {RatedMove[]} view.moves
   * @param {Variation[]} [view.deeper] The running search's values, if `moves` are the review's.
   * @param {Direction} [view.selected]
   * @param {Variation} [view.variation] The selected move's lines.
   * @param {string} view.status
   */
  show({ seat, snake, moves, deeper, selected, variation, status }) {
    this.table.classList.toggle("reviewed", Boolean(deeper));
    this.rows.forEach((row, index) => {
      const isThis = (/** @type {RatedMove} */ { move }) => move === row.direction;
      const rated = moves.find(isThis);
      const made = snake?.moveGuessed ? "played? (a guess)" : "played";
      const facts = [
        row.direction === snake?.played && made,
        rated?.fatal && "fatal",
        rated?.trade && "trade",
      ];
      const mark = rated?.grade ?? (rated && rated === moves[0] && !rated.fatal ? "best" : "");
      const badge = mark && html("span", { class: `mark ${mark}` }, mark);
      row.note.replaceChildren(badge, ` ${facts.filter(Boolean).join(", ")}`);
      row.bar.style.cssText = `width:${(rated?.value ?? 0) * 100}%;background:${colourOf(seat)}`;
      row.value.textContent = figure(rated?.value);
      row.worst.textContent = figure(rated?.worst);
      row.deeper.textContent = figure(deeper?.find(isThis)?.value);
      row.name.ariaPressed = String(row.direction === selected);
      this.table.tBodies[0].rows[index].classList.toggle("chosen", row.direction === selected);
    });
    this.expected.show(variation?.line ?? [], this.game.snakes[seat].id);
    this.refutation.show(variation?.refutation ?? [], this.game.snakes[seat].id);
    this.status.textContent = status;
  }
}
