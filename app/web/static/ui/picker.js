/** Search boxes with suggestions, after the ARIA combobox pattern. */

/** @import {Client} from "../api/client.js" */
/** @import {Item} from "../api/types.js" */
import { fill, h } from "./dom.js";
import { counted, titleOf } from "./format.js";
import { field } from "./forms.js";
import { Region } from "./region.js";

/** @typedef {{id: string, name: string, note?: string}} Choice */

const SUGGESTIONS = 8;
let pickers = 0;

/** @param {Client} api @param {string} label @param {(id: string) => void} onPick @param {string} [except] */
export function itemPicker(api, label, onPick, except) {
  return picker(api, label, "Search items", onPick, async (api, query) => {
    /** @type {{items: Item[]}} */
    const { items } = await api.get("items", { query, exclude: except, limit: SUGGESTIONS });
    return items.map((item) => ({
      id: item.item_id,
      name: titleOf(item),
      note: item.categories[0],
    }));
  });
}

/** @param {Client} api @param {string} label @param {(id: string) => void} onPick */
export function userPicker(api, label, onPick) {
  return picker(api, label, "Search by id", onPick, async (api, query) => {
    /** @type {{users: {user_id: string, reviews: number}[]}} */
    const { users } = await api.get("users", { query, limit: SUGGESTIONS });
    return users.map(({ user_id: id, reviews }) => ({
      id,
      name: id,
      note: counted(reviews, "review"),
    }));
  });
}

/**
 * @param {Client} api @param {string} label @param {string} placeholder
 * @param {(id: string) => void} onPick
 * @param {(api: Client, query: string) => Promise<Choice[]>} find
 */
function picker(api, label, placeholder, onPick, find) {
  const id = `picker-${++pickers}`;
  const input = h("input", {
    role: "combobox",
    autocomplete: "off",
    placeholder,
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": "false",
    onclick: open,
    oninput: open,
    onblur: close,
    onkeydown: steer,
  });
  // A press on the popup must not blur the input, which would close it before the click.
  const popup = h("div", { class: "popup", onmousedown: (event) => event.preventDefault() });
  /** @type {Region | undefined} */
  let suggestions;

  function open() {
    if (suggestions) suggestions.refreshSoon();
    else suggestions = new Region(api, suggest);
    fill(popup, suggestions.element);
    input.ariaExpanded = "true";
    highlight(undefined);
  }

  function close() {
    fill(popup, null);
    input.ariaExpanded = "false";
    highlight(undefined);
  }

  /** @param {Client} api */
  async function suggest(api) {
    const found = await find(api, input.value);
    if (!found.length) return h("p", { id, class: "hint", role: "status" }, "Nothing matches.");
    return h("ul", { id, role: "listbox", "aria-label": label }, found.map(option));
  }

  /** @param {Choice} choice @param {number} place */
  function option(choice, place) {
    function onclick() {
      input.value = "";
      close();
      onPick(choice.id);
    }
    const props = { id: `${id}-${place}`, role: "option", onclick };
    return h("li", props, h("bdi", {}, choice.name), h("small", {}, choice.note));
  }

  /** @param {HTMLElement | undefined} chosen */
  function highlight(chosen) {
    for (const each of popup.querySelectorAll("li")) each.ariaSelected = String(each === chosen);
    if (chosen) input.setAttribute("aria-activedescendant", chosen.id);
    else input.removeAttribute("aria-activedescendant");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  function steer(event) {
    const options = suggestions?.element.ariaBusy ? [] : [...popup.querySelectorAll("li")];
    const at = options.findIndex((each) => each.ariaSelected === "true");
    const keys = /** @type {Record<string, () => void>} */ ({
      ArrowDown: () => (popup.firstChild ? highlight(options[(at + 1) % options.length]) : open()),
      ArrowUp: () => highlight(options.at(Math.max(at, 0) - 1)),
      Enter: () => options[Math.max(at, 0)]?.click(),
      Escape: close,
    });
    if (event.isComposing || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  }

  return h("div", { class: "picker" }, field(label, input), popup);
}
