// The running game and the standings of `goldtail arena --watch`.

import { Board } from "./board.js";
import { api, byId, card, html, percent, table } from "./dom.js";
import { nameTag } from "./panels.js";

const POLL_MS = 50;

/** @param {AbortSignal} signal Fires when the page is left. */
export async function showLive(signal) {
  const stage = html("section", { class: "card" }, "Waiting for the first turn…");
  const snakes = html("div");
  const standings = html("div", { id: "standings" }, "No game has finished yet.");
  byId("main").replaceChildren(
    html(
      "div",
      { class: "split" },
      stage,
      html("div", { class: "stack" }, card("This game", snakes), card("Standings", standings)),
    ),
  );
  /** @type {Board | undefined} */
  let board;
  for (;;) {
    /** @type {Live | undefined} */
    const live = await api("live").catch(() => undefined);
    if (signal.aborted) return;
    if (!live) {
      byId("title").textContent = "The match has ended; the final standings are in the terminal.";
      return;
    }
    if (live.game) {
      const [frame] = live.game.frames;
      if (!board) stage.replaceChildren((board = new Board(live.game)).element);
      board.draw(frame);
      snakes.replaceChildren(livingTable(live.game, frame));
      byId("title").textContent = `Live · ${live.game.mode.replace("_", " ")} · turn ${frame.turn}`;
    }
    if (live.standings)
      standings.replaceChildren(
        standingsTable(live.standings.players),
        html("p", { class: "faint" }, `${live.standings.games} games`),
      );
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * @param {Game} game
 * @param {Frame} frame
 */
function livingTable(game, frame) {
  const rows = frame.snakes.map((snake, index) => ({
    cells: [
      nameTag(index, game.snakes[index].name),
      String(snake?.body.length ?? ""),
      String(snake?.health ?? "dead"),
    ],
    attributes: { class: snake ? "" : "dead" },
  }));
  return table(
    [
      ["Snake", ""],
      ["Length", "number"],
      ["Health", "number"],
    ],
    rows,
  );
}

/** @param {Standing[]} players */
function standingsTable(players) {
  const rows = players.map(({ name, win_share, interval, mean_place, timeouts }, index) => ({
    cells: [
      nameTag(index, name),
      percent(win_share),
      interval.map(percent).join("–"),
      mean_place.toFixed(2),
      String(timeouts),
    ],
  }));
  return table(
    [
      ["Player", ""],
      ["Wins", "number"],
      ["95%", "number"],
      ["Place", "number"],
      ["Late", "number"],
    ],
    rows,
  );
}
