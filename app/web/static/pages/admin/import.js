/** Uploading a file: first a dry run to look at, then the import itself. */

/** @import {Client, Query} from "../../api/client.js" */
/** @import {ImportReport} from "../../api/types.js" */
/** @import {Visit} from "../../routes.js" */
/** @import {Content} from "../../ui/dom.js" */
import { Problem } from "../../api/client.js";
import { h } from "../../ui/dom.js";
import { fixed } from "../../ui/format.js";
import { actionButton, field } from "../../ui/forms.js";
import { loading, notice, outcome } from "../../ui/notices.js";
import { Region } from "../../ui/region.js";
import { hint, panel } from "../../ui/structure.js";
import { adminHeader, storeTotals } from "./frame.js";
import { importOptions } from "./import-options.js";
import { importReport } from "./import-report.js";
import { jobWatch, setback } from "./job.js";

const ROUTE = "admin/imports";
const FORMATS =
  "CSV, Excel, JSON or Parquet, compressed or not. Reviews need an item and a rating.";

/** @param {Visit} visit */
export function importPage({ api, model }) {
  const chooser = h("input", { type: "file", class: "drop", onclick: forget, onchange: chosen });
  let lastName = "";
  const options = importOptions(preview);
  const totals = storeTotals(api);
  /** @type {number | undefined} the job of the import that the user has confirmed */
  let jobId;
  const result = new Region(api, (api, show) =>
    jobId ? follow(api, jobId, show) : dryRun(api, show),
  );

  /** A browser reports no change when the same file is chosen again, though it was corrected. */
  function forget() {
    chooser.value = "";
    preview();
  }

  function chosen() {
    const name = chooser.files?.[0]?.name ?? "";
    if (name !== lastName) options.reset();
    lastName = name;
    preview();
  }

  function preview() {
    jobId = undefined;
    result.refresh();
  }

  /** @param {Client} api @param {(content: Content) => void} show */
  async function dryRun(api, show) {
    const file = chooser.files?.[0];
    if (!file)
      return notice("No file chosen", "You will see how it is read before anything is stored.");
    const limit = model.limits.import_bytes;
    if (file.size > limit)
      throw new Problem("too-large", `An upload may have ${fixed(limit, 0)} bytes at most.`);
    const query = { name: file.name, ...options.query() };
    show(loading()); // or the last preview's button would import with options since changed
    /** @type {ImportReport} */
    const report = await api.upload(ROUTE, file, { ...query, dry_run: true }).catch((error) => {
      options.reveal(error.message);
      throw error;
    });
    options.suggest(report);
    const changes = report.created + report.updated + report.items.created + report.items.updated;
    const next = changes
      ? [
          actionButton("Import", () => start(file, query), { class: "primary" }),
          hint("Nothing is stored until you do."),
        ]
      : hint("There is nothing new to store.");
    return panel("Preview", importReport(report), h("div", { class: "buttons" }, next));
  }

  /** @param {File} file @param {Query} query */
  async function start(file, query) {
    jobId = (await api.upload(ROUTE, file, query)).job_id;
    result.refresh();
  }

  /** @param {Client} api @param {number} jobId @param {(content: Content) => void} show */
  async function follow(api, jobId, show) {
    const watch = jobWatch(api, jobId);
    show(panel("Importing", watch.element));
    const job = await watch.ended();
    totals.refresh();
    if (job.status !== "succeeded") return setback(job, "import");
    const next = h("a", { href: "#/admin/models" }, "Train a model");
    return panel(
      "Imported",
      outcome("good", "The file is stored. ", next, " to learn from it."),
      importReport(job.result),
    );
  }

  return [
    adminHeader(
      "Import",
      "Add reviews or a catalogue. Importing a file twice changes nothing.",
      totals,
    ),
    h(
      "div",
      { class: "with-controls" },
      h("div", { class: "panel stack" }, field("File", chooser, FORMATS), options.element),
      result.element,
    ),
  ];
}
