// The workbench: files and a form on one side, and a draft of what they make on the other.
import { call, keepLooking, listKinds, refusalOf } from "../api.js";
import { ciFilesOf } from "../ci_files.js";
import { button, el, fill, heading, refill } from "../dom.js";
import { go } from "../navigation.js";
import { notify } from "../notices.js";
import { adviceOf } from "../problems.js";
import { someOf, titleOf } from "../words.js";
import { bench } from "./bench.js";
import { DraftPanel } from "./draft_panel.js";
import { Form, isOnForm } from "./form.js";
import { acceptDrops, choosers } from "./intake.js";
import { ShelfPanel } from "./shelf_panel.js";
import { starterButtons } from "./starters.js";

/** @type {(signal: AbortSignal) => Promise<Choice[]>} */
async function kilnsEffects(signal) {
  /** @type {{catalogue: {key: string, name: string, group: string, family?: string}[]}} */
  const { catalogue } = await fetch("/static/catalogue.json", { signal }).then((response) => response.json())
    .catch(() => ({ catalogue: [] }));
  return catalogue.map(({ key, name, group, family }) =>
    ({ value: key, label: name, group: family ? `${group}: ${family}` : group }));
}

function welcome() {
  const likeliestFor = (/** @type {string} */ sort) => bench.kinds.find(({ options }) =>
    options.some((option) => option.names.includes(sort) && option.repeated));
  return el("div.panel.empty.drop", {}, el("h2", {}, "Drop files, a folder or a zip here"),
    el("p.soft", {},
      "Models, a world, effects, a town, sprites or an art pack. Bring the pictures that they name too."),
    el("div.row", {}, choosers((arrivals) => bench.receive(arrivals))),
    el("div.row", {}, starterButtons(),
    button("Browse Kiln's effects", () => bench.choose(likeliestFor("effects")?.name ?? ""), "link")));
}

/** The button that queues the job. It stays in sight however long the form is. */
class QueueBar {
  complaint = el("p.complaint", { role: "alert" });
  button = button("Queue the job", () => this.queue(), "primary");
  element = el("div.row.queue-bar", {}, this.complaint, this.button);
  isQueueing = false;

  /**
   * @param {import("../problems.js").Controls} controls
   * @param {AbortSignal} leaving
   */
  constructor(controls, leaving) {
    this.controls = controls;
    this.leaving = leaving;
  }

  show() {
    const isWaiting = this.isQueueing || bench.order !== null;
    const settings = bench.settings();
    const hasSubject = settings ? !settings.lack() : false;
    this.button.disabled = isWaiting || bench.question !== null || (bench.isReady() && !hasSubject);
    this.button.textContent = isWaiting && !bench.isReady() ? "It will be queued once the files are in"
      : "Queue the job";
  }

  async queue() {
    this.isQueueing = true;
    fill(this.complaint);
    this.show();
    try {
      const job = await bench.queue();
      if (job && this.leaving.aborted) notify([el("a", { href: `/jobs/${job.id}` }, titleOf(job)), " is queued."]);
      else if (job) go(`/jobs/${job.id}`);
    } catch (error) {
      const { message } = refusalOf(error);
      if (this.leaving.aborted)
        notify([el("a", { href: "/workbench" }, "The job"), ` was not queued: ${message}`], true);
      else fill(this.complaint, adviceOf(message, this.controls));
    }
    this.isQueueing = false;
    this.show();
  }
}

/** @type {(main: HTMLElement, signal: AbortSignal, me: Me) => Promise<void>} */
export async function showWorkbench(main, signal, me) {
  const [kinds, catalogue] = await Promise.all([listKinds(signal), kilnsEffects(signal)]);
  signal.throwIfAborted();
  bench.kinds = kinds;
  bench.shelf.mostBytes = me.max_upload_bytes;
  const form = new Form(catalogue);
  /** @type {import("../problems.js").Controls} */
  const controls = { kinds, options: [], reveal: (flag) => form.reveal(flag) };
  const [draft, bar] = [new DraftPanel(controls, signal), new QueueBar(controls, signal)];
  const shelf = new ShelfPanel((path) => draft.edit(path));
  const [ci, empty] = [el("div.stack"), welcome()];
  const ciFold = el("details.panel.ci", {}, el("summary", {}, "For CI"), ci);
  const work = el("div.workbench", {}, shelf.element, draft.element, form.element, ciFold, bar.element);
  fill(main, heading("Workbench"), empty, work);

  const show = () => {
    const settings = bench.settings();
    work.hidden = bench.shelf.items.size === 0 && !settings;
    empty.hidden = !work.hidden;
    controls.options = settings?.kind.options.filter(isOnForm) ?? [];
    shelf.show();
    form.show(settings);
    draft.show(settings);
    bar.show();
    ciFold.hidden = !settings;
    const command = settings?.commandLine();
    const edited = [...bench.shelf.items.values()].filter((item) => item.isEdited).map(({ path }) => path);
    const note = edited.length > 0 && `Download ${someOf(edited)} too, as your own copy lacks the edits.`;
    refill(ci, JSON.stringify([command, note]), () => settings && command && ciFilesOf(settings.kind, command, note));
  };
  bench.addEventListener("change", show, { signal });
  acceptDrops((arrivals) => bench.receive(arrivals), signal);
  keepLooking(signal, () => call("me", { signal }));
  show();
  bench.changed();
  if (location.hash) setTimeout(() => form.reveal(location.hash.slice(1)));
}
