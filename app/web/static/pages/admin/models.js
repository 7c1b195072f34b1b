/** Training, and the stored versions beside their baselines. */

/** @import {Client} from "../../api/client.js" */
/** @import {ModelVersion} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
/** @import {Content} from "../../ui/dom.js" */
import { path } from "../../api/client.js";
import { h } from "../../ui/dom.js";
import { counted, fixed, moment } from "../../ui/format.js";
import { actionButton } from "../../ui/forms.js";
import { pagedList } from "../../ui/paging.js";
import { Region } from "../../ui/region.js";
import { hint, panel } from "../../ui/structure.js";
import { adminHeader, storeTotals } from "./frame.js";
import { trainingPanel } from "./training.js";

/** Each validation figure, with the baseline that the gate holds it against. */
const MEASURES = [
  {
    name: "Rating error (MSE)",
    ours: "mse",
    theirs: "biases_mse",
    baseline: "Tuned biases",
    better: -1,
  },
  {
    name: "Ranking (NDCG@10)",
    ours: "ndcg",
    theirs: "popular_ndcg",
    baseline: "Most popular",
    better: 1,
  },
];

/** @param {Visit} visit */
export function modelsPage(visit) {
  const { api, model, modelChanged } = visit;
  const versions = new Region(api, load);

  /** @param {Client} api */
  async function load(api) {
    /** @param {string | null} cursor @returns {Promise<{models: ModelVersion[], next_cursor: string | null}>} */
    const fetchPage = (cursor) => api.get("admin/models", { cursor });
    const first = await fetchPage(null);
    if (!first.models.length) return hint("There are none yet. Each training adds one.");
    return pagedList(h("ol", { class: "versions" }), first, fetchPage, ({ models }) =>
      models.map((version) => entry(version, control(version))),
    );
  }

  /** @param {ModelVersion} stored */
  function control({ version, active, pinned }) {
    /** @param {() => Promise<unknown>} change */
    const thenShow = (change) => () =>
      change()
        .then(modelChanged)
        .then(() => versions.refresh());
    if (active)
      return (
        pinned &&
        actionButton(
          "Lift the pin",
          thenShow(() => api.delete("admin/pin")),
        )
      );
    const label = version < (model.model_version ?? 0) ? "Roll back" : "Activate";
    const activate = thenShow(() => api.post(path`admin/models/${version}/activate`));
    return actionButton(label, activate, { "aria-label": `${label}: version ${version}` });
  }

  const pinning =
    "Figures are from held-out reviews. Rolling back pins a version, so that no new one replaces it.";
  return [
    adminHeader(
      "Models",
      "A new model serves only if it holds up against the baselines.",
      storeTotals(api),
    ),
    trainingPanel(visit, () => versions.refresh()),
    panel("Versions", hint(pinning), versions.element),
  ];
}

/** @param {ModelVersion} stored @param {Content} control */
function entry(
  { version, active, pinned, objection, created_at, reviews, settings, figures },
  control,
) {
  const about = h(
    "div",
    {},
    h(
      "h3",
      {},
      `Version ${version}`,
      active && h("span", { class: "tag good" }, "active"),
      pinned && h("span", { class: "tag" }, "pinned"),
      objection && !active && h("span", { class: "tag bad" }, "held back"),
    ),
    hint(moment(created_at)),
    hint(`${counted(reviews, "review")} · ${settings.preset} · seed ${settings.seed}`),
    objection && hint(`The gate objected: ${objection}.`),
  );
  return h(
    "li",
    {},
    about,
    MEASURES.map((measure) => contest(measure, figures)),
    h("div", {}, control),
  );
}

/** @param {(typeof MEASURES)[number]} measure @param {Record<string, number>} figures */
function contest({ name, baseline, better, ...keys }, figures) {
  const [ours, theirs] = [figures[keys.ours], figures[keys.theirs]];
  if (ours === undefined)
    return h(
      "div",
      { class: "contest" },
      h("h4", {}, name),
      hint("Not measured: too few reviews."),
    );
  /** @param {string} label @param {number} value */
  const bar = (label, value) =>
    h(
      "p",
      { class: "rating-bar" },
      h("span", {}, label),
      h("i", { style: { "--full": value / Math.max(ours, theirs) || 0 } }),
      h("b", {}, fixed(value, 3)),
    );
  return h(
    "div",
    { class: "contest" },
    h("h4", {}, name, margin(better * (ours - theirs), theirs, figures[`${keys.ours}_gap_error`])),
    bar("This model", ours),
    bar(baseline, theirs),
  );
}

/** A lead within its standard error is no lead. @param {number} lead @param {number} baseline */
function margin(lead, baseline, standardError = 0) {
  if (Math.abs(lead) <= standardError) return h("span", { class: "tag" }, "level");
  const [tone, word] = lead < 0 ? ["bad", "worse"] : ["good", "better"];
  const percent = (100 * Math.abs(lead)) / baseline;
  const amount = baseline ? `${fixed(percent, percent < 10 ? 1 : 0)}% ` : "";
  return h("span", { class: `tag ${tone}` }, amount + word);
}
