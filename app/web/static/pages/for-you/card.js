/** One recommendation: its predicted rating, its reasons, and the aspects that weigh most. */

/** @import {Person, Recommendation, Scale} from "../../api/types.js" */
import { itemAddress } from "../../person.js";
import { h } from "../../ui/dom.js";
import { titleOf } from "../../ui/format.js";
import { aspectName, tint } from "../../ui/hues.js";
import { byWeight, quotation, ratingBar, stars } from "../../ui/ratings.js";

const SHOWN_ASPECTS = 3;

/** @param {Recommendation} item @param {Person} person @param {Scale} scale @param {(rating: number) => void} rate */
export function card(item, person, scale, rate) {
  const { aspects } = item.explanation;
  const chief = byWeight(aspects)
    .filter(({ mentions }) => mentions)
    .slice(0, SHOWN_ASPECTS);
  const typical = chief.flatMap(({ quotes }) => quotes.slice(0, 1));
  const quote = typical.find(({ sentiment }) => sentiment > 0) ?? typical.at(0);
  const bars = chief.map((aspect) =>
    h(
      "li",
      { style: tint(aspects, aspect.id) },
      aspectName(aspect),
      ratingBar(aspect.rating, scale),
    ),
  );
  /** @param {string} label @param {number} rating */
  const verdict = (label, rating) =>
    h(
      "button",
      { class: "small", "aria-label": `${label}: ${titleOf(item)}`, onclick: () => rate(rating) },
      label,
    );

  return h(
    "li",
    { class: "panel card" },
    h("h2", { dir: "auto" }, h("a", { href: itemAddress(item.item_id, person) }, titleOf(item))),
    stars(item.predicted_rating, scale),
    h(
      "ul",
      { class: "reasons" },
      item.reasons.map(({ text }) => h("li", {}, text)),
    ),
    h("ul", { class: "aspect-bars" }, bars),
    quote ? quotation(quote) : h("div"),
    h(
      "div",
      { class: "buttons" },
      verdict("Loved it", scale.max),
      verdict("Not for me", scale.min),
    ),
  );
}
