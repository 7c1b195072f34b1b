/** Corrections to how a file is read. Each is named as in `jmars import`, which errors cite. */

/** @import {Query} from "../../api/client.js" */
/** @import {ImportReport} from "../../api/types.js" */
/** @import {Content} from "../../ui/dom.js" */
import { fill, h } from "../../ui/dom.js";
import { checkField, field, select } from "../../ui/forms.js";
import { hint } from "../../ui/structure.js";

const LEFT_OUT = "(none)";
const FIELDS = {
  map: ["item_id", "rating", "user_id", "text", "title", "created_at", "review_id", "item_title"],
  item_map: ["item_id", "title", "categories", "hidden"],
};

/** @param {() => void} changed */
export function importOptions(changed) {
  const columns = h("datalist", { id: "columns" });
  /** @param {keyof typeof FIELDS} option */
  const mapping = (option) =>
    FIELDS[option].map((name) =>
      h(
        "label",
        { class: "mapped" },
        h("code", {}, name),
        h("input", { name: `${option}:${name}`, list: columns.id, placeholder: "automatic" }),
      ),
    );
  const text = (/** @type {string} */ name, placeholder = "") => h("input", { name, placeholder });
  const flag = (/** @type {string} */ name) =>
    h("input", { name, type: "checkbox", value: "true" });

  const form = h(
    "form",
    { class: "stack", onchange: changed, onsubmit: (event) => event.preventDefault() },
    group(
      "Columns of reviews (--map)",
      mapping("map"),
      hint(`A name, a position from 1, or ${LEFT_OUT}.`),
    ),
    group(
      "Columns of a catalogue (--item-map)",
      checkField("The file lists items", flag("catalogue")),
      mapping("item_map"),
    ),
    group(
      "Rating scale",
      field("The file's scale (--scale)", text("scale", "1:5")),
      checkField("Convert it to the store's (--convert)", flag("convert")),
      checkField("Widen the store's to cover it (--widen)", flag("widen")),
      field("Columns of aspect marks (--marks)", text("marks", "rooms, service")),
    ),
    group(
      "More",
      field("All are of one item (--item-id)", text("item_id")),
      field("All are by one user (--user-id)", text("user_id")),
      field("A name for nobody (--anonymous)", text("anonymous")),
      field(
        "Dates (--date-order)",
        select(
          { "": "automatic", "day-first": "day first", "month-first": "month first" },
          { name: "date_order" },
        ),
      ),
    ),
    columns,
  );

  return {
    element: form,
    reset: () => form.reset(),
    query: () => queryOf(new FormData(form)),

    /** Opens the groups whose options a refusal suggests. @param {string} refusal */
    reveal(refusal) {
      const cited = refusal.match(/--[a-z-]+/g) ?? [];
      for (const group of form.querySelectorAll("details")) {
        group.open ||= cited.some((option) => group.textContent.includes(`(${option})`));
      }
    },

    /** Offers the file's columns as the user types. @param {ImportReport} report */
    suggest({ files }) {
      const names = files.flatMap((file) => [
        ...Object.values(file.columns),
        ...Object.values(file.marks),
        ...file.not_stored,
      ]);
      fill(
        columns,
        [...new Set(names), LEFT_OUT].map((value) => h("option", { value })),
      );
    },
  };
}

/** @param {string} title @param {...Content} content */
function group(title, ...content) {
  return h("details", {}, h("summary", {}, title), h("div", { class: "stack tight" }, content));
}

/** @param {FormData} answers @returns {Query} */
function queryOf(answers) {
  /** @type {Record<string, string[]>} */
  const query = {};
  for (const [name, answer] of answers) {
    const [option, mapped] = name.split(":");
    const value = mapped ? `${mapped}=${answer === LEFT_OUT ? "" : answer}` : String(answer);
    if (answer) (query[option] ??= []).push(value);
  }
  return query;
}
