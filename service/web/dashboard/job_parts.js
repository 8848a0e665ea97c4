// What the queue and a job's own page both show.
import { post, refusalOf } from "./api.js";
import { button, el } from "./dom.js";
import { notify } from "./notices.js";
import { isFinished, stateOf, titleOf } from "./words.js";

// A click that comes this soon after its button moved or changed was aimed at what was there before.
const AIMING_MS = 600;

/** @type {(job: Job, me: Me) => boolean} */
export const mayChange = (job, me) => me.role === "admin" || job.owner === me.name;

/**
 * Asks the daemon to change a job, and says what came of it.
 * @type {(job: Job, route: string, outcomeOf: (job: Job) => string) => Promise<void>}
 */
export async function change(job, route, outcomeOf) {
  const name = el("a", { href: `/jobs/${job.id}` }, titleOf(job));
  try {
    notify([name, ` ${outcomeOf(await post(`jobs/${job.id}/${route}`))}.`]);
  } catch (error) {
    notify([name, `: ${refusalOf(error).message}`], true);
  }
}

/** A Cancel or Retry button, whichever applies. It stays one button, so that it keeps the focus. */
export class ActionButton {
  element = button("", () => this.act());
  /** @type {Job | null} */
  job = null;
  restsUntil = 0;

  /**
   * @param {Me} me
   * @param {() => void} onDone
   */
  constructor(me, onDone) {
    this.me = me;
    this.onDone = onDone;
    this.element.hidden = true;
  }

  /** @param {Job} job */
  show(job) {
    const label = isFinished(job) ? "Retry" : "Cancel";
    if (this.job && this.element.textContent !== label) this.rest();
    this.job = job;
    this.element.hidden = stateOf(job) === "succeeded" || !mayChange(job, this.me);
    this.element.textContent = label;
    this.element.ariaLabel = `${label} ${titleOf(job)}`;
  }

  /** Has it ignore clicks for a moment, and look as if it does. */
  rest() {
    this.restsUntil = performance.now() + AIMING_MS;
    this.element.ariaDisabled = "true";
    setTimeout(() => (this.element.ariaDisabled = performance.now() < this.restsUntil ? "true" : null), AIMING_MS + 5);
  }

  async act() {
    if (!this.job || performance.now() < this.restsUntil) return;
    this.rest();
    if (isFinished(this.job)) await change(this.job, "retry", () => "is queued again");
    else {
      await change(this.job, "cancel",
        (job) => (stateOf(job) === "cancelled" ? "is cancelled" : `had already ${stateOf(job)}`));
    }
    this.onDone();
  }
}

/** Shows the latest frame of a running recording, once there is one. */
export class LiveFrame {
  element = el("img", { alt: "The latest frame", hidden: true });
  isRunning = false;
  isLoading = false;

  /** @param {() => Promise<string>} currentTicket */
  constructor(currentTicket) {
    this.currentTicket = currentTicket;
  }

  /** @param {Job} job */
  show(job) {
    this.isRunning = stateOf(job) === "running";
    if (!this.isRunning) this.element.hidden = true;
    if (!this.isRunning || this.isLoading) return;
    this.isLoading = true;
    // The next look reports a daemon that has gone.
    this.load().catch(() => {}).then(() => (this.isLoading = false));
  }

  async load() {
    const response = await fetch(`/frames/${await this.currentTicket()}`, { signal: AbortSignal.timeout(5000) });
    if (response.status !== 200) return;
    const url = URL.createObjectURL(await response.blob());
    Object.assign(this.element, { src: url, hidden: !this.isRunning, onload: () => URL.revokeObjectURL(url) });
  }
}
