/** A training's loss, round by round. */

import { h, svg } from "../../ui/dom.js";

const MARGIN = 6; // percent of the plot, on every side

/** Positions are percentages, so the plot stretches while its text and lines do not. @param {number[] | null} losses */
export function lossCurve(losses) {
  if (!losses?.length) return null;
  const [least, most] = [Math.min(...losses), Math.max(...losses)];
  const place = (/** @type {number} */ share) => `${MARGIN + (100 - 2 * MARGIN) * share}%`;
  const points = losses.map((loss, round) => ({
    x: place(round / Math.max(losses.length - 1, 1)),
    y: place(most > least ? (most - loss) / (most - least) : 0.5),
  }));
  const lines = points
    .slice(1)
    .map(({ x, y }, at) => svg("line", { x1: points[at].x, y1: points[at].y, x2: x, y2: y }));
  const dots = points.map(({ x, y }, round) =>
    svg(
      "circle",
      { cx: x, cy: y, r: 3.5 },
      svg("title", {}, `Round ${round + 1}: ${figure(losses[round])}`),
    ),
  );
  const course = `from ${figure(losses[0])} to ${figure(losses[losses.length - 1])}`;
  return h(
    "figure",
    { class: "loss-curve" },
    h("div", { "aria-hidden": "true" }, h("span", {}, figure(most)), h("span", {}, figure(least))),
    svg("svg", { role: "img", "aria-label": "Loss curve" }, lines, dots),
    h("figcaption", { class: "hint" }, `Squared rating error, round by round: ${course}`),
  );
}

/** @param {number} loss */
function figure(loss) {
  return loss.toPrecision(4);
}
