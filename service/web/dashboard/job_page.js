// One job, of any kind.
import { allResults, call, keepLooking, listKinds, outputOf, ticketKeeper } from "./api.js";
import { ciFilesOf, valuesIn } from "./ci_files.js";
import { badge, button, el, facts, field, fill, heading, inSteps, refill } from "./dom.js";
import { ActionButton, change, LiveFrame, mayChange } from "./job_parts.js";
import { go, keep, recall } from "./navigation.js";
import { notify } from "./notices.js";
import { Pace } from "./pace.js";
import { problemList } from "./problems.js";
import { FileViews } from "./viewers/file_views.js";
import { byteSize, countOf, isFinished, labelOf, sentence, someOf, standingOf, stateOf, titleOf } from "./words.js";
import { bench } from "./workbench/bench.js";

/** @type {Intl.DateTimeFormatOptions} */
const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };

/** @param {Job} job */
function factsOf(job) {
  const stats = Object.entries(job.stats).sort().map(([name, amount]) => [sentence(name.replace(/_/g, " ")),
    amount.toLocaleString()]);
  return facts([["Kind", job.kind], ["Owner", job.owner], ["Id", job.id], ["Renderer", job.renderer],
    ["Submitted", new Date(Number(job.submitted_unix_ms)).toLocaleString([], WHEN)], ...stats]);
}

/** @type {(kind: Kind, command: CommandLine, results: Results) => Child} */
function settingsOf(kind, command, { inputs, input_folder: folder }) {
  const pairs = kind.options.filter(({ flag }) => !["--out", "--priority"].includes(flag)).map((option) => {
    const values = valuesIn(command, option);
    const isSwitch = option.type === "TYPE_SWITCH";
    return [labelOf(option), isSwitch ? values[0] && (values[0] === "true" ? "Yes" : "No")
      : someOf(values.map((value) => (value === "." ? "All the files" : value)), 8)];
  });
  const sent = inputs.filter((file) => file.blob);
  return [el("h3", {}, "Settings"), facts(pairs),
    sent.length > 0 && el("details", {}, el("summary", {}, `${countOf(sent.length, "file")} went in`),
      inSteps(el("ul.files"), sent, 50,
        (file) => el("li", {}, file.path, el("small", {}, byteSize(file.blob?.size_bytes))))),
    el("details", {}, el("summary", {}, "For CI"),
      el("div.stack", {}, ciFilesOf(kind, command, folder && `Its paths start at ${folder}.`)))];
}

/** @type {(id: string, signal: AbortSignal) => {element: HTMLDetailsElement, readOn: () => Promise<void>}} */
function logPanel(id, signal) {
  const text = el("pre", { tabIndex: 0 });
  const element = el("details.panel", {}, el("summary", {}, "Log"), text);
  let last = 0;
  const readOn = async () => {
    if (!element.open) return;
    const { lines } = await call(`jobs/${id}/logs?after_sequence=${last}`, { signal });
    const isAtEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 4;
    for (const line of lines) {
      const time = new Date(Number(line.time_unix_ms)).toLocaleTimeString();
      text.append(`${time}  ${line.task ? `${line.task}:` : "job"} ${line.text}\n`);
      last = line.sequence;
    }
    if (isAtEnd) text.scrollTop = text.scrollHeight;
    if (lines.length > 0) await readOn();
  };
  return { element, readOn };
}

/** @type {(first: Job, me: Me, onChange: () => void) => {element: HTMLElement, show: (job: Job) => void}} */
function priorityForm(first, me, onChange) {
  let isEdited = false;
  const input = el("input", { type: "number", step: "1", min: `${-(2 ** 31)}`, max: `${2 ** 31 - 1}`, required: true,
    oninput: () => (isEdited = true) });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    await change(first, `priority?priority=${input.valueAsNumber}`,
      (job) => `now has priority ${job.options?.priority}`);
    isEdited = false;
    onChange();
  };
  const element = el("form", { onsubmit },
    field("Priority: higher runs first", el("div.row", {}, input, el("button", {}, "Set"))));
  return { element, show(job) {
    element.hidden = isFinished(job) || !mayChange(job, me);
    if (!isEdited) input.value = `${job.options?.priority ?? 0}`;
  } };
}

/** @param {Job} job */
function linkButton(job) {
  const url = job.url || location.href;
  return button("Copy link", async () => {
    try {
      await navigator.clipboard.writeText(url);
      notify("The link is copied.");
    } catch (error) {
      // Without TLS, a browser keeps its clipboard to itself.
      prompt("The link to this job", url);
    }
  });
}

