/** Whom the pages are for. It lives in the address, so that any view can be shared. */

/** @import {Person, Source} from "./api/types.js" */
import { path, search } from "./api/client.js";

/** Reads `?user=ID&wants=WORDS&rated=5:ITEM&cares=3:ASPECT`. @param {URLSearchParams} params */
export function readPerson(params) {
  /** @param {string} name @returns {[string, number][]} */
  const numbered = (name) =>
    params.getAll(name).flatMap((entry) => {
      const [, number, id] = entry.match(/^(-?\d+(?:\.\d+)?):(.+)$/s) ?? [];
      return id ? [[id, Number(number)]] : [];
    });
  return /** @type {Person} */ ({
    user_id: params.get("user") || undefined,
    query: params.get("wants") ?? "",
    reviews: numbered("rated").map(([item_id, rating]) => ({ item_id, rating })),
    aspect_weights: Object.fromEntries(numbered("cares")),
  });
}

/** The inverse of `readPerson`. @param {Person} person */
export function personQuery({ user_id, query, reviews, aspect_weights }) {
  return {
    user: user_id,
    wants: query,
    rated: reviews.map(({ item_id, rating }) => `${rating}:${item_id}`),
    cares: Object.entries(aspect_weights).map(([id, weight]) => `${weight}:${id}`),
  };
}

/** @param {string} itemId @param {Person} [person] */
export function itemAddress(itemId, person) {
  return path`#/items/${itemId}` + search(person ? personQuery(person) : {});
}

/** @param {string[]} itemIds @param {Person} person */
export function comparisonAddress(itemIds, person) {
  return `#/compare${search({ item: itemIds, ...personQuery(person) })}`;
}

/** Says whom an answer is for. @param {Source} source @param {Person} person */
export function audience(source, { user_id }) {
  return {
    user: `for ${user_id}`,
    visitor: "for you",
    average_user: "for the average user",
    unknown_user: `for the average user, as the model does not know ${user_id}`,
  }[source];
}
