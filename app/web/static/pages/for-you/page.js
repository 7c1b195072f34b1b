/** Recommendations that follow the controls beside them. */

/** @import {Client} from "../../api/client.js" */
/** @import {Aspects, Recommendation, Source} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { search } from "../../api/client.js";
import { audience, personQuery } from "../../person.js";
import { may } from "../../session.js";
import { h } from "../../ui/dom.js";
import { notice } from "../../ui/notices.js";
import { pagedList } from "../../ui/paging.js";
import { Region } from "../../ui/region.js";
import { pageHeader } from "../../ui/structure.js";
import { card } from "./card.js";
import { RatedItems } from "./rated-items.js";
import { userChooser } from "./user.js";
import { aspectSliders, wishBox } from "./wishes.js";

/** @typedef {{items: Recommendation[], source: Source, next_cursor: string | null}} Page */

const PAGE = 12;

/** @param {Visit} visit */
export async function forYouPage(visit) {
  const { api, model, person, scale } = visit;
  /** @type {Aspects} */
  const { aspects } = await api.get("aspects");
  const status = h("span", { role: "status" });
  const rated = new RatedItems(visit, changed);
  const controls = h(
    "section",
    { class: "panel stack controls", "aria-label": "About you" },
    (may(model, "read") || person.user_id) && userChooser(visit, changed),
    wishBox(visit, changed),
    aspectSliders(person, aspects, changed),
    rated.element,
  );
  const results = new Region(api, recommend);

  function changed() {
    visit.amend(`#/${search(personQuery(person))}`);
    results.refreshSoon();
  }

  /** @param {Client} api */
  async function recommend(api) {
    const request = { ...structuredClone(person), limit: PAGE, include: "explanation" };
    /** @param {string | null} cursor @returns {Promise<Page>} */
    const fetchPage = (cursor) => api.post("recommendations", { ...request, cursor });
    const first = await fetchPage(null);
    status.textContent = `Ranked ${audience(first.source, person)}. Open one to see why.`;
    if (!first.items.length) {
      return notice("Nothing left to recommend", "Every item is already rated, or hidden.");
    }
    return pagedList(h("ol", { class: "cards" }), first, fetchPage, ({ items }) =>
      items.map((item) => card(item, person, scale, (rating) => rated.rate(item.item_id, rating))),
    );
  }

  return [
    pageHeader("For you", status),
    h("div", { class: "with-controls" }, controls, results.element),
  ];
}
