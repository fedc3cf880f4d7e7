// One game: the board, its controls, and what the search makes of each turn.

import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { api, byId, card, html } from "./dom.js";
import { exportButtons, reasoning, snakeTable, verdict } from "./panels.js";

const TURN_MS = 130;
/** A turn is searched only once it has been on show this long, so that scrubbing stays smooth. */
const SETTLE_MS = 150;
const KEYS = "Space plays, ← → step (Shift: ten), Home and End jump, L goes to the losing turn.";

/**
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal Fires when the page is left.
 */
export async function showGame(address, signal) {
  const file = address.get("game") ?? "";
  /** @type {Game} */
  const game = await api("game", { game: file });
  if (signal.aborted) return;
  const snake = Number(address.get("snake") ?? game.focus);
  const page = new GamePage(file, game, signal);
  byId("title").textContent =
    `${file} · ${game.mode.replace("_", " ")} ${game.width}×${game.height}`;
  byId("main").replaceChildren(page.element);
  page.frame = Math.max(page.frameOf(Number(address.get("turn"))), 0);
  await page.choose(game.snakes[snake] ? snake : game.focus);
}

class GamePage {
  frame = 0;
  snake = 0;
  playing = 0;
  settling = 0;
  /** @type {Review | undefined} */
  review;
  /** @type {Detail | undefined} */
  detail;

  /**
   * @param {string} file
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  constructor(file, game, signal) {
    this.file = file;
    this.game = game;
    this.board = new Board(game);
    this.chart = new Chart(game.frames.length, (frame) => this.seek(frame));
    this.slider = html("input", {
      type: "range",
      "aria-label": "Turn",
      max: game.frames.length - 1,
      input: () => this.seek(this.slider.valueAsNumber),
    });
    this.playButton = html("button", { class: "play", click: () => this.togglePlay() }, "Play");
    this.turnLabel = html("span", { class: "turn number" });
    this.showLand = html("input", { type: "checkbox", checked: true, change: () => this.draw() });
    this.showPlan = html("input", { type: "checkbox", checked: true, change: () => this.draw() });
    this.snakes = html("div");
    this.verdict = html("div", { id: "verdict" });
    this.thoughts = html("div", { id: "thoughts" });
    this.element = this.layOut();
    addEventListener("keydown", (event) => this.press(event), { signal });
    signal.addEventListener("abort", () => [this.playing, this.settling].forEach(clearTimeout));
  }

  layOut() {
    const stepper = (
      /** @type {string} */ label,
      /** @type {string} */ text,
      /** @type {number} */ by,
    ) => html("button", { "aria-label": label, click: () => this.seek(this.frame + by) }, text);
    const controls = html(
      "div",
      { class: "row" },
      stepper("Back", "‹", -1),
      this.playButton,
      stepper("Forward", "›", 1),
      this.slider,
      this.turnLabel,
    );
    const switches = html(
      "div",
      { class: "row faint" },
      html("label", {}, this.showLand, " Territories"),
      html("label", {}, this.showPlan, " Planner's danger, goals and path"),
    );
    const side = [
      card("Snakes", this.snakes),
      card("Chance of winning", this.chart.element, this.verdict),
      card("This turn", this.thoughts),
      html("p", { class: "faint roomy" }, KEYS),
    ];
    return html(
      "div",
      { class: "split" },
      html("section", { class: "card stack" }, this.board.element, controls, switches),
      html("div", { class: "stack" }, ...side),
    );
  }

  /** @param {number} turn */
  frameOf(turn) {
    return this.game.frames.findIndex((frame) => frame.turn === turn);
  }

  losingFrame() {
    return this.review?.ending.result === "lost" ? this.frameOf(this.review.ending.turn) : -1;
  }

  /** @param {number} snake */
  async choose(snake) {
    this.snake = snake;
    this.verdict.replaceChildren(html("p", { class: "faint" }, "Searching every turn…"));
    this.seek(this.frame);
    if (this.game.snakes.length === 0) return;
    // The search takes every core, so the board is painted first.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 2 * SETTLE_MS)));
    /** @type {Review} */
    const review = await api("review", { game: this.file, snake: String(snake) });
    if (snake !== this.snake) return;
    this.review = review;
    this.chart.plot(review.chances, snake, this.losingFrame());
    this.verdict.replaceChildren(
      verdict(review.ending, this.game.snakes[snake].name, (turn) => this.seek(this.frameOf(turn))),
    );
    this.draw();
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = Math.min(Math.max(frame, 0), this.game.frames.length - 1);
    this.detail = undefined;
    this.draw();
    const alive = this.game.frames[this.frame].snakes[this.snake];
    const waiting = this.playing ? "Pause to see the reasoning." : "Searching…";
    this.thoughts.replaceChildren(
      html("p", { class: "faint" }, alive ? waiting : "This snake is dead."),
    );
    clearTimeout(this.settling);
    if (!this.playing)
      this.settling = setTimeout(
        () => this.settle().catch((error) => this.thoughts.replaceChildren(String(error))),
        SETTLE_MS,
      );
  }

  async settle() {
    const { frame, snake, file } = this;
    const { turn, snakes } = this.game.frames[frame];
    history.replaceState(
      null,
      "",
      `#${new URLSearchParams({ game: file, turn: String(turn), snake: String(snake) })}`,
    );
    if (!snakes[snake]) return;
    /** @type {Detail} */
    const detail = await api("detail", { game: file, frame: String(frame), snake: String(snake) });
    if (frame !== this.frame || snake !== this.snake) return;
    this.detail = detail;
    const fixtureName = `${file.replace(/\.jsonl?$/i, "")}-turn-${turn}.json`;
    this.thoughts.replaceChildren(
      ...reasoning(detail, snake, snakes[snake].played),
      exportButtons(detail, fixtureName),
    );
    this.draw();
  }

  draw() {
    const { game, frame, snake, detail } = this;
    const territories = this.showLand.checked ? detail?.territories : undefined;
    this.board.draw(game.frames[frame], {
      territories,
      plan: this.showPlan.checked ? detail?.planner.plan : undefined,
      snake,
    });
    this.snakes.replaceChildren(
      snakeTable(game, frame, {
        chosen: snake,
        review: this.review,
        choose: (other) => this.choose(other),
      }),
    );
    this.chart.point(frame);
    this.slider.value = String(frame);
    this.turnLabel.textContent = `Turn ${game.frames[frame].turn} of ${game.frames[game.frames.length - 1].turn}`;
  }

  togglePlay() {
    const last = this.game.frames.length - 1;
    const starting = !this.playing;
    clearInterval(this.playing);
    this.playing = starting
      ? setInterval(
          () => (this.frame < last ? this.seek(this.frame + 1) : this.togglePlay()),
          TURN_MS,
        )
      : 0;
    this.playButton.textContent = starting ? "Pause" : "Play";
    this.seek(starting && this.frame === last ? 0 : this.frame);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const stride = event.shiftKey ? 10 : 1;
    const losing = this.losingFrame();
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.togglePlay(),
      ArrowLeft: () => this.seek(this.frame - stride),
      ArrowRight: () => this.seek(this.frame + stride),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      l: () => this.seek(losing < 0 ? this.frame : losing),
    };
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const pressesControl =
      event.key === " " &&
      event.target instanceof Element &&
      event.target.matches("button, [type=checkbox]");
    if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
