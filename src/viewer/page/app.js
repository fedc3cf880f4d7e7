// Chooses the page from the address: `#game=FILE&turn=N&snake=I`, `#games` or `#live`.

import { api, byId, html } from "./dom.js";
import { showGame } from "./game.js";
import { showList } from "./list.js";
import { showLive } from "./live.js";

let page = new AbortController();

async function route() {
  page.abort();
  page = new AbortController();
  const { signal } = page;
  const address = new URLSearchParams(location.hash.slice(1));
  try {
    /** @type {Live | null} */
    const live = await api("live");
    const links = [
      html("a", { href: "#games" }, "Games"),
      ...(live ? [html("a", { href: "#live" }, "Live")] : []),
    ];
    byId("nav").replaceChildren(...links);
    if (address.has("game")) return await showGame(address, signal);
    if (live && !address.has("games")) return await showLive(signal);
    /** @type {Entry[]} */
    const entries = await api("games");
    if (signal.aborted) return;
    if (entries.length === 1 && !address.has("games"))
      return location.replace(`#${new URLSearchParams({ game: entries[0].file })}`);
    showList(entries);
  } catch (error) {
    if (!signal.aborted)
      byId("main").replaceChildren(html("p", { class: "card bad", role: "alert" }, String(error)));
  }
}

addEventListener("hashchange", route);
route();
