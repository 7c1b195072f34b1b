/** What stands in for content that is loading, missing or refused. */

/** @import {Content} from "./dom.js" */
import { Problem } from "../api/client.js";
import { h } from "./dom.js";

/** @typedef {"h1" | "h2"} Level `h1` where the notice is the whole page */

/** @type {Record<string, string>} */
const HEADINGS = {
  forbidden: "This key may not do that",
  invalid: "That was not accepted",
  "no-model": "No model yet",
  "not-found": "Not found",
  "too-large": "That is too large",
  unauthorized: "The key no longer works",
  unreachable: "No connection",
};

export function loading() {
  return h("p", { class: "loading", role: "status" }, "Loading…");
}

/** @param {string} heading @param {Content} detail @param {Content} [remedy] @param {Level} [level] */
export function notice(heading, detail, remedy, level = "h2") {
  return h("div", { class: "notice" }, h(level, {}, heading), h("p", {}, detail), remedy);
}

/** @param {Error} error @param {() => unknown} retry @param {Level} [level] */
export function failure(error, retry, level) {
  if (!(error instanceof Problem)) reportError(error);
  const heading = (error instanceof Problem && HEADINGS[error.type]) || "Something went wrong";
  const again = h("button", { type: "button", onclick: () => retry() }, "Try again");
  const shown = notice(heading, error.message, again, level);
  shown.role = "alert";
  return shown;
}

/** A line that says how something ended. @param {"good" | "bad"} tone @param {...Content} text */
export function outcome(tone, ...text) {
  const role = tone === "bad" ? "alert" : "status";
  return h("p", { class: `outcome ${tone}`, role }, h("span", {}, text));
}
