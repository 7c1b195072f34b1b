/** What a visitor wants: in words, and aspect by aspect. Each control edits the person in place. */

/** @import {Aspect, Person} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
import { h } from "../../ui/dom.js";
import { field } from "../../ui/forms.js";
import { aspectName, tint } from "../../ui/hues.js";
import { OTHER } from "../../ui/ratings.js";

const TOP_WEIGHT = 5;

/** @param {Visit} visit @param {() => void} changed */
export function wishBox({ person, model }, changed) {
  const input = h("input", {
    type: "search",
    value: person.query,
    maxlength: model.limits.query_length,
    placeholder: "In your own words",
    oninput() {
      person.query = input.value;
      changed();
    },
  });
  return field("What are you looking for?", input);
}

/** @param {Person} person @param {Aspect[]} aspects @param {() => void} changed */
export function aspectSliders(person, aspects, changed) {
  const given = new Map(Object.entries(person.aspect_weights));
  const sliders = aspects
    .filter(({ id }) => id !== OTHER)
    .map((aspect) => ({
      aspect,
      input: h("input", { type: "range", max: TOP_WEIGHT, value: given.get(aspect.id) ?? 0 }),
    }));

  function readSliders() {
    const raised = sliders.filter(({ input }) => input.valueAsNumber);
    person.aspect_weights = Object.fromEntries(
      raised.map(({ aspect, input }) => [aspect.id, input.valueAsNumber]),
    );
  }

  function oninput() {
    readSliders();
    changed();
  }

  readSliders(); // an old link may name an aspect that is gone
  const rows = sliders.map(({ aspect, input }) =>
    h("label", { class: "slider", style: tint(aspects, aspect.id) }, aspectName(aspect), input),
  );
  const poles = h("p", { class: "hint poles" }, h("span", {}, "as usual"), h("span", {}, "most"));
  return (
    rows.length > 0 &&
    h("fieldset", { oninput }, h("legend", {}, "What matters to you?"), rows, poles)
  );
}
