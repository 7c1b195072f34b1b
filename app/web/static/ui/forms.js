/** Controls, and actions that say when they fail. */

/** @import {Content, Props} from "./dom.js" */
import { Problem } from "../api/client.js";
import { fill, h } from "./dom.js";
import { outcome } from "./notices.js";

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
export function field(label, control, help) {
  const labelled = h("label", {}, h("span", {}, label), control);
  return h("div", { class: "field" }, labelled, help && h("small", {}, help));
}

/** @param {Content} label @param {HTMLInputElement} box */
export function checkField(label, box) {
  return h("label", { class: "check" }, box, h("span", {}, label));
}

/** @param {Record<string, string>} labels by value @param {Props} [props] */
export function select(labels, props) {
  const options = Object.entries(labels).map(([value, label]) => h("option", { value }, label));
  return h("select", props, options);
}

/**
 * A form that runs `act` once at a time. If that fails, it says why and keeps what was typed.
 * @param {() => unknown} act @param {Props} props @param {...Content} content
 */
export function actionForm(act, props, ...content) {
  const complaint = h("div", { class: "form-outcome" });
  const form = h("form", { ...props, onsubmit: submit }, content, complaint);

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    fill(complaint, null);
    try {
      await act();
    } catch (error) {
      if (error instanceof Problem) fill(complaint, outcome("bad", error.message));
      else if (!isAbort(error)) throw error;
    } finally {
      form.ariaBusy = null;
    }
  }
  return form;
}

/** The same, for a lone button. @param {string} label @param {() => unknown} act @param {Props} [props] */
export function actionButton(label, act, props) {
  return actionForm(act, { class: "action" }, h("button", props, label));
}

/** @param {unknown} error */
function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}
