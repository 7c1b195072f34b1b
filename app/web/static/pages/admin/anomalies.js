/** Reviews whose text contradicts their stars. */

/** @import {Client} from "../../api/client.js" */
/** @import {Review, Scale} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { search } from "../../api/client.js";
import { itemAddress } from "../../person.js";
import { h } from "../../ui/dom.js";
import { notice } from "../../ui/notices.js";
import { pagedList } from "../../ui/paging.js";
import { stars } from "../../ui/ratings.js";
import { Region } from "../../ui/region.js";
import { hint } from "../../ui/structure.js";
import { noModelYet } from "../obstacles.js";
import { adminHeader, storeTotals } from "./frame.js";

/** @typedef {Review & {implied_rating: number}} Anomaly */

const PAGE = 20;

/** @param {Visit} visit */
export function anomaliesPage({ api, model, scale }) {
  /** @param {Client} api */
  async function load(api) {
    if (!model.model_version) return noModelYet(model);
    /** @param {string | null} cursor @returns {Promise<{anomalies: Anomaly[], next_cursor: string | null}>} */
    const fetchPage = (cursor) => api.get("admin/anomalies", { cursor, limit: PAGE });
    const first = await fetchPage(null);
    if (!first.anomalies.length) return notice("None found", "Every review reads like its stars.");
    return pagedList(h("ol", { class: "stack" }), first, fetchPage, ({ anomalies }) =>
      anomalies.map((each) => entry(each, scale)),
    );
  }

  const lead =
    "Their words and their stars disagree: a slip, sarcasm or spam. The worst come first.";
  return [
    adminHeader("Contradictory reviews", lead, storeTotals(api)),
    new Region(api, load).element,
  ];
}

/** @param {Anomaly} review @param {Scale} scale */
function entry(review, scale) {
  const ratings = h(
    "dl",
    {},
    h("dt", {}, "Rated"),
    h("dd", {}, stars(review.rating, scale)),
    h("dt", {}, "Reads like"),
    h("dd", {}, stars(review.implied_rating, scale)),
  );
  const origin = hint(
    h("bdi", {}, review.user_id ?? "Anonymous"),
    " on ",
    h("a", { href: itemAddress(review.item_id), dir: "auto" }, review.item_id),
    " · ",
    h("a", { href: `#/read${search({ review: review.review_id })}` }, "See how it reads"),
  );
  const words = [
    review.title && h("h2", { dir: "auto" }, review.title),
    h("p", { class: "excerpt", dir: "auto" }, review.text),
  ];
  return h("li", { class: "panel anomaly" }, ratings, h("div", {}, words, origin));
}
