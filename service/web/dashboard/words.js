// Numbers, paths and states, as people say them.
import { daemonNow } from "./api.js";

/** @type {(count: number, noun: string) => string} */
export const countOf = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(names: string[], most?: number) => string} */
export const someOf = (names, most = 2) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

/**
 * Returns the folder with its last slash, or "".
 * @param {string} path
 */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
/** @param {string} path */
export const nameOf = (path) => path.slice(folderOf(path).length);
export const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** @param {Job} job */
export const stateOf = (job) => job.state.replace("JOB_STATE_", "").toLowerCase();
/** @param {Job} job */
export const isFinished = (job) => !["queued", "running"].includes(stateOf(job));
/** @param {Job} job */
export const titleOf = (job) => job.title || `A ${job.kind} job`;

/**
 * Returns what the pages call an option, such as "Skip missing" for --skip-missing.
 * @param {JobOption} option
 */
export const labelOf = ({ flag, key }) =>
  sentence((flag || key).replace(/^--/, "").replace(/[-_]/g, " ").toLowerCase());

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 9950) return `${(Math.max(milliseconds, 0) / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {string} unixMs */
export function ago(unixMs) {
  const minutes = Math.floor((daemonNow() - Number(unixMs)) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 24 * 60) return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
  return new Date(Number(unixMs)).toLocaleDateString();
}

/** @param {number | string} size */
export function byteSize(size = 0) {
  const bytes = Number(size);
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/**
 * Says how far a job has come and how long is left, or how it ended.
 * @type {(job: Job, leftMs?: number) => string}
 */
export function standingOf(job, leftMs) {
  const { total = 0, succeeded = 0, failed = 0 } = job.tasks || {};
  if (job.waiting_for) return `Waiting for ${job.waiting_for}`;
  if (stateOf(job) === "queued") return "Waiting its turn";
  if (job.cached) return "From the cache";
  if (isFinished(job)) {
    const time = duration(Number(job.finished_unix_ms) - (Number(job.started_unix_ms) ||
      Number(job.submitted_unix_ms)));
    if (failed && total > 1) return `${failed} of ${total} tasks failed`;
    return `${stateOf(job) === "succeeded" ? "Took" : "After"} ${time}`;
  }
  if (!total) return "Planning";
  return [`${Math.floor(100 * job.progress)}%`, total > 1 && `${succeeded} of ${total} tasks`,
    leftMs && `about ${duration(leftMs)} left`].filter(Boolean).join(", ");
}
