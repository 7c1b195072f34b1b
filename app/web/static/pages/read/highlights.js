/** A review, coloured word by word as in the introduction of the JMARS paper. */

/** @import {Analysis, Opinion, Word} from "../../api/types.js" */
/** @import {Content} from "../../ui/dom.js" */
import { h } from "../../ui/dom.js";
import { OTHER } from "../../ui/ratings.js";

const LEGEND = {
  praise: "praise",
  complaint: "complaint",
  topic: "aspect word",
  particular: "item-specific",
};

export function legend() {
  const entries = Object.entries(LEGEND).map(([style, label]) =>
    h("li", {}, h("mark", { class: style }, label)),
  );
  return h("ul", { class: "legend", "aria-label": "Legend" }, entries);
}

/** @param {string} text @param {Pick<Analysis, "words" | "opinions">} analysis */
export function highlighted(text, { words, opinions }) {
  // The API counts code points. A string's own indices would slip by one after every emoji.
  const letters = Array.from(text);
  const marked = words.filter(styleOf).reverse(); // popped in the text's order
  let reached = 0;

  /** Takes the text up to a point, so that each letter is shown just once. @param {number} end */
  function take(end) {
    const start = reached;
    reached = Math.max(start, end);
    return letters.slice(start, end).join("");
  }

  /** The same, with its words marked. @param {number} end */
  function takeMarked(end) {
    /** @type {Content[]} */
    const pieces = [];
    for (let word; (word = marked.at(-1)) && word.end <= end; marked.pop()) {
      pieces.push(take(word.start), h("mark", { class: styleOf(word) }, take(word.end)));
    }
    return [pieces, take(end)];
  }

  const clauses = [...Map.groupBy(opinions, ({ start }) => start)].map(([start, judged]) => [
    takeMarked(start),
    h(
      "span",
      { class: `clause ${toneOf(judged[0])}` },
      takeMarked(judged[0].end),
      judged.map(label),
    ),
  ]);
  return h("p", { class: "highlighted", dir: "auto" }, clauses, takeMarked(letters.length));
}

/** CSS draws the label, so that copying the review leaves it out. @param {Opinion} opinion */
function label(opinion) {
  const { aspect, sentiment } = opinion;
  const spoken = `${toneOf(opinion)}: ${aspect}`;
  const drawn = (sentiment < 0 ? "−" : "+") + (aspect === OTHER ? "" : ` ${aspect}`);
  return h("span", { class: "opinion", role: "img", "aria-label": spoken, "data-label": drawn });
}

/** @param {Word} word */
function styleOf(word) {
  if (word.sentiment !== null) return toneOf(word);
  return { aspect: "topic", item: "particular" }[word.kind];
}

/** @param {{sentiment: number | null}} judged */
function toneOf({ sentiment }) {
  return Number(sentiment) < 0 ? "complaint" : "praise";
}
