/** Choosing a stored user, and what the model knows of them. */

/** @import {Client} from "../../api/client.js" */
/** @import {Profile} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { path } from "../../api/client.js";
import { fill, h } from "../../ui/dom.js";
import { counted, fixed } from "../../ui/format.js";
import { userPicker } from "../../ui/picker.js";
import { OTHER } from "../../ui/ratings.js";
import { Region } from "../../ui/region.js";
import { hint } from "../../ui/structure.js";

const NOTABLE_INTEREST = 1.1; // times the average user's weight
const NOTABLE_OFFSET = 0.05; // anything less would show as 0.0

/** @param {Visit} visit @param {() => void} changed */
export function userChooser({ api, person }, changed) {
  const element = h("div", {});

  /** @param {string} [userId] */
  function choose(userId) {
    person.user_id = userId;
    show();
    /** @type {HTMLElement} */ (element.querySelector("input, button")).focus();
    changed();
  }

  function show() {
    const userId = person.user_id;
    if (!userId) return fill(element, userPicker(api, "Pick a user, or stay a visitor", choose));
    const leave = h("button", { class: "small", onclick: () => choose() }, "Be a visitor");
    const profile = new Region(api, (api) => describe(api, userId));
    fill(element, h("div", { class: "user" }, h("bdi", {}, userId), leave, profile.element));
  }

  show();
  return element;
}

/** @param {Client} api @param {string} userId */
async function describe(api, userId) {
  /** @type {Profile} */
  const { aspects, rating_offset: offset, reviews } = await api.get(path`users/${userId}/profile`);
  const keen = aspects
    .filter(
      ({ id, weight, average_weight }) =>
        id !== OTHER && weight > NOTABLE_INTEREST * average_weight,
    )
    .map(({ name }) => name);
  const habit =
    Math.abs(offset) < NOTABLE_OFFSET
      ? "like the average user"
      : `${fixed(Math.abs(offset))} ${offset < 0 ? "below" : "above"} the average user`;
  return hint(
    `${counted(reviews, "review")}. Rates ${habit}.`,
    keen.length > 0 && ` Cares more than most about ${new Intl.ListFormat("en").format(keen)}.`,
  );
}
