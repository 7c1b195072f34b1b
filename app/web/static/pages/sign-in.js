/** Asks for a key. The address stays as it is, so a shared link still leads to its page. */

import { signIn } from "../session.js";
import { h } from "../ui/dom.js";
import { actionForm, checkField, field } from "../ui/forms.js";
import { outcome } from "../ui/notices.js";
import { hint } from "../ui/structure.js";

/** @param {() => Promise<void>} proceed @param {string} [refusal] */
export function signInPage(proceed, refusal) {
  const key = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const remember = h("input", { type: "checkbox" });

  function submit() {
    signIn(key.value, remember.checked);
    return proceed();
  }

  return actionForm(
    submit,
    { class: "panel stack sign-in" },
    h("h1", {}, "Sign in"),
    h("p", { class: "muted" }, "Recommendations that say why, in your reviewers' own words."),
    refusal && outcome("bad", refusal),
    field("API key", key),
    checkField("Stay signed in on this device", remember),
    h("button", { class: "primary" }, "Sign in"),
    hint("To make a key, run ", h("code", {}, "jmars keys create NAME --scope admin"), "."),
  );
}
