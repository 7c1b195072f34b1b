/** Numbers and names as the pages show them. */

/** @import {Titled} from "../api/types.js" */

/** @param {number} value */
export function fixed(value, digits = 1) {
  return value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });
}

/** @param {number} count @param {string} noun one whose plural ends in "s" */
export function counted(count, noun) {
  return `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} timestamp */
export function moment(timestamp) {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** The id stands in for a missing title. A bare number would not read as a name. @param {Titled} item */
export function titleOf({ title, item_id }) {
  return title || item_id.replace(/^\d+$/, "Item $&");
}

/**
 * Rounds parts so that they still add up to their rounded total, by the largest remainders.
 * @param {number[]} parts @param {number} digits
 */
export function roundedParts(parts, digits) {
  const exact = parts.map((part) => part * 10 ** digits);
  const rounded = exact.map(Math.floor);
  const missing = Math.round(sum(exact)) - sum(rounded);
  const remainder = (/** @type {number} */ at) => exact[at] - rounded[at];
  const neediest = [...parts.keys()].sort((a, b) => remainder(b) - remainder(a));
  for (const at of neediest.slice(0, missing)) rounded[at] += 1;
  return rounded.map((part) => part / 10 ** digits);
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
