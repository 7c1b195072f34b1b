/** A rating as the sum that it is: each aspect's rating times its weight, drawn as a waterfall. */

/** @import {Scale, Share} from "../api/types.js" */
import { h } from "./dom.js";
import { counted, fixed, roundedParts, sum } from "./format.js";
import { aspectName, tint } from "./hues.js";
import { byWeight, ratingBar } from "./ratings.js";
import { row, table } from "./structure.js";

/** @param {Share[]} aspects @param {Scale} scale @param {string} totalLabel */
export function breakdown(aspects, scale, totalLabel) {
  const shown = byWeight(aspects);
  const parts = shown.map(({ weight, rating }) => weight * rating);
  const points = roundedParts(parts, 2);
  const percents = roundedParts(
    shown.map(({ weight }) => 100 * weight),
    0,
  );

  // The axis takes in zero, where the sum starts. A scale below zero makes steps go left.
  const [left, right] = [Math.min(scale.min, 0), Math.max(scale.max, 0)];
  const steps = shown.map((aspect, at) => {
    const start = sum(parts.slice(0, at)) + Math.min(parts[at], 0);
    const extent = {
      "--from": start - left,
      "--width": Math.abs(parts[at]),
      "--axis": right - left,
    };
    return { ...extent, ...tint(aspects, aspect.id) };
  });
  /** @param {Record<string, number>[]} styles */
  const track = (styles) =>
    h(
      "span",
      { class: "waterfall" },
      styles.map((style) => h("i", { style })),
    );

  const rows = shown.map((aspect, at) =>
    row(
      [aspectName(aspect), h("small", {}, counted(aspect.mentions, "mention"))],
      [
        ratingBar(aspect.rating, scale),
        `${percents[at]}%`,
        [h("b", {}, fixed(points[at], 2)), track([steps[at]])],
      ],
      { class: !aspect.mentions && "unmentioned", style: tint(aspects, aspect.id) },
    ),
  );
  const total = row(totalLabel, [null, "100%", [h("b", {}, fixed(sum(points), 2)), track(steps)]]);
  return table(["Aspect", "Rating", "× Weight", "= Adds"], rows, { class: "breakdown" }, total);
}