/** A job's problems, report and files. Its own page, if it has one, tells of its problems better, and comes first. */
class ResultsPanel {
  findings = el("div.stack.findings");
  views = new FileViews(recall("views", {}), (state) => keep("views", state));
  element = el("div.stack.results", {}, this.findings, this.views.element);
  zip = el("a.button.primary", { hidden: true }, "Download all");
  /** @type {JobFile[]} */
  files = [];
  onward = button("Use the results", () => openOnBench(this.files));

  /** @param {import("./problems.js").Controls} controls */
  constructor(controls) {
    this.controls = controls;
    this.onward.title = "Start another job from these files, such as an atlas from sprites";
    this.onward.hidden = true;
  }

  /** @type {(job: Job, results: Results, ticket: string) => void} */
  show(job, { files, problems, reports }, ticket) {
    const isBare = stateOf(job) === "succeeded" && files.length + problems.length + reports.length === 0;
    refill(this.findings, JSON.stringify([problems, reports, isBare]), () => [problemList(problems, this.controls),
      reports.length > 0 &&
        el("section.panel", { "aria-label": "Report" }, el("pre", { tabIndex: 0 }, reports.join(""))),
      isBare && el("p.panel", {}, "No problems found.")]);
    this.views.show(outputOf(files, ticket));
    this.element.classList.toggle("page-first", this.views.hasPage);
    this.files = files;
    this.zip.href = `/zips/${ticket}`;
    this.zip.hidden = files.length === 0;
    this.onward.hidden = files.length === 0 || !isFinished(job);
  }
}

/** @type {(files: JobFile[], kind?: Kind, command?: CommandLine, flag?: string) => void} */
function openOnBench(files, kind, command, flag = "") {
  if (bench.hasOwnEdits() &&
    !confirm("The workbench has edits that you have neither queued nor downloaded. Drop them?"))
    return;
  bench.open(files, kind, command);
  go(`/workbench#${flag}`);
}

/** @type {(main: HTMLElement, signal: AbortSignal, me: Me) => Promise<void>} */
export async function showJob(main, signal, me) {
  /** @type {[Job, Kind[]]} */
  const [first,
    kinds] = await Promise.all([call(`jobs/${location.pathname.split("/")[2]}`, { signal }), listKinds(signal)]);
  const { id } = first;
  const kind = kinds.find(({ name }) => name === first.kind);
  /** @type {[CommandLine | undefined, Results]} A newer daemon of the farm may know options that this one lacks. */
  const [command, given] = await Promise.all([
    call(`jobs/${id}/command`, { signal }).catch((error) => (error.isPassing ? Promise.reject(error) : undefined)),
    allResults(id, signal, true)]);
  const currentTicket = ticketKeeper(id, signal);
  const [state, standing, about] = [el("span", { role: "status" }), el("span"), el("div")];
  const bar = el("progress", { "aria-label": "Progress" });
  const [frame, log, pace] = [new LiveFrame(currentTicket), logPanel(id, signal), new Pace()];
  const live = el("section.panel.stack.live", {}, bar, frame.element);
  const [action, priority] = [new ActionButton(me, () => lookNow()), priorityForm(first, me, () => lookNow())];
  const results = new ResultsPanel({ kinds, options: kind?.options || [],
    reveal: (flag) => openOnBench(given.inputs, kind, command, flag) });
  document.title = `${titleOf(first)} · Kiln`;
  // Cancel comes last, where no button that appears beside it can push it along.
  fill(main, heading(titleOf(first), el("span.row", {}, state, standing), results.zip, results.onward,
    linkButton(first),
    command && button("Open again", () => openOnBench(given.inputs, kind, command)), action.element),
  el("div.split", {}, el("div.stack", {}, live, results.element, log.element),
    el("aside.stack", {}, kind && command && el("section.panel.stack", {}, settingsOf(kind, command, given)),
      el("section.panel.stack", {}, about, priority.element))));
  log.element.ontoggle = () => lookNow();

  let shown = "";
  const lookNow = keepLooking(signal, async () => {
    /** @type {[Job, string]} */
    const [job, ticket] = await Promise.all([call(`jobs/${id}`, { signal }), currentTicket()]);
    refill(state, job.state, () => badge(stateOf(job)));
    refill(about, JSON.stringify([job.renderer, Object.entries(job.stats).sort()]), () => factsOf(job));
    standing.textContent = standingOf(job, pace.timeLeft(job));
    bar.value = job.progress;
    live.hidden = isFinished(job);
    for (const part of [priority, frame, action]) part.show(job);
    // Results are read again as tasks end, but less and less often in a large job.
    const { succeeded = 0, failed = 0 } = job.tasks || {};
    const done = isFinished(job) || succeeded < 20 ? succeeded : Math.round(Math.log2(succeeded));
    const stage = [job.state, job.finished_unix_ms, done, failed, ticket].join();
    if (shown !== stage) results.show(job, await allResults(id, signal), ticket);
    shown = stage;
    await log.readOn();
  });
}
