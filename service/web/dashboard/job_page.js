// One job, of any kind.
import { allResults, call, keepLooking, ticketKeeper } from "./api.js";
import { badge, el, facts, field, fill, heading, inSteps, refill } from "./dom.js";
import { viewsOf } from "./file_views.js";
import { actionButton, change, liveFrame, mayChange } from "./job_parts.js";
import { isFinished, sentence, standingOf, stateOf, titleOf } from "./words.js";

const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };

function problemOf({ severity, code, file, where, message }) {
  return el("li", {}, badge(severity === "SEVERITY_WARNING" ? "warning" : "error"), el("span", {}, sentence(message)),
    el("small", {}, [file, where, code].filter(Boolean).join(" · ")));
}

function findingsOf({ problems, reports }) {
  const errorsFirst = [...problems].sort((a, b) => a.severity.localeCompare(b.severity));
  return [
    problems.length > 0 && el("section.panel", { "aria-label": "Problems" },
      inSteps(el("ul.problems"), errorsFirst, 50, problemOf)),
    reports.length > 0 && el("section.panel", { "aria-label": "Report" },
      el("pre", { tabIndex: 0 }, reports.join("")))];
}

function factsOf(job) {
  const stats = Object.entries(job.stats).sort().map(([name, amount]) => [sentence(name.replace(/_/g, " ")),
    amount.toLocaleString()]);
  return facts([["Kind", job.kind], ["Owner", job.owner], ["Id", job.id], ["Renderer", job.renderer],
    ["Submitted", new Date(Number(job.submitted_unix_ms)).toLocaleString([], WHEN)], ...stats]);
}

function logPanel(id, signal) {
  const text = el("pre", { tabIndex: 0 });
  let last = 0;
  const panel = el("details.panel", {}, el("summary", {}, "Log"), text);
  panel.readOn = async () => {
    if (!panel.open) return;
    const { lines } = await call(`jobs/${id}/logs?after_sequence=${last}`, { signal });
    const isAtEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 4;
    for (const line of lines) {
      const time = new Date(Number(line.time_unix_ms)).toLocaleTimeString();
      text.append(`${time}  ${line.task ? `${line.task}:` : "job"} ${line.text}\n`);
      last = line.sequence;
    }
    if (isAtEnd) text.scrollTop = text.scrollHeight;
    if (lines.length > 0) await panel.readOn();
  };
  return panel;
}

function priorityForm(job, onChange) {
  const input = el("input", { type: "number", step: 1, required: true, value: (job.options || {}).priority || 0 });
  const onsubmit = (event) => {
    event.preventDefault();
    change(job, `priority?priority=${input.valueAsNumber}`, onChange);
  };
  return el("form", { onsubmit },
    field("Priority: higher runs first", el("div.row", {}, input, el("button", {}, "Set"))));
}

function linkButton(job) {
  const url = job.url || location.href;
  return el("button", { type: "button", async onclick() {
    try {
      await navigator.clipboard.writeText(url);
      this.textContent = "Copied";
    } catch (error) {
      // Without TLS, a browser keeps its clipboard to itself.
      prompt("The link to this job", url);
    }
  } }, "Copy link");
}

export async function showJob(main, signal, me) {
  const first = await call(`jobs/${location.pathname.split("/")[2]}`, { signal });
  const { id } = first;
  const currentTicket = ticketKeeper(id, signal);
  const [state, standing, about] = [el("span", { role: "status" }), el("span"), el("div")];
  const [findings, files] = [el("div.stack"), el("div.stack")];
  const bar = el("progress", { "aria-label": "Progress" });
  const [frame, log] = [liveFrame(currentTicket), logPanel(id, signal)];
  const live = el("section.panel.stack.live", {}, bar, frame);
  const [action, priority] = [actionButton(me, () => lookNow()), priorityForm(first, () => lookNow())];
  const zip = el("a.button.primary", { hidden: true }, "Download all");
  document.title = `${titleOf(first)} · Kiln`;
  fill(main, heading(titleOf(first), el("span.row", {}, state, standing), linkButton(first), action, zip),
    el("div.split", {}, el("div.stack", {}, live, findings, files, log), el("aside.panel.stack", {}, about, priority)));
  log.ontoggle = () => lookNow();

  let shown = "";
  const showResults = (job, stage, ticket, results) => {
    shown = `${stage} ${ticket}`;
    zip.href = `/zips/${ticket}`;
    refill(findings, `${results.problems.length} ${results.reports.length}`, () => findingsOf(results));
    refill(files, `${ticket} ${results.files.length}`, () => viewsOf(results.files, ticket));
    const isBare = !findings.hasChildNodes() && !files.hasChildNodes();
    if (isBare && stateOf(job) === "succeeded") refill(findings, "", () => el("p.panel", {}, "No problems found."));
    findings.hidden = !findings.hasChildNodes();
    files.hidden = zip.hidden = results.files.length === 0;
  };
  const lookNow = keepLooking(signal, async () => {
    const [job, ticket] = await Promise.all([call(`jobs/${id}`, { signal }), currentTicket()]);
    refill(state, job.state, () => badge(stateOf(job)));
    refill(about, JSON.stringify([job.renderer, Object.entries(job.stats).sort()]), () => factsOf(job));
    standing.textContent = standingOf(job);
    bar.value = job.progress;
    live.hidden = isFinished(job);
    priority.hidden = isFinished(job) || !mayChange(job, me);
    frame.show(job);
    action.show(job);
    // Results are read again as tasks end, but less and less often in a large job.
    const { succeeded, failed } = job.tasks || {};
    const stage = [job.state, isFinished(job) || succeeded < 20 ? succeeded : Math.round(Math.log2(succeeded)), failed];
    if (shown !== `${stage} ${ticket}`) showResults(job, stage, ticket, await allResults(id, signal));
    await log.readOn();
  });
}
