// The games of a folder, filtered by snake, result and name.

import { byId, html, table } from "./dom.js";

const PAGE = 200;
const RESULTS = ["won", "lost", "drawn", "unfinished"];

/**
 * The game's result for `snake`, or with no snake chosen, whether anyone won.
 * @param {Entry} entry
 * @param {string} snake
 */
function resultOf({ outcome }, snake) {
  if (!outcome) return "unfinished";
  if (outcome.isDraw) return "drawn";
  return outcome.winnerId && (!snake || outcome.winnerName === snake) ? "won" : "lost";
}

/** @param {Entry} entry */
function row(entry) {
  const { file, error, mode, snakes, turns, outcome } = entry;
  const text = (/** @type {string} */ words, style = "") =>
    html("span", { class: `name ${style}`, title: words }, words);
  const result = outcome?.winnerId ? `${outcome.winnerName} won` : resultOf(entry, "");
  const link = html("a", { class: "name", href: `#${new URLSearchParams({ game: file })}` }, file);
  return {
    cells: [
      link,
      mode ?? "",
      text(snakes?.join(", ") ?? ""),
      String(turns ?? ""),
      error ? text(error, "bad") : text(result),
    ],
  };
}

/** @param {Entry[]} entries */
export function showList(entries) {
  /** @type {Map<string, number>} */
  const appearances = new Map();
  for (const name of entries.flatMap((entry) => entry.snakes ?? []))
    appearances.set(name, (appearances.get(name) ?? 0) + 1);
  const names = [...appearances].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const menu = (/** @type {string} */ label, /** @type {string[]} */ choices) =>
    html(
      "select",
      { "aria-label": label },
      html("option", { value: "" }, `Any ${label.toLowerCase()}`),
      ...choices.map((value) => html("option", { value }, value)),
    );
  const snake = menu("Snake", names);
  const result = menu("Result", RESULTS);
  const search = html("input", {
    type: "search",
    placeholder: "File or mode",
    "aria-label": "File or mode",
  });
  const count = html("span", { id: "count", class: "faint" });
  const games = html("div");

  const show = (limit = PAGE) => {
    // A win or a loss is somebody's, so it is taken for the snake that plays most.
    if (!snake.value && ["won", "lost"].includes(result.value)) snake.value = names[0] ?? "";
    const matches = entries.filter(
      (entry) =>
        (!snake.value || entry.snakes?.includes(snake.value)) &&
        (!result.value || (!entry.error && resultOf(entry, snake.value) === result.value)) &&
        `${entry.file} ${entry.mode}`.toLowerCase().includes(search.value.toLowerCase()),
    );
    count.textContent = `${matches.length} of ${entries.length} games`;
    const more =
      matches.length > limit ? [html("button", { click: () => show(limit * 2) }, "Show more")] : [];
    games.replaceChildren(
      table(
        [
          ["Game", ""],
          ["Mode", "roomy"],
          ["Snakes", "roomy"],
          ["Turns", "number"],
          ["Result", ""],
        ],
        matches.slice(0, limit).map(row),
      ),
      ...more,
    );
  };

  byId("title").textContent = "";
  byId("main").replaceChildren(
    html(
      "section",
      { class: "card stack" },
      html("div", { class: "row", input: () => show() }, snake, result, search, count),
      games,
    ),
  );
  show();
}
