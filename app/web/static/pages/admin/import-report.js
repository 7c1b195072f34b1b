/** How a file was read, and what became, or would become, of its rows. */

/** @import {Counts, FileReport, ImportReport} from "../../api/types.js" */
import { h } from "../../ui/dom.js";
import { counted, fixed } from "../../ui/format.js";
import { hint, row, table, tally } from "../../ui/structure.js";

/** @param {ImportReport} report */
export function importReport(report) {
  return [
    h("div", { class: "tallies" }, counts("reviews", report), counts("items", report.items)),
    report.scale && hint(`Ratings are on a scale of ${report.scale.join(" to ")}.`),
    report.files.map(fileReport),
    report.skipped.map((name) => hint(`${name} is skipped: it holds neither reviews nor items.`)),
  ];
}

/** @param {string} what @param {Counts} counts */
function counts(what, { created, updated, unchanged, rejected }) {
  if (!(created + updated + unchanged + rejected)) return null;
  return tally({
    [`new ${what}`]: fixed(created, 0),
    updated: fixed(updated, 0),
    unchanged: fixed(unchanged, 0),
    rejected: fixed(rejected, 0),
  });
}

/** @param {FileReport} file */
function fileReport({ name, rows, unit, columns, marks, not_stored, notes, rejected, rejections }) {
  const mapping = [
    Object.entries(columns).map(([field, column]) => row(column, [h("code", {}, field)])),
    Object.entries(marks).map(([aspect, column]) => row(column, [`a mark for ${aspect}`])),
  ];
  const causes = rejections.map(({ line, cause }) => row(`${unit} ${line}`, [cause]));
  return h(
    "section",
    { class: "file-report stack" },
    h("h3", {}, h("bdi", {}, name), h("small", {}, counted(rows, "row"))),
    table(["Column", "Is stored as"], mapping),
    not_stored.length > 0 && hint(`Not stored: ${not_stored.join(", ")}.`),
    notes.map((note) => hint(`Note: ${note}`)),
    rejected > 0 &&
      h(
        "div",
        { class: "scrolling", tabindex: 0, role: "group", "aria-label": "Rejected rows" },
        table(["Rejected", "Because"], causes),
      ),
    rejected > causes.length &&
      hint(`These are the first ${causes.length} of ${fixed(rejected, 0)}.`),
  );
}
