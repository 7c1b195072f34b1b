/** <jmars-explanation>: an item's explanation, for any site's pages. See docs/embedding.md. */

/** @import {Explanation, Person, Scale, ServingModel} from "./api/types.js" */
/** @import {Content} from "./ui/dom.js" */
import { Client, path, Problem } from "./api/client.js";
import { fill, h } from "./ui/dom.js";
import { counted, roundedParts } from "./ui/format.js";
import { byWeight, quotation, ratingBar, stars } from "./ui/ratings.js";

const ROOT = new URL("..", import.meta.url);
const STYLES = ["css/ratings.css", "css/embed.css"].map(
  (file) => new URL(file, import.meta.url).href,
);

class ExplanationElement extends HTMLElement {
  static observedAttributes = ["item-id", "api-key", "visitor"];

  #view = h("div", {}, h("slot"));
  #newest = new AbortController();
  #styled;

  constructor() {
    super();
    const links = STYLES.map((href) => h("link", { rel: "stylesheet", href }));
    this.#styled = Promise.all(
      links.map((link) => new Promise((done) => (link.onload = link.onerror = done))),
    );
    this.attachShadow({ mode: "open" }).append(...links, this.#view);
  }

  connectedCallback() {
    this.#refresh();
  }

  attributeChangedCallback() {
    this.#refresh();
  }

  disconnectedCallback() {
    this.#newest.abort();
  }

  async #refresh() {
    this.#newest.abort();
    const { signal } = (this.#newest = new AbortController());
    await null; // attributes that are set together make one request
    if (signal.aborted || !this.isConnected) return;
    try {
      const [scale, explanation] = await this.#fetch(signal);
      await this.#styled;
      signal.throwIfAborted();
      this.#settle(view(explanation, scale), "jmars-load", explanation);
    } catch (error) {
      if (signal.aborted) return;
      console.warn("jmars-explanation:", error);
      this.#settle(h("slot"), "jmars-error", error);
    }
  }

  /** @param {AbortSignal} signal @returns {Promise<[Scale, Explanation]>} */
  async #fetch(signal) {
    const [itemId, key, visitor] = ExplanationElement.observedAttributes.map((name) =>
      this.getAttribute(name),
    );
    if (!itemId || !key) throw new Problem("invalid", "It needs `item-id` and `api-key`.");
    const api = new Client(ROOT, key, signal);
    /** @type {ServingModel} */
    const { scale, key_scope } = await api.get("model");
    if (key_scope !== "public") {
      throw new Problem(
        "forbidden",
        `Anyone can read a page's key. Revoke this ${key_scope} key, and use a public one.`,
      );
    }
    /** @type {Partial<Person>} */
    const person = JSON.parse(visitor || "{}");
    return [
      /** @type {Scale} */ (scale),
      await api.post(path`items/${itemId}/explanation`, person),
    ];
  }

  /** @param {Content} content @param {string} event @param {unknown} detail */
  #settle(content, event, detail) {
    fill(this.#view, content);
    this.dispatchEvent(new CustomEvent(event, { detail, bubbles: true }));
  }
}

/** @param {Explanation} explanation @param {Scale} scale */
function view({ predicted_rating, summary, aspects }, scale) {
  const shown = byWeight(aspects);
  const percents = roundedParts(
    shown.map(({ weight }) => 100 * weight),
    0,
  );
  const rows = shown.map(({ name, rating, mentions, quotes }, at) => {
    const line = [
      h("bdi", {}, name),
      ratingBar(rating, scale),
      h("small", {}, `${percents[at]}% · ${counted(mentions, "mention")}`),
    ];
    if (!quotes.length) return h("div", { class: "line" }, line);
    return h(
      "details",
      { name: "aspect", open: at === 0 },
      h("summary", { class: "line" }, line),
      quotes.map(quotation),
    );
  });
  return [h("header", {}, stars(predicted_rating, scale), h("p", {}, summary)), rows];
}

customElements.define("jmars-explanation", ExplanationElement);
