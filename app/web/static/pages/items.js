/** The catalogue, searched by title and by what reviewers say. */

/** @import {Client} from "../api/client.js" */
/** @import {Item} from "../api/types.js" */
/** @import {Visit} from "../routes.js" */
import { search } from "../api/client.js";
import { itemAddress, personQuery } from "../person.js";
import { h } from "../ui/dom.js";
import { titleOf } from "../ui/format.js";
import { field } from "../ui/forms.js";
import { notice } from "../ui/notices.js";
import { pagedList } from "../ui/paging.js";
import { Region } from "../ui/region.js";
import { hint, pageHeader } from "../ui/structure.js";
import { noModelYet } from "./obstacles.js";

const PAGE = 48;

/** @param {Visit} visit */
export function itemsPage({ api, model, params, person, amend }) {
  const input = h("input", {
    type: "search",
    value: params.get("query"),
    maxlength: model.limits.query_length,
    placeholder: "A title, or words from reviews",
    oninput() {
      amend(`#/items${search({ query: input.value, ...personQuery(person) })}`);
      results.refreshSoon();
    },
  });
  const results = new Region(api, find);

  /** @param {Client} api */
  async function find(api) {
    const query = input.value;
    /** @param {string | null} cursor @returns {Promise<{items: Item[], next_cursor: string | null}>} */
    const fetchPage = (cursor) => api.get("items", { query, cursor, limit: PAGE });
    const first = await fetchPage(null);
    if (first.items.length) {
      return pagedList(h("ul", { class: "tiles" }), first, fetchPage, ({ items }) =>
        items.map(tile),
      );
    }
    return model.scale
      ? notice("Nothing matches", "Try fewer words, or others.")
      : noModelYet(model);
  }

  /** @param {Item} item */
  function tile(item) {
    const link = h("a", { href: itemAddress(item.item_id, person), dir: "auto" }, titleOf(item));
    return h("li", { class: "panel" }, link, hint(item.categories.slice(0, 3).join(" · ")));
  }

  const lead = "Open an item to see what reviewers praise and fault in it.";
  return [pageHeader("Items", lead, field("Search", input)), results.element];
}
