import { stateOf } from "./words.js";

// An earlier guess would be noise, and an older sample says little of the workers that there are now.
const LEAST_MS = 1500;
const MOST_MS = 120000;
// A page looks every second. After a longer gap, the job may have stood still for any part of it.
const LONGEST_GAP_MS = 15000;

/**
 * Tells the time that a job has left from the progress that this page has seen it make. Its start is no guide,
 * since the job may have been retried, or stopped with its daemon, or had much of its work from the cache.
 */
export class Pace {
  /** @type {{time: number, done: number, run: string}[]} */
  samples = [];

  /**
   * Notes how far the job is, and returns the milliseconds that it has left, if that can be told.
   * @type {(job: Job, time?: number) => number | undefined}
   */
  timeLeft(job, time = Date.now()) {
    const { cached = 0, total = 0 } = job.tasks || {};
    const now = { time, done: job.progress - cached / Math.max(total, 1), run: job.started_unix_ms };
    const last = this.samples.at(-1) || now;
    const isWorking = stateOf(job) === "running" && total > 0 && !job.waiting_for;
    if (!isWorking || now.run !== last.run || now.done < last.done - 1e-9 || time - last.time > LONGEST_GAP_MS)
      this.samples = [];
    if (!isWorking) return undefined;
    // The time before the first progress may have been spent waiting for a worker.
    if (this.samples.length === 1 && now.done === last.done) this.samples = [];
    this.samples.push(now);
    while (time - this.samples[0].time > MOST_MS && this.samples[1].done < now.done) this.samples.shift();
    const [spent, done] = [time - this.samples[0].time, now.done - this.samples[0].done];
    return spent >= LEAST_MS && done > 1e-9 ? (spent / done) * (1 - job.progress) : undefined;
  }
}
