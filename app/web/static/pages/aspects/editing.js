/** Renaming, hiding and seeding aspects. */

/** @import {Client} from "../../api/client.js" */
/** @import {AspectSetting} from "../../api/types.js" */
import { h } from "../../ui/dom.js";
import { actionForm, checkField, field, select } from "../../ui/forms.js";
import { hint, panel } from "../../ui/structure.js";

/** @typedef {(changes: object) => Promise<void>} Save */

/** Opens a dialog. @param {Save} save @param {AspectSetting} [setting] none for a new aspect */
export function editAspect(save, setting) {
  const name = h("input", { required: true, value: setting?.name });
  const seeds = h("textarea", { rows: 3 }, setting?.seeds.join(", "));
  const hidden = h("input", { type: "checkbox", checked: setting?.hidden });

  async function submit() {
    const words = seeds.value
      .split(/[,\n]/)
      .map((word) => word.trim())
      .filter(Boolean);
    await save({
      aspects: [{ id: setting?.id, name: name.value, hidden: hidden.checked, seeds: words }],
    });
    dialog.close();
  }

  const title = setting ? "Edit the aspect" : "Add an aspect";
  const form = actionForm(
    submit,
    { class: "stack" },
    h("h2", {}, title),
    field("Name", name, "A new name shows at once."),
    field("Seed words", seeds, "Separated by commas. They count from the next training."),
    setting && checkField("Hide it, as part of “other”", hidden),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary" }, "Save"),
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    ),
  );
  const dialog = h("dialog", { class: "panel", "aria-label": title }, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
}

/** @param {Client} api @param {Save} save */
export async function starterSets(api, save) {
  /** @type {{starter_sets: Record<string, object>}} */
  const { starter_sets: sets } = await api.get("admin/aspects/starter-sets");
  const names = Object.fromEntries(Object.keys(sets).map((name) => [name, name]));
  const choice = select({ ...names, "": "none: discover the aspects" });

  async function submit() {
    if (!confirm("Replace every aspect's seed words, and undo all renaming and hiding?")) return;
    await save({ replace: true, starter_set: choice.value || null });
  }

  return panel(
    "Start afresh",
    hint("Take the seed words for a common kind of site, then train."),
    actionForm(
      submit,
      { class: "inline" },
      field("Starter set", choice),
      h("button", {}, "Replace"),
    ),
  );
}
