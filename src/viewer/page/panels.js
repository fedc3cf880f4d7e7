// The words and tables beside the board.

import { colourOf } from "./board.js";
import { html, percent, table, toast } from "./dom.js";

const LOSS_KINDS = {
  blunder: "a blunder",
  timeout: "a time-out",
  coin_flip: "a lost coin flip",
  outplayed: "outplayed",
};
const LOCAL_SNAKE = "http://127.0.0.1:8080/move";

/**
 * @param {number} snake
 * @param {string} name
 */
export function nameTag(snake, name) {
  return html(
    "span",
    { class: "name", title: name },
    html("span", { class: "swatch", style: `background:${colourOf(snake)}` }),
    name,
  );
}

/**
 * @param {Game} game
 * @param {number} frame
 * @param {{ chosen: number, review?: Review, choose: (snake: number) => void }} view
 */
export function snakeTable(game, frame, { chosen, review, choose }) {
  const rows = game.frames[frame].snakes.map((snake, index) => {
    const name = html(
      "button",
      { class: "plain", "aria-pressed": String(index === chosen), click: () => choose(index) },
      nameTag(index, game.snakes[index].name),
    );
    const remarks = [
      snake?.gold ? `${snake.gold} gold` : "",
      snake?.late ? "late" : "",
      snake?.death?.replaceAll("-", " "),
    ];
    const figures = snake
      ? [
          String(snake.body.length),
          String(snake.health),
          review ? percent(review.chances[index][frame]) : "…",
        ]
      : ["", "", ""];
    return {
      cells: [name, ...figures, snake ? remarks.filter(Boolean).join(", ") : "dead"],
      attributes: { class: `${index === chosen ? "chosen" : ""} ${snake ? "" : "dead"}` },
    };
  });
  return table(
    [
      ["Snake", ""],
      ["Length", "number"],
      ["Health", "number"],
      ["Wins", "number"],
      ["", "faint"],
    ],
    rows,
  );
}

/**
 * @param {Review["ending"]} ending
 * @param {string} name
 * @param {(turn: number) => void} goTo
 */
export function verdict(ending, name, goTo) {
  const who = html("bdi", {}, name);
  if (ending.result !== "lost")
    return html("p", {}, who, ending.result === "won" ? " won." : " is alive when the log ends.");
  const link = html(
    "button",
    { class: "plain bad", click: () => goTo(ending.turn) },
    html("u", {}, `turn ${ending.turn}`),
  );
  const better = ending.better ? ` It played ${ending.played}; ${ending.better} was better.` : "";
  const cause = ending.cause ? ` (${ending.cause.replaceAll("-", " ")})` : "";
  return html(
    "p",
    {},
    who,
    " lost on ",
    link,
    `: ${LOSS_KINDS[ending.kind]}.${better} It died on turn ${ending.died}${cause}.`,
  );
}

/**
 * @param {Detail} detail
 * @param {number} snake
 * @param {Direction | null} played
 */
export function reasoning({ moves, planner, goals, recorded }, snake, played) {
  const rows = moves.map(({ direction, value, worst }) => ({
    cells: [
      direction === played ? `${direction} (played)` : direction,
      html("div", { class: "bar", style: `width:${value * 100}%;background:${colourOf(snake)}` }),
      value.toFixed(2),
      worst.toFixed(2),
    ],
  }));
  return [
    ...(rows.length > 0
      ? [
          table(
            [
              ["Move", ""],
              ["", "wide"],
              ["Value", "number"],
              ["At worst", "number"],
            ],
            rows,
          ),
        ]
      : []),
    ...(recorded
      ? [html("p", {}, html("b", {}, "In the game: "), `${recorded.move}, ${recorded.reason}`)]
      : []),
    html("p", {}, html("b", {}, "Planner: "), `${planner.move}, ${planner.reason}`),
    html("ul", { class: "faint" }, ...goals.map((goal) => html("li", {}, goal))),
  ];
}

/**
 * @param {Detail} detail
 * @param {string} fileName
 */
export function exportButtons({ request, fixture }, fileName) {
  /** @param {string} text */
  const copy = (text) =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      () => toast("The browser would not copy it"),
    );
  // As JSON escapes, quotes and control characters in a name can neither end the shell's quoting nor reach the terminal.
  const body = request.replace(
    /[^ -&(-~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const save = () => {
    const href = URL.createObjectURL(new Blob([fixture], { type: "application/json" }));
    html("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  };
  return html(
    "div",
    { class: "row" },
    html(
      "button",
      { click: () => copy(`curl ${LOCAL_SNAKE} -H 'Content-Type: application/json' -d '${body}'`) },
      "Copy as curl",
    ),
    html("button", { click: save }, "Save as fixture"),
    html("button", { click: () => copy(location.href) }, "Copy link"),
  );
}
