/** Each aspect keeps one hue on every page. It is decoration: the name always stands beside it. */

/** @import {Share} from "../api/types.js" */
import { h } from "./dom.js";
import { OTHER } from "./ratings.js";

const FIRST_HUE = 275;
const GOLDEN_ANGLE = 137.5; // keeps neighbours apart, however many there are

/**
 * Returns the style for anything that stands for an aspect.
 * @param {{id: string}[]} aspects in the API's order @param {string} id
 * @returns {Record<string, number>}
 */
export function tint(aspects, id) {
  const place = aspects.findIndex((aspect) => aspect.id === id);
  const grey = id === OTHER || place < 0;
  return { "--hue": FIRST_HUE + GOLDEN_ANGLE * place, "--chroma": grey ? 0 : 1 };
}

/** @param {Pick<Share, "name">} aspect */
export function aspectName({ name }) {
  return h("bdi", { class: "aspect-name" }, name);
}
