/** Watching a job until it ends. */

/** @import {Client} from "../../api/client.js" */
/** @import {Job} from "../../api/types.js" */
import { path, pause, Problem } from "../../api/client.js";
import { h } from "../../ui/dom.js";
import { actionButton } from "../../ui/forms.js";
import { outcome } from "../../ui/notices.js";

const POLL_MS = 500;
const PASSING_PROBLEMS = ["unreachable", "unavailable", "proxy"];

/** @param {Job} job */
export function isUnderway({ status }) {
  return status === "queued" || status === "running";
}

/** A progress bar with a button that cancels the job. @param {Client} api @param {number} jobId */
export function jobWatch(api, jobId) {
  const route = path`admin/jobs/${jobId}`;
  const bar = h("progress", { "aria-label": "Progress" });
  const phase = h("span", { role: "status" }, "Starting");
  const remaining = h("span", { class: "muted" });
  const cancel = actionButton("Cancel", () => api.post(`${route}/cancel`), { class: "small" });

  /** A job outlives a restart of the server, so watching it should too. @param {Error} error */
  function wait(error) {
    if (!(error instanceof Problem && PASSING_PROBLEMS.includes(error.type))) throw error;
    remaining.textContent = `${error.message} Still trying.`;
  }

  /** @param {Job} job */
  function show(job) {
    const doing = job.status === "queued" ? "Waiting for a worker" : (job.phase ?? "Starting");
    if (phase.textContent !== doing) phase.textContent = doing; // or it would be read out again
    bar.value = job.progress;
    remaining.textContent = `${Math.floor(100 * job.progress)}%${timeLeft(job.seconds_left)}`;
  }

  return {
    element: h("div", { class: "job" }, phase, remaining, cancel, bar),

    /** Resolves with the job as it ended. @param {(job: Job) => void} [onProgress] */
    async ended(onProgress) {
      for (; ; await pause(POLL_MS, api.signal)) {
        /** @type {Job | undefined} */
        const job = await api.get(route).catch(wait);
        if (!job) continue;
        if (!isUnderway(job)) return job;
        show(job);
        onProgress?.(job);
      }
    },
  };
}

/** Says why a job did not succeed. @param {Job} job @param {string} what */
export function setback(job, what) {
  return outcome(
    "bad",
    job.status === "cancelled" ? `The ${what} was cancelled.` : `The ${what} failed: ${job.error}`,
  );
}

/** @param {number | null} seconds */
function timeLeft(seconds) {
  if (seconds === null) return "";
  return `, about ${seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`} left`;
}
