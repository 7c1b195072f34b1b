/** What the admin's pages share: their tabs, and what the store holds. */

/** @import {Client} from "../../api/client.js" */
import { h } from "../../ui/dom.js";
import { fixed } from "../../ui/format.js";
import { Region } from "../../ui/region.js";
import { pageHeader, tabs, tally } from "../../ui/structure.js";

const PAGES = {
  Models: "#/admin/models",
  Import: "#/admin/import",
  "Contradictory reviews": "#/admin/anomalies",
};

/** @param {keyof typeof PAGES} title @param {string} lead @param {Region} totals */
export function adminHeader(title, lead, totals) {
  return [
    pageHeader(title, lead, totals.element),
    h("nav", { class: "tabs ruled", "aria-label": "Admin" }, tabs(PAGES, title)),
  ];
}

/** @param {Client} api */
export function storeTotals(api) {
  return new Region(api, async (api) => {
    const { reviews, users, items } = await api.get("admin/store");
    return tally({ reviews: fixed(reviews, 0), users: fixed(users, 0), items: fixed(items, 0) });
  });
}
