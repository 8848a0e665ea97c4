// The side of the workbench that shows a draft of the job as it stands, and the editors of the files that it reads.
import { fetchJson, refusalOf } from "../api.js";
import { el, fill, refill } from "../dom.js";
import { adviceOf, problemList, severityOf } from "../problems.js";
import { FileViews } from "../viewers/file_views.js";
import { nameOf, standingOf, stateOf } from "../words.js";
import { bench } from "./bench.js";
import { Drafter } from "./drafts.js";
import { starterButtons } from "./starters.js";
import { TextEditor } from "./text_editor.js";
import { WorldEditor } from "./world_editor.js";

// The first change is drafted at once. Those that follow closely, as in typing, wait for a pause.
const PAUSE_MS = 250;
const RETRY_MS = 2000;

/** @type {import("../viewers/file_views.js").Kept} How the draft is looked at, which outlives the page. */
const kept = { sprites: { turns: true } };

export class DraftPanel {
  status = el("small", { role: "status" });
  bar = el("progress", { hidden: true, "aria-label": "Draft" });
  problems = el("div");
  picture = el("div.stack.picture");
  editorPlace = el("div");
  element = el("div.stack.draft", {}, el("div.row.draft-heading", {}, el("h3", {}, "Draft"), this.status, this.bar),
    this.picture, this.problems, this.editorPlace);
  views = new FileViews(kept, () => {});
  drafter = new Drafter();
  /** @type {TextEditor | null} */
  editor = null;
  /** @type {WorldEditor | null} */
  world = null;
  /** The file that the user asked to edit, in place of the one that the job is about. */
  askedPath = "";
  /** What the latest draft was of. */
  drafted = "";
  lastChange = -Infinity;
  timer = 0;

  /**
   * @param {import("../problems.js").Controls} controls
   * @param {AbortSignal} leaving
   */
  constructor(controls, leaving) {
    this.controls = controls;
    leaving.addEventListener("abort", () => {
      this.editor?.flush();
      this.stop();
    });
  }

  stop() {
    clearTimeout(this.timer);
    this.drafter.cancel();
    this.drafted = "";
  }

  /** @param {string} path */
  edit(path) {
    this.askedPath = path;
    this.show(bench.settings());
    this.editor?.element.scrollIntoView({ block: "nearest" });
  }

  /** @type {(text: Child, isWorking?: boolean) => void} */
  say(text, isWorking = false) {
    fill(this.status, text);
    this.bar.hidden = !isWorking;
    this.element.ariaBusy = `${isWorking}`;
  }

  /** @param {import("./settings.js").Settings | undefined} settings */
  show(settings) {
    const isWorld = this.showEditors(settings?.thingsInUse() ?? []);
    const lack = settings?.lack();
    const hasDraft = Boolean(settings?.kind.has_draft && !lack);
    refill(this.picture, hasDraft && (isWorld ? this.world : settings?.given),
      () => hasDraft && (isWorld ? this.world?.element : this.freshViews()));
    if (settings && hasDraft && bench.isReady()) return this.schedule(settings);
    this.stop();
    if (!hasDraft) fill(this.problems);
    const failure = bench.shelf.failure();
    if (failure) this.say(`${failure.path} could not be sent. Drop it again, or remove it.`);
    else if (bench.question !== null) this.say("Waiting for your answer about the files");
    else if (bench.shelf.isBusy()) this.say("Sending the files…", true);
    else if (!bench.isReady()) this.say(bench.outline.note || "Looking at the files…", true);
    else if (!settings) this.say("Choose what to do with the files.");
    else if (lack) this.say([adviceOf(`${lack.flag} is required. `, this.controls), starterButtons(lack.formats)]);
    else this.say("This kind of job has none. Queue it to see what it makes.");
  }

  freshViews() {
    this.views = new FileViews(kept, () => {});
    this.drafted = "";
    return this.views.element;
  }

  /**
   * Opens the file that was asked for, or else the text file that the job is about. Returns whether that is a world.
   * @param {Thing[]} things
   */
  showEditors(things) {
    const texts = things.filter(({ path }) => /\.(json|js)$/i.test(path));
    const subject = texts.find(({ names }) => Object.values(names || {}).flat().length > 0) ?? texts[0];
    const path = bench.shelf.items.has(this.askedPath) ? this.askedPath : subject?.path;
    if (path !== this.editor?.path) {
      this.editor?.flush();
      this.editor = path && bench.shelf.items.has(path) ? new TextEditor(path, () => this.world?.show()) : null;
      this.world = null;
      fill(this.editorPlace, this.editor?.element);
    }
    const isWorld = subject?.format === "world" && subject.path === this.editor?.path;
    if (isWorld && this.editor && !this.world) this.drafted = "";
    this.world = isWorld && this.editor ? this.world || new WorldEditor(this.editor) : null;
    this.editor?.show();
    return isWorld;
  }

  /** @param {import("./settings.js").Settings} settings */
  schedule(settings) {
    const command = settings.commandLine();
    const key = JSON.stringify(command) + bench.outline.key;
    if (key === this.drafted) return;
    this.stop();
    this.drafted = key;
    this.say("Drawing…", true);
    const isTyping = performance.now() - this.lastChange < PAUSE_MS;
    this.lastChange = performance.now();
    if (isTyping) this.timer = setTimeout(() => this.run(command, key), PAUSE_MS);
    else this.run(command, key);
  }

  /** @type {(command: CommandLine, key: string) => Promise<void>} */
  async run(command, key) {
    try {
      const draft = await this.drafter.run(command, bench.shelf.inputs(), (job) => this.say(standingOf(job), true));
      if (!draft) return;
      const hasSucceeded = stateOf(draft.job) === "succeeded";
      this.showProblems(draft.problems, hasSucceeded);
      if (hasSucceeded) await this.showOutput(draft.output);
      if (key === this.drafted && hasSucceeded) this.say("Up to date");
    } catch (error) {
      if (key !== this.drafted) return;
      const message = bench.explain(error);
      if (refusalOf(error).isPassing) {
        this.say(message, true);
        this.timer = setTimeout(() => this.run(command, key), RETRY_MS);
        return;
      }
      this.showProblems([{ severity: "SEVERITY_ERROR", code: "", file: "", where: "", message }], false);
    }
  }

  /** @type {(problems: Problem[], hasSucceeded: boolean) => void} */
  showProblems(problems, hasSucceeded) {
    // The last draft that worked stays, dimmed, to compare the next one with.
    this.picture.classList.toggle("outdated", !hasSucceeded);
    const error = problems.find((problem) => severityOf(problem) === "error");
    if (!hasSucceeded)
      this.say(el("span.complaint", {}, "It could not be made. ", error && adviceOf(error.message, this.controls)));
    this.editor?.addDraftProblems(problems);
    this.world?.showProblems(problems);
    fill(this.problems,
      problemList(problems.filter(({ file }) => this.world || file !== this.editor?.path), this.controls));
  }

  /** @param {Output} output */
  async showOutput(output) {
    const { world } = this;
    const description = output.files.find(({ path }) => nameOf(path) === "landscape.json");
    if (!world || !description) return this.views.show(output);
    const { width_m: widthM } = await fetchJson(output, description.path);
    world.showLand(output.urlOf("preview.png"), widthM);
    await world.picture.decode().catch(() => {});
  }
}
