// Numbers and states, as people say them.
import { daemonNow } from "./api.js";

export const countOf = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const stateOf = (job) => job.state.replace("JOB_STATE_", "").toLowerCase();
export const isFinished = (job) => !["queued", "running"].includes(stateOf(job));
export const titleOf = (job) => job.title || `A ${job.kind} job`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 9950) return `${(Math.max(milliseconds, 0) / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

export function ago(unixMs) {
  const minutes = Math.floor((daemonNow() - unixMs) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 24 * 60) return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
  return new Date(Number(unixMs)).toLocaleDateString();
}

export function byteSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

// Says how far a job has come and how long is left, or how it ended.
export function standingOf(job) {
  const { total, succeeded, failed } = job.tasks || {};
  if (job.waiting_for) return `Waiting for ${job.waiting_for}`;
  if (stateOf(job) === "queued") return "Waiting its turn";
  if (job.cached) return "From the cache";
  if (isFinished(job)) {
    const time = duration(job.finished_unix_ms - (Number(job.started_unix_ms) || job.submitted_unix_ms));
    if (failed && total > 1) return `${failed} of ${total} tasks failed`;
    return `${stateOf(job) === "succeeded" ? "Took" : "After"} ${time}`;
  }
  if (!total) return "Planning";
  const elapsed = daemonNow() - job.started_unix_ms;
  // An earlier guess would be noise.
  const left = job.progress > 0.03 && elapsed > 1000 && `about ${duration(elapsed / job.progress - elapsed)} left`;
  return [`${Math.floor(100 * job.progress)}%`, total > 1 && `${succeeded} of ${total} tasks`, left]
    .filter(Boolean).join(", ");
}
