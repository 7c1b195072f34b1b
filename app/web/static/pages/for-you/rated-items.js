/** The items that a visitor has rated. Nothing is stored: they travel with each request. */

/** @import {Person, Scale} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { path } from "../../api/client.js";
import { h } from "../../ui/dom.js";
import { titleOf } from "../../ui/format.js";
import { itemPicker } from "../../ui/picker.js";

/** @typedef {Person["reviews"][number]} Rated */

const MOST_CHOICES = 11;

export class RatedItems {
  #list = h("ul", { class: "rated" });
  /** @type {Map<string, HTMLElement>} */
  #entries = new Map();
  #visit;
  #changed;

  /** @param {Visit} visit @param {() => void} changed */
  constructor(visit, changed) {
    this.#visit = visit;
    this.#changed = changed;
    const picker = itemPicker(visit.api, "Rate a few items", (id) =>
      this.rate(id, visit.scale.max),
    );
    this.element = h("div", {}, picker, this.#list);
    for (const review of visit.person.reviews) this.#show(review);
  }

  /** @param {string} itemId @param {number} rating */
  rate(itemId, rating) {
    const review = { item_id: itemId, rating };
    this.#forget(itemId);
    this.#visit.person.reviews.push(review);
    this.#show(review);
    this.#changed();
  }

  /** @param {string} itemId */
  #forget(itemId) {
    const { person } = this.#visit;
    person.reviews = person.reviews.filter(({ item_id }) => item_id !== itemId);
    this.#entries.get(itemId)?.remove();
  }

  /** @param {Rated} review */
  #show(review) {
    const { api, scale } = this.#visit;
    const title = h("bdi", {}, review.item_id);
    api.get(path`items/${review.item_id}`).then(
      (item) => (title.textContent = titleOf(item)),
      () => {}, // the id will do
    );
    const remove = () => {
      this.#forget(review.item_id);
      this.element.querySelector("input")?.focus();
      this.#changed();
    };
    const choices = choicesOn(scale).map((rating) => {
      const onchange = () => {
        review.rating = rating;
        this.#changed();
      };
      const props = {
        type: "radio",
        name: `rating of ${review.item_id}`,
        checked: rating === review.rating,
        onchange,
      };
      return h("label", {}, h("input", props), String(rating));
    });
    const entry = h(
      "li",
      {},
      h(
        "fieldset",
        {},
        h("legend", {}, title),
        h("div", { class: "choices" }, choices),
        h("button", { class: "plain", "aria-label": "Remove", onclick: remove }, "×"),
      ),
    );
    this.#entries.set(review.item_id, entry);
    this.#list.append(entry);
  }
}

/** Every whole step of a short scale, and five even steps of any other. @param {Scale} scale */
function choicesOn({ min, max }) {
  const span = max - min;
  const steps = Number.isInteger(span) && span < MOST_CHOICES ? span : 4;
  return Array.from({ length: steps + 1 }, (_, step) =>
    Number((min + (span * step) / steps).toPrecision(12)),
  );
}
