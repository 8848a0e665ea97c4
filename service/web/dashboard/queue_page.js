import { call, keepLooking, ticketKeeper } from "./api.js";
import { badge, button, choices, el, fill, heading, refill, select } from "./dom.js";
import { ActionButton, LiveFrame } from "./job_parts.js";
import { keep, recall } from "./navigation.js";
import { Pace } from "./pace.js";
import { ago, countOf, sentence, standingOf, stateOf, titleOf } from "./words.js";

const STATES = ["queued", "running", "succeeded", "failed", "cancelled"]
  .map((state) => [`JOB_STATE_${state.toUpperCase()}`, sentence(state)]);
const PAGE_SIZE = 25;

class Row {
  /** @type {(job: Job) => void} */
  show;

  /**
   * @param {Job} first
   * @param {Me} me
   * @param {() => void} onChange
   */
  constructor(first, me, onChange) {
    const [state, standing, age, about] = [el("td"), el("small"), el("td.soft"), el("small")];
    const bar = el("progress", { "aria-label": "Progress" });
    const [frame, pace] = [new LiveFrame(ticketKeeper(first.id)), new Pace()];
    this.action = new ActionButton(me, onChange);
    this.element = el("tr", {},
      el("td", {}, el("div.what", {}, frame.element,
        el("div", {}, el("a", { href: `/jobs/${first.id}` }, titleOf(first)), about))),
      state, el("td", {}, bar, standing), el("td", {}, first.owner), age, el("td", {}, this.action.element));
    this.show = (job) => {
      const priority = job.options?.priority;
      refill(state, job.state, () => badge(stateOf(job)));
      refill(about, priority, () => [job.kind, job.id, priority && `priority ${priority}`].filter(Boolean).join(" · "));
      Object.assign(bar, { value: job.progress, hidden: stateOf(job) !== "running" });
      standing.textContent = standing.title = standingOf(job, pace.timeLeft(job));
      age.textContent = ago(job.submitted_unix_ms);
      frame.show(job);
      this.action.show(job);
    };
  }
}

/** The rows of one page. While the pointer is over them, none comes or goes, so that a click hits what it aimed at. */
class Table {
  /** @type {Map<string, Row>} */
  rows = new Map();
  body = el("tbody");
  element = el("div.panel.jobs", { hidden: true }, el("table", {}, el("thead", {}, el("tr", {},
    ["Job", "State", "Progress", "Owner", "Submitted", "Action"].map((name) => el("th", {}, name)))), this.body));
  heldNote = el("small.held", { role: "status" });
  isPointedAt = false;

  /**
   * @param {Me} me
   * @param {() => void} lookNow
   */
  constructor(me, lookNow) {
    this.rowOf = (/** @type {Job} */ job) => new Row(job, me, lookNow);
    this.element.onpointermove = (event) => (this.isPointedAt = event.pointerType !== "touch");
    this.element.onpointerleave = () => {
      this.isPointedAt = false;
      if (this.heldNote.textContent) lookNow();
    };
  }

  /** @type {(jobs: Job[], signal: AbortSignal, isNewList: boolean) => Promise<void>} */
  async show(jobs, signal, isNewList) {
    const gone = [...this.rows.keys()].filter((id) => !jobs.some((job) => job.id === id));
    const arrivals = jobs.filter((job) => !this.rows.has(job.id)).length;
    const holds = this.isPointedAt && !isNewList;
    this.heldNote.textContent = holds && arrivals > 0 ? `${countOf(arrivals, "new job")}: move off the list to see`
      : "";
    const tops = new Map([...this.rows.values()].map((row) => [row, row.element.offsetTop]));
    if (holds) jobs = jobs.concat(await Promise.all(gone.map((id) => call(`jobs/${id}`, { signal }))));
    else this.arrange(jobs, gone);
    for (const job of jobs) this.rows.get(job.id)?.show(job);
    // A finger has no place until it lands, so a row that moves all the same is not to be hit at once.
    for (const row of isNewList ? [] : this.rows.values()) {
      if (tops.get(row) !== row.element.offsetTop) row.action.rest();
    }
    this.element.hidden = this.rows.size === 0;
  }

