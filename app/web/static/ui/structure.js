/** The frames that pages share. */

/** @import {Content, Props} from "./dom.js" */
import { h } from "./dom.js";

/** @param {string} title @param {Content} lead @param {Content} [aside] */
export function pageHeader(title, lead, aside) {
  return h(
    "header",
    { class: "page-header" },
    h("div", {}, h("h1", { dir: "auto" }, title), h("p", { class: "muted" }, lead)),
    aside,
  );
}

/** @param {string} title @param {...Content} content */
export function panel(title, ...content) {
  return h("section", { class: "panel stack" }, h("h2", {}, title), content);
}

/** @param {Record<string, string>} addresses by label @param {string} [current] a label */
export function tabs(addresses, current) {
  return Object.entries(addresses).map(([label, href]) =>
    h("a", { href, "aria-current": label === current && "page" }, label),
  );
}

/** @param {string[]} headings @param {Content} rows @param {Props} [props] @param {Content} [foot] */
export function table(headings, rows, props = {}, foot) {
  const cells = headings.map((heading) => h("th", { scope: "col" }, heading));
  return h(
    "table",
    props,
    h("thead", {}, h("tr", {}, cells)),
    h("tbody", {}, rows),
    foot && h("tfoot", {}, foot),
  );
}

/** A row whose first cell names it. @param {Content} name @param {Content[]} cells @param {Props} [props] */
export function row(name, cells, props = {}) {
  const rest = cells.map((cell) => h("td", {}, cell));
  return h("tr", props, h("th", { scope: "row" }, name), rest);
}

/** @param {Content[]} words */
export function chips(words, tone = "") {
  const entries = words.map((word) => h("li", { dir: "auto" }, word));
  return h("ul", { class: `chips ${tone}` }, entries);
}

/** Big numbers, each with what it counts. @param {Record<string, string>} figures by label */
export function tally(figures) {
  const entries = Object.entries(figures).map(([label, figure]) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, figure)),
  );
  return h("dl", { class: "tally" }, entries);
}

/** @param {...Content} content */
export function hint(...content) {
  return h("p", { class: "hint" }, content);
}
