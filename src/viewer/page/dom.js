// Building elements and fetching JSON. Strings always become text nodes, never markup.

/** @typedef {Record<string, string | number | boolean | EventListener>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    // The content policy forbids style attributes, but not the style object.
    else if (name === "style") element.style.cssText = String(value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {[string, string][]} columns Each column's title and class.
 * @param {{ cells: Child[], attributes?: Attributes }[]} rows
 */
export function table(columns, rows) {
  const titles = columns.map(([title, style]) => html("th", { class: style }, title));
  const lines = rows.map(({ cells, attributes }) =>
    html(
      "tr",
      attributes,
      ...cells.map((cell, index) => html("td", { class: columns[index][1] }, cell)),
    ),
  );
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, ...titles)),
    html("tbody", {}, ...lines),
  );
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return html("section", { class: "card" }, html("h2", {}, title), ...children);
}

/** @param {number} share */
export function percent(share) {
  return `${(share * 100).toFixed(0)}%`;
}

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  setTimeout(() => byId("toast").replaceChildren(), 2000);
}

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string>} query
 * @returns {Promise<T>}
 */
export async function api(path, query = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}
