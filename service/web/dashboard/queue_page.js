import { call, keepLooking, ticketKeeper } from "./api.js";
import { badge, choices, el, fill, heading, refill, select } from "./dom.js";
import { actionButton, liveFrame } from "./job_parts.js";
import { ago, sentence, standingOf, stateOf, titleOf } from "./words.js";

const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];
const PAGE_SIZE = 25;

function rowOf(first, me, onChange) {
  const [state, standing, age, about] = [el("td"), el("small"), el("td.soft"), el("small")];
  const bar = el("progress", { "aria-label": "Progress" });
  const [frame, action] = [liveFrame(ticketKeeper(first.id)), actionButton(me, onChange)];
  const row = el("tr", {},
    el("td", {}, el("div.what", {}, frame,
      el("div", {}, el("a", { href: `/jobs/${first.id}` }, titleOf(first)), about))),
    state, el("td", {}, bar, standing), el("td", {}, first.owner), age, el("td", {}, action));
  row.show = (job) => {
    const { priority } = job.options || {};
    refill(state, job.state, () => badge(stateOf(job)));
    refill(about, priority, () => [job.kind, job.id, priority && `priority ${priority}`].filter(Boolean).join(" · "));
    Object.assign(bar, { value: job.progress, hidden: stateOf(job) !== "running" });
    standing.textContent = standingOf(job);
    age.textContent = ago(job.submitted_unix_ms);
    frame.show(job);
    action.show(job);
  };
  return row;
}

// Rows that stay are left in place, so that they keep the focus.
function showRows(body, jobs, makeRow) {
  const rows = new Map([...body.rows].map((row) => [row.jobId, row]));
  for (const [id, row] of rows) if (!jobs.some((job) => job.id === id)) row.remove();
  jobs.forEach((job, index) => {
    const row = rows.get(job.id) || Object.assign(makeRow(job), { jobId: job.id });
    if (body.rows[index] !== row) body.insertBefore(row, body.rows[index] || null);
    row.show(job);
  });
}

function filtersOf(query, kinds, set) {
  const search = (name, placeholder) => el("input", { type: "search", name, placeholder, "aria-label": placeholder,
    value: query.get(name) || "", oninput: (event) => set(name, event.target.value.trim()) });
  const kind = select([["", "Every kind"], ...kinds.map((name) => [name, name])], query.get("kind"),
    (event) => set("kind", event.target.value));
  kind.setAttribute("aria-label", "Kind");
  const states = [["", "All"], ...STATES.map((state) => [`JOB_STATE_${state.toUpperCase()}`, sentence(state)])];
  return el("div.row.filters", { role: "search" },
    choices("State", states, query.get("state") || "", (state) => set("state", state)),
    kind, search("title", "Title"), search("owner", "Owner"));
}

const noJobs = () => [el("h2", {}, "No jobs yet"),
  el("p.soft", {}, "What anyone queues, from here or from the command line, will show up here."),
  el("div.row", {}, el("a.button.primary", { href: "/gallery" }, "Record a gallery"),
    el("a.button", { href: "/upload" }, "Drop in a model"))];

export async function showQueue(main, signal, me) {
  const { kinds } = await call("server", { signal });
  const query = new URLSearchParams([...new URLSearchParams(location.search)]
    .filter(([name]) => ["state", "kind", "title", "owner"].includes(name)));
  // The tokens of the pages on the way to this one.
  let trail = [];
  let next = "";
  const body = el("tbody");
  const table = el("div.panel.jobs", { hidden: true }, el("table", {}, el("thead", {}, el("tr", {},
    ["Job", "State", "Progress", "Owner", "Submitted", "Action"].map((name) => el("th", {}, name)))), body));
  const empty = el("div.panel.empty", { hidden: true });
  const turn = (pages) => {
    trail = pages;
    lookNow();
  };
  const newer = el("button", { onclick: () => turn(trail.slice(0, -1)) }, "Newer");
  const older = el("button", { onclick: () => turn([...new Set([...trail, next])]) }, "Older");
  const pages = el("div.row.pages", { hidden: true }, newer, older);
  fill(main, heading("Queue"), filtersOf(query, kinds, (name, value) => {
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, "", `/?${query}`);
    turn([]);
  }), table, empty, pages);

  const lookNow = keepLooking(signal, async () => {
    const isFiltered = `${query}` !== "" || trail.length > 0;
    const page = await call(`jobs?${query}&page_size=${PAGE_SIZE}&page_token=${trail[trail.length - 1] || ""}`,
      { signal });
    next = page.next_page_token;
    showRows(body, page.jobs, (job) => rowOf(job, me, lookNow));
    refill(empty, isFiltered, () => (isFiltered ? el("h2", {}, "No jobs match") : noJobs()));
    table.hidden = page.jobs.length === 0;
    empty.hidden = !table.hidden;
    newer.disabled = trail.length === 0;
    older.disabled = !next;
    pages.hidden = newer.disabled && older.disabled;
  });
}
