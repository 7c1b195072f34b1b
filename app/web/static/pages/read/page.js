/** Read a review: what the model sees in any text. */

/** @import {Client} from "../../api/client.js" */
/** @import {Analysis, Review} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { path, Problem, search } from "../../api/client.js";
import { may } from "../../session.js";
import { breakdown } from "../../ui/breakdown.js";
import { h } from "../../ui/dom.js";
import { actionButton, field } from "../../ui/forms.js";
import { notice } from "../../ui/notices.js";
import { stars } from "../../ui/ratings.js";
import { Region } from "../../ui/region.js";
import { hint, pageHeader, panel } from "../../ui/structure.js";
import { highlighted, legend } from "./highlights.js";

const EXAMPLES = 100;
const EXAMPLE_LENGTH = 500; // enough to hold several opinions, and to take in at a glance

/** @param {Visit} visit */
export async function readPage({ api, model, params, scale, amend }) {
  const reviewId = params.get("review");
  /** @type {Review | undefined} */
  let stored = reviewId ? await api.get(path`reviews/${reviewId}`) : undefined;
  const input = h(
    "textarea",
    { rows: 4, dir: "auto", placeholder: "Paste or type a review", oninput: edited },
    stored && wordsOf(stored),
  );
  const reading = new Region(api, read);

  function edited() {
    stored = undefined;
    amend("#/read");
    reading.refreshSoon();
  }

  async function takeExample() {
    /** @type {{reviews: Review[]}} */
    const { reviews } = await api.get("reviews", { limit: EXAMPLES });
    const misfit = (/** @type {Review} */ { text }) => Math.abs(text.length - EXAMPLE_LENGTH);
    const written = reviews.filter(({ text }) => text).sort((a, b) => misfit(a) - misfit(b));
    if (!written.length) throw new Problem("not-found", "None of the newest reviews has any text.");
    const shown = written.findIndex(({ review_id }) => review_id === stored?.review_id);
    stored = written[(shown + 1) % written.length];
    input.value = wordsOf(stored);
    amend(`#/read${search({ review: stored.review_id })}`);
    await reading.refresh();
  }

  /** @param {Client} api */
  async function read(api) {
    const text = input.value.toWellFormed();
    if (!text.trim()) {
      return notice("Nothing to read yet", "Its praise and complaints show here as you type.");
    }
    /** @type {Analysis} */
    const analysis = await api.post("analysis", { text });
    const given = stored && hint(`Its author gave it ${stored.rating}.`);
    return h(
      "div",
      { class: "halves" },
      panel("What it says", highlighted(text, analysis), legend()),
      panel(
        "The rating that it implies",
        h("div", { class: "verdict" }, stars(analysis.predicted_rating, scale), given),
        breakdown(analysis.aspects, scale, "Implied"),
      ),
    );
  }

  const example = may(model, "read") && actionButton("Try a stored review", takeExample);
  return [
    pageHeader(
      "Read a review",
      "See a text as the model does. What you type is not stored.",
      example,
    ),
    field("Review", input),
    reading.element,
  ];
}

/** The text that the model learns from. @param {Review} review */
function wordsOf({ title, text }) {
  return [title, text].filter(Boolean).join("\n");
}
