/** Pages for when the one asked for cannot show. */

/** @import {KeyScope, ServingModel} from "../api/types.js" */
/** @import {Level} from "../ui/notices.js" */
import { may } from "../session.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/notices.js";

/** @param {string} href @param {string} label */
const wayOn = (href, label) => h("a", { class: "button primary", href }, label);

export function noSuchPage() {
  return notice(
    "No such page",
    "Nothing lives at this address.",
    wayOn("#/", "Go to the start"),
    "h1",
  );
}

/** @param {ServingModel} model @param {KeyScope} needed */
export function tooNarrowKey(model, needed) {
  const detail = `This page needs the ${needed} scope, and your key has ${model.key_scope}. Sign out to use another.`;
  return notice("This key may not do that", detail, null, "h1");
}

/** Names the next step towards a first model. @param {ServingModel} model @param {Level} [level] */
export function noModelYet(model, level) {
  const [heading, need, remedy] = model.scale
    ? [
        "No model yet",
        "The reviews are in, and a model has to be trained on them.",
        wayOn("#/admin/models", "Train a model"),
      ]
    : [
        "No reviews yet",
        "jmars learns from your site's reviews, so a file of them comes first.",
        wayOn("#/admin/import", "Import reviews"),
      ];
  return may(model, "admin")
    ? notice(heading, need, remedy, level)
    : notice(heading, `${need} That takes an admin key.`, null, level);
}