  /**
   * Rows that stay are left in place, so that they keep the focus.
   * @type {(jobs: Job[], gone: string[]) => void}
   */
  arrange(jobs, gone) {
    for (const id of gone) {
      this.rows.get(id)?.element.remove();
      this.rows.delete(id);
    }
    jobs.forEach((job, index) => {
      const row = this.rows.get(job.id) || this.rowOf(job);
      this.rows.set(job.id, row);
      if (this.body.rows[index] !== row.element) this.body.insertBefore(row.element, this.body.rows[index] || null);
    });
  }
}

/** @type {(query: URLSearchParams, kinds: string[], set: (name: string, value: string) => void) => HTMLElement} */
function filtersOf(query, kinds, set) {
  const search = (/** @type {string} */ name, /** @type {string} */ placeholder) => {
    const input = el("input", { type: "search", name, placeholder, "aria-label": placeholder, maxLength: 200,
      value: query.get(name) || "", oninput: () => set(name, input.value.trim()) });
    return input;
  };
  return el("div.row.filters", { role: "search" },
    choices("State", [["", "All"], ...STATES], query.get("state") || "", (state) => set("state", state)),
    select([["", "Every kind"], ...kinds.map((name) => [name])], query.get("kind") || "", (kind) => set("kind", kind),
      "Kind"),
    search("title", "Title or id"), search("owner", "Owner"));
}

/** Returns the filters in the page's address, less any that the page could not have put there. */
function queryOfAddress() {
  return new URLSearchParams([...new URLSearchParams(location.search)].filter(([name, value]) =>
    (name === "state" ? STATES.some(([state]) => state === value) : ["kind", "title", "owner"].includes(name))));
}

const noJobs = () => [el("h2", {}, "No jobs yet"),
  el("p.soft", {}, "What anyone queues, from here or from the command line, will show up here."),
  el("div.row", {}, el("a.button.primary", { href: "/workbench" }, "Open the workbench"))];

/** @type {(main: HTMLElement, signal: AbortSignal, me: Me) => Promise<void>} */
export async function showQueue(main, signal, me) {
  const { kinds } = await call("server", { signal });
  const query = queryOfAddress();
  /** @type {string[]} The tokens of the pages on the way to this one. */
  let trail = recall("trail", []);
  let next = "";
  /** @type {string | null} */
  let shown = null;
  const table = new Table(me, () => lookNow());
  const empty = el("div.panel.empty", { hidden: true });
  const turn = (/** @type {string[]} */ pages) => {
    keep("trail", (trail = pages), `/?${query}`);
    lookNow();
  };
  const newer = button("Newer", () => turn(trail.slice(0, -1)));
  const older = button("Older", () => turn([...new Set([...trail, next])]));
  const pages = el("div.row.pages", { hidden: true }, newer, older);
  fill(main, heading("Queue", "", table.heldNote), filtersOf(query, kinds, (name, value) => {
    if (value) query.set(name, value);
    else query.delete(name);
    turn([]);
  }), table.element, empty, pages);

  const lookNow = keepLooking(signal, async () => {
    const asked = `${query}&page_size=${PAGE_SIZE}&page_token=${trail.at(-1) || ""}`;
    const isFiltered = `${query}` !== "" || trail.length > 0;
    const page = await call(`jobs?${asked}`, { signal });
    next = page.next_page_token;
    await table.show(page.jobs, signal, shown !== asked);
    shown = asked;
    refill(empty, isFiltered, () => (isFiltered ? el("h2", {}, "No jobs match") : noJobs()));
    empty.hidden = !table.element.hidden;
    newer.disabled = trail.length === 0;
    older.disabled = !next;
    pages.hidden = newer.disabled && older.disabled;
  });
}
