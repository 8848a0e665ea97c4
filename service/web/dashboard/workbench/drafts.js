import { allResults, call, outputOf, submit, ticketKeeper } from "../api.js";
import { isFinished } from "../words.js";

/** @typedef {{job: Job, problems: Problem[], output: Output}} Draft */

/**
 * The request is sent even if the tab is closing.
 * @param {string} id
 */
const cancelJob = (id) => call(`jobs/${id}/cancel`, { method: "POST", keepalive: true }).catch(() => {});

/** Runs one draft at a time: a newer one cancels the older, on the daemon too. */
export class Drafter {
  current = new AbortController();

  cancel() {
    this.current.abort();
  }

  /**
   * Returns the finished draft, or null if a newer one has taken its place.
   * @type {(command: CommandLine, inputs: JobFile[], onWait?: (job: Job) => void) => Promise<Draft | null>}
   */
  async run(command, inputs, onWait = () => {}) {
    this.cancel();
    const { signal } = (this.current = new AbortController());
    /** @type {Job | undefined} */
    let job;
    const following = new AbortController();
    try {
      // The submission is never cut short, as its answer has the id to cancel.
      job = await submit({ command, inputs, draft: true, title: "draft" });
      const { id } = job;
      addEventListener("pagehide", () => cancelJob(id), { signal: following.signal });
      const ticket = ticketKeeper(job.id, signal)();
      ticket.catch(() => {});
      while (!isFinished(job)) {
        job = /** @type {Job} */ (await call(`jobs/${job.id}/end`, { signal }));
        if (!isFinished(job)) onWait(job);
      }
      const { files, problems } = await allResults(job.id, signal);
      const draft = { job, problems, output: outputOf(files, await ticket) };
      return signal.aborted ? null : draft;
    } catch (error) {
      if (job && !isFinished(job)) cancelJob(job.id);
      if (signal.aborted) return null;
      throw error;
    } finally {
      following.abort();
    }
  }
}
