/** Starts a training, and follows the newest one, whoever started it. */

/** @import {Client} from "../../api/client.js" */
/** @import {Job} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
/** @import {Content} from "../../ui/dom.js" */
import { fill, h } from "../../ui/dom.js";
import { actionForm, field, select } from "../../ui/forms.js";
import { outcome } from "../../ui/notices.js";
import { Region } from "../../ui/region.js";
import { hint, panel } from "../../ui/structure.js";
import { isUnderway, jobWatch, setback } from "./job.js";
import { lossCurve } from "./loss-curve.js";

/** @param {Visit} visit @param {() => unknown} onEnded */
export function trainingPanel({ api, modelChanged }, onEnded) {
  const preset = select({ default: "Default", paper: "As in the paper" });
  const seed = h("input", { type: "number", min: 0, value: 0, required: true });
  const newest = new Region(api, load);

  async function start() {
    await api.post("admin/trainings", { preset: preset.value, seed: seed.valueAsNumber });
    newest.refresh();
  }

  /** @param {Client} api @param {(content: Content) => void} show */
  async function load(api, show) {
    /** @type {{jobs: Job[]}} */
    let {
      jobs: [job],
    } = await api.get("admin/jobs", { kind: "train", limit: 1 });
    if (!job) return hint("Nothing has been trained yet.");
    if (isUnderway(job)) {
      const watch = jobWatch(api, job.job_id);
      const curve = h("div", {});
      show([watch.element, curve]);
      job = await watch.ended(({ losses }) => fill(curve, lossCurve(losses)));
      await modelChanged();
      onEnded();
    }
    return [verdict(job), lossCurve(job.losses)];
  }

  const train = h("button", { class: "primary" }, "Train a model");
  return panel(
    "Training",
    actionForm(
      start,
      { class: "inline" },
      field("Preset", preset),
      field("Random seed", seed),
      train,
    ),
    newest.element,
  );
}

/** @param {Job} job */
function verdict(job) {
  if (job.status !== "succeeded") return setback(job, "last training");
  const { version, activated, objection } = job.result;
  const made = `The last training made version ${version}`;
  if (objection) return outcome("bad", `${made}, which was held back: ${objection}.`);
  return outcome(
    "good",
    activated ? `${made}, and activated it.` : `${made}. A pin kept it from activating.`,
  );
}
