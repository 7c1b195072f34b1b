/** A review, coloured word by word as in the introduction of the JMARS paper. */

/** @import {Analysis, Opinion, Word} from "../../api/types.js" */
/** @import {Content} from "../../ui/dom.js" */
import { h } from "../../ui/dom.js";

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
  const marked = words.filter(styleOf);
  let next = 0; // words come in order, and so do the calls of `passage`

  /** @param {number} start @param {number} end */
  function passage(start, end) {
    /** @type {Content[]} */
    const pieces = [];
    for (; next < marked.length && marked[next].end <= end; next++) {
      const word = marked[next];
      if (word.start < start) continue;
      pieces.push(
        slice(start, word.start),
        h("mark", { class: styleOf(word) }, slice(word.start, word.end)),
      );
      start = word.end;
    }
    return [pieces, slice(start, end)];
  }

  /** @param {number} start @param {number} end */
  function slice(start, end) {
    return letters.slice(start, end).join("");
  }

  let reached = 0;
  const clauses = [...Map.groupBy(opinions, ({ start }) => start).values()].map((judged) => {
    const [{ start, end }] = judged;
    const before = passage(reached, start);
    reached = end;
    return [
      before,
      h("span", { class: `clause ${toneOf(judged[0])}` }, passage(start, end), judged.map(label)),
    ];
  });
  return h("p", { class: "highlighted", dir: "auto" }, clauses, passage(reached, letters.length));
}

/** CSS draws the label, so that copying the review leaves it out. @param {Opinion} opinion */
function label(opinion) {
  const { aspect, sentiment } = opinion;
  const spoken = `${toneOf(opinion)}: ${aspect}`;
  const drawn = `${sentiment < 0 ? "−" : "+"} ${aspect}`;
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
