/** The words of each aspect, as in Table 6 of the JMARS paper. An admin can edit them here. */

/** @import {Client} from "../../api/client.js" */
/** @import {Aspect, Aspects, AspectSetting, Tones} from "../../api/types.js" */
/** @import {Content} from "../../ui/dom.js" */
/** @import {Visit} from "../../routes.js" */
import { may } from "../../session.js";
import { h } from "../../ui/dom.js";
import { aspectName, tint } from "../../ui/hues.js";
import { Region } from "../../ui/region.js";
import { chips, hint, pageHeader } from "../../ui/structure.js";
import { trainingPanel } from "../admin/training.js";
import { noModelYet } from "../obstacles.js";
import { editAspect, starterSets } from "./editing.js";

/** @param {Visit} visit */
export async function aspectsPage(visit) {
  const { api, model } = visit;
  const admin = may(model, "admin");
  const list = new Region(api, load);

  /** @param {object} changes */
  async function save(changes) {
    await api.put("admin/aspects", changes);
    list.refresh();
  }

  /** @param {Client} api */
  async function load(api) {
    /** @type {[Aspects | null, {aspects: AspectSetting[]} | false]} */
    const [learned, stored] = await Promise.all([
      model.model_version && api.get("aspects"),
      admin && api.get("admin/aspects"),
    ]);
    const shown = learned?.aspects ?? [];
    const settings = stored ? stored.aspects : [];
    const ids = new Set([...settings, ...shown].map(({ id }) => id));
    const entries = [...ids].map((id) => {
      const [aspect, setting] = [
        shown.find((each) => each.id === id),
        settings.find((each) => each.id === id),
      ];
      const { name } = /** @type {{name: string}} */ (setting ?? aspect);
      const edit =
        setting &&
        h(
          "button",
          {
            class: "small",
            "aria-label": `Edit ${name}`,
            onclick: () => editAspect(save, setting),
          },
          "Edit",
        );
      return entry(
        [h("h2", { style: tint(shown, id) }, aspectName({ name })), edit],
        wordsOf(aspect, setting),
      );
    });
    if (learned) {
      const general = columns(learned.background_words, learned, "Background");
      entries.push(entry(h("h2", {}, "In any review"), general));
    }
    return [!learned && noModelYet(model), h("ul", { class: "stack" }, entries)];
  }

  const add = admin && h("button", { onclick: () => editAspect(save) }, "Add an aspect");
  return [
    pageHeader("Aspects", "What reviewers talk about, and the words that they use for it.", add),
    list.element,
    admin &&
      h(
        "div",
        { class: "with-aside" },
        trainingPanel(visit, () => list.refresh()),
        await starterSets(api, save),
      ),
  ];
}

/** @param {Content} heading @param {Content} words */
function entry(heading, words) {
  return h("li", { class: "panel vocabulary" }, h("header", {}, heading), words);
}

/** @param {Aspect} [aspect] @param {AspectSetting} [setting] */
function wordsOf(aspect, setting) {
  if (setting?.hidden) return hint("Hidden: it counts as part of “other”.");
  if (!aspect)
    return hint(`Not learned yet. The next training starts it from: ${setting?.seeds.join(", ")}.`);
  const { topic_words, praise_words, complaint_words } = aspect;
  if (topic_words.length + praise_words.length + complaint_words.length)
    return columns(topic_words, aspect, "Topic");
  return hint("No words stand out for it.");
}

/** @param {string[]} neutral @param {Tones} tones @param {string} neutralHeading */
function columns(neutral, tones, neutralHeading) {
  return [
    h("div", {}, h("h3", {}, neutralHeading), chips(neutral)),
    h("div", {}, h("h3", {}, "+ Praise"), chips(tones.praise_words, "praise")),
    h("div", {}, h("h3", {}, "− Complaints"), chips(tones.complaint_words, "complaint")),
  ];
}
