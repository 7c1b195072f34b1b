/** Two items, aspect by aspect. */

/** @import {ExplainedAspect, Explanation, Scale} from "../api/types.js" */
/** @import {Visit} from "../routes.js" */
import { path } from "../api/client.js";
import { audience, comparisonAddress, itemAddress } from "../person.js";
import { h } from "../ui/dom.js";
import { counted, fixed, titleOf } from "../ui/format.js";
import { aspectName, tint } from "../ui/hues.js";
import { itemPicker } from "../ui/picker.js";
import { byWeight, quotation, ratingBar, stars } from "../ui/ratings.js";
import { pageHeader, row } from "../ui/structure.js";

const CLEAR_LEAD = 0.04; // of the scale's span

/** @param {Visit} visit */
export async function comparePage({ api, params, person, scale }) {
  const ids = params.getAll("item").slice(0, 2);
  const pick = (/** @type {string} */ id) =>
    location.assign(comparisonAddress([...ids.slice(0, 1), id], person));
  const picker = itemPicker(
    api,
    ids.length ? "Compare the first with" : "First item",
    pick,
    ids[0],
  );
  if (ids.length < 2) return pageHeader("Compare", "Pick two items to set side by side.", picker);

  /** @type {Explanation[]} */
  const pair = await Promise.all(ids.map((id) => api.post(path`items/${id}/explanation`, person)));
  const headings = pair.map((item) =>
    h(
      "th",
      { scope: "col" },
      h("a", { href: itemAddress(item.item_id, person), dir: "auto" }, titleOf(item)),
      stars(item.predicted_rating, scale),
    ),
  );
  const [first, second] = pair;
  const rows = byWeight(first.aspects).map((ours) => {
    const theirs = second.aspects.find(({ id }) => id === ours.id);
    const style = tint(first.aspects, ours.id);
    return (
      theirs &&
      row(aspectName(ours), [standing(ours, theirs, scale), standing(theirs, ours, scale)], {
        style,
      })
    );
  });
  const head = h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Aspect"), headings));
  return [
    pageHeader("Compare", `Ratings are predicted ${audience(first.source, person)}.`, picker),
    h("div", { class: "panel" }, h("table", { class: "comparison" }, head, h("tbody", {}, rows))),
  ];
}

/** @param {ExplainedAspect} own @param {ExplainedAspect} rival @param {Scale} scale */
function standing(own, rival, scale) {
  const lead = Number(own.rating.toFixed(1)) - Number(rival.rating.toFixed(1)); // as they are shown
  const ahead =
    own.mentions > 0 && rival.mentions > 0 && lead > CLEAR_LEAD * (scale.max - scale.min);
  return [
    ratingBar(own.rating, scale),
    h(
      "p",
      { class: "hint" },
      counted(own.mentions, "mention"),
      ahead && h("span", { class: "tag good" }, `▲ ${fixed(lead)} ahead`),
    ),
    own.quotes.slice(0, 1).map(quotation),
  ];
}
