/** Parts of a page that load by themselves. */

/** @import {Client} from "../api/client.js" */
/** @import {Content} from "./dom.js" */
import { pause } from "../api/client.js";
import { fill, h, moveFocus } from "./dom.js";
import { failure, loading } from "./notices.js";

const TYPING_PAUSE_MS = 180;

/** Shows what `load` returns. Only the newest load counts, and old content stays until it ends. */
export class Region {
  element = h("div", { class: "region stack" }, loading());
  #newest = new AbortController();
  #api;
  #load;

  /**
   * @param {Client} api
   * @param {(api: Client, show: (content: Content) => void) => Promise<Content>} load
   *   one that takes long can `show` something meanwhile
   */
  constructor(api, load) {
    this.#api = api;
    this.#load = load;
    this.refresh();
  }

  async refresh(delay = 0) {
    this.#newest.abort();
    this.#newest = new AbortController();
    const api = this.#api.until(this.#newest.signal);
    this.element.ariaBusy = "true";
    try {
      await pause(delay, api.signal);
      const content = await this.#load(api, (interim) => this.#show(interim));
      if (!api.signal.aborted) this.#show(content);
    } catch (error) {
      if (!api.signal.aborted)
        this.#show(failure(/** @type {Error} */ (error), () => this.refresh()));
    }
  }

  /** Refreshes once the user stops typing or dragging. */
  refreshSoon() {
    return this.refresh(TYPING_PAUSE_MS);
  }

  /** @param {Content} content */
  #show(content) {
    const heldFocus = this.element.contains(document.activeElement);
    fill(this.element, content);
    this.element.ariaBusy = null;
    if (heldFocus) moveFocus(this.element);
  }
}
