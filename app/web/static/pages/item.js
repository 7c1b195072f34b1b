/** Why this item: the sum behind its rating, the quotes behind the sum, and its neighbours. */

/** @import {Client} from "../api/client.js" */
/** @import {Explanation, RankedItem} from "../api/types.js" */
/** @import {Visit} from "../routes.js" */
import { path, search } from "../api/client.js";
import { audience, comparisonAddress, itemAddress, personQuery } from "../person.js";
import { breakdown } from "../ui/breakdown.js";
import { h } from "../ui/dom.js";
import { counted, titleOf } from "../ui/format.js";
import { aspectName, tint } from "../ui/hues.js";
import { notice } from "../ui/notices.js";
import { itemPicker } from "../ui/picker.js";
import { byWeight, quotation, stars } from "../ui/ratings.js";
import { Region } from "../ui/region.js";
import { chips, hint, pageHeader, panel } from "../ui/structure.js";

const SIMILAR_ITEMS = 5;

/** @param {Visit} visit */
export async function itemPage(visit) {
  const { api, id, person, scale } = visit;
  /** @type {[Explanation, {keywords: string[]}]} */
  const [explanation, { keywords }] = await Promise.all([
    api.post(path`items/${id}/explanation`, person),
    api.get(path`items/${id}/aspects`),
  ]);
  const verdict = h(
    "div",
    { class: "verdict" },
    stars(explanation.predicted_rating, scale),
    hint(`Predicted ${audience(explanation.source, person)}`),
  );
  const searches = keywords.map((query) =>
    h("a", { href: `#/items${search({ query, ...personQuery(person) })}` }, query),
  );
  const compare = (/** @type {string} */ other) =>
    location.assign(comparisonAddress([id, other], person));

  return [
    pageHeader(titleOf(explanation), explanation.summary, verdict),
    h(
      "div",
      { class: "with-aside" },
      panel("How it adds up", breakdown(explanation.aspects, scale, "Predicted")),
      h(
        "div",
        { class: "stack" },
        keywords.length > 0 && panel("Keywords", chips(searches)),
        panel(
          "Similar items",
          new Region(api, (api) => similar(api, visit)).element,
          itemPicker(api, "Compare with another", compare, id),
        ),
      ),
    ),
    h("section", { class: "stack" }, h("h2", {}, "What reviewers say"), testimony(explanation)),
  ];
}

/** @param {Explanation} explanation */
function testimony({ aspects, quotes_available }) {
  if (!quotes_available) {
    return notice(
      "Quotes are unavailable",
      "The database is out of reach. The ratings still hold.",
    );
  }
  const quoted = byWeight(aspects).filter(({ quotes }) => quotes.length);
  if (!quoted.length) return notice("Nothing to quote yet", "No review judges an aspect of it.");
  const panels = quoted.map((aspect) =>
    h(
      "li",
      { class: "panel stack", style: tint(aspects, aspect.id) },
      h("h3", {}, aspectName(aspect), h("small", {}, counted(aspect.mentions, "mention"))),
      aspect.quotes.toSorted((a, b) => b.sentiment - a.sentiment).map(quotation),
    ),
  );
  return h("ul", { class: "testimony" }, panels);
}

/** @param {Client} api @param {Visit} visit */
async function similar(api, { id, person }) {
  /** @type {{items: RankedItem[]}} */
  const { items } = await api.get(path`items/${id}/similar`, { limit: SIMILAR_ITEMS });
  const entries = items.map((item) =>
    h(
      "li",
      {},
      h("a", { href: itemAddress(item.item_id, person), dir: "auto" }, titleOf(item)),
      h(
        "a",
        {
          class: "button small",
          href: comparisonAddress([id, item.item_id], person),
          "aria-label": `Compare with ${titleOf(item)}`,
        },
        "Compare",
      ),
    ),
  );
  return items.length ? h("ul", { class: "neighbours" }, entries) : hint("None so far.");
}
