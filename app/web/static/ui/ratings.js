/** Ratings and quotes, as the console and the web component both draw them. */

/** @import {Quote, Scale, Share} from "../api/types.js" */
import { h } from "./dom.js";
import { fixed } from "./format.js";

export const OTHER = "other";

/** How full a rating's bar is. Three stars of five fill 60%, though the scale starts at one. */
function fullness(/** @type {number} */ rating, /** @type {Scale} */ { min, max }) {
  const floor = Math.min(min, 0);
  return (rating - floor) / (max - floor);
}

/** @param {number} rating @param {Scale} scale */
export function stars(rating, scale) {
  const label = `${fixed(rating)} out of ${scale.max}`;
  return h(
    "span",
    { class: "stars", role: "img", "aria-label": label },
    h("b", {}, fixed(rating)),
    h("small", {}, `/${scale.max}`),
    h("i", { style: { "--full": fullness(rating, scale) } }),
  );
}

/** A bar, with its number beside it. @param {number} rating @param {Scale} scale */
export function ratingBar(rating, scale) {
  return h(
    "span",
    { class: "rating-bar" },
    h("i", { style: { "--full": fullness(rating, scale) } }),
    h("b", {}, fixed(rating)),
  );
}

/** Praise or a complaint: a sign says which, as well as the colour. @param {Quote} quote */
export function quotation({ text, sentiment }) {
  const [tone, sign] = sentiment < 0 ? ["complaint", "−"] : ["praise", "+"];
  return h(
    "blockquote",
    { class: `quote ${tone}` },
    h("span", { role: "img", "aria-label": tone }, sign),
    h("p", { dir: "auto" }, text),
  );
}

/**
 * Returns the aspects that weigh most first, and `other` last.
 * @template {Share} Aspect @param {Aspect[]} aspects
 */
export function byWeight(aspects) {
  const rank = (/** @type {Share} */ { id, weight }) => (id === OTHER ? -1 : weight);
  return aspects.toSorted((a, b) => rank(b) - rank(a));
}
