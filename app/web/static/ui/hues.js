/** Each aspect keeps one hue on every page. It is decoration: the name always stands beside it. */

/** @import {Share} from "../api/types.js" */
import { h } from "./dom.js";
import { OTHER } from "./ratings.js";

const HUES = [278, 62, 185, 345, 235, 145, 30, 310, 95, 210, 5, 125]; // in OKLCH, neighbours apart

/**
 * Returns the style for anything that stands for an aspect.
 * @param {{id: string}[]} aspects in the API's order @param {string} id
 * @returns {Record<string, number>}
 */
export function tint(aspects, id) {
  const place = aspects.findIndex((aspect) => aspect.id === id);
  const grey = id === OTHER || place < 0;
  return { "--hue": grey ? 0 : HUES[place % HUES.length], "--chroma": grey ? 0 : 1 };
}

/** @param {Pick<Share, "name">} aspect */
export function aspectName({ name }) {
  return h("bdi", { class: "aspect-name" }, name);
}
