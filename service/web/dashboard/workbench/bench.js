// The workbench's state: its files, what they are, and the settings. It outlives the page, so uploads go on while
// other pages show, and it is kept for the tab, so a reload loses nothing that has reached the daemon.
import { fetchJson, isPositional, refusalOf, submit } from "../api.js";
import { el } from "../dom.js";
import { notify } from "../notices.js";
import { folderOf, someOf, titleOf } from "../words.js";
import { Drafter } from "./drafts.js";
import { clashesOf, keptApart, strays, withoutRepeats } from "./placing.js";
import { likeliestKind, Settings } from "./settings.js";
import { Shelf } from "./shelf.js";

const STORAGE_KEY = "workbench";
const RETRY_MS = 2000;

class Bench extends EventTarget {
  shelf = new Shelf(() => this.changed());
  /** @type {Kind[]} */
  kinds = [];
  /** The kind that the user chose, or "" for the likeliest. */
  kindName = "";
  /** @type {Record<string, Record<string, string[]>>} The values that the user gave, by kind and flag. */
  given = {};
  /** @type {Record<string, object | undefined>} */
  rests = {};
  /** @type {Thing[]} */
  things = [];
  /** The inputs that `things` describes, and those that are being outlined. */
  outlined = "[]";
  outlining = "";
  /** Why the outline is late or missing. */
  outlineNote = "";
  outliner = new Drafter();
  /** @type {Arrival[][]} Drops that would replace files, and wait for the user's word. */
  questions = [];
  /** @type {{resolve: (job: Job | null) => void, reject: (error: unknown) => void} | null} */
  order = null;
  timer = 0;

  constructor() {
    super();
    const { files = [], ...kept } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) || "{}");
    Object.assign(this, kept);
    for (const file of files) this.shelf.put(file);
    addEventListener("beforeunload", (event) => (this.order || this.shelf.isBusy()) && event.preventDefault());
    addEventListener("focus", () => this.catchUp());
    setInterval(() => this.recover(), RETRY_MS);
  }

  /** Many changes at one moment are dealt with once. */
  changed() {
    this.timer ||= setTimeout(() => {
      this.timer = 0;
      this.save();
      this.advance();
      this.dispatchEvent(new Event("change"));
    }, this.shelf.waiting.length > 0 ? 200 : 0);
  }

  save() {
    const files = [...this.shelf.items.values()].map(({ path, blob, unavailable, isEdited }) =>
      ({ path, blob, unavailable, isEdited })).filter((file) => file.blob || file.unavailable);
    try {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ files, kindName: this.kindName, given: this.given,
        rests: this.rests }));
    } catch (error) {
      // Too many files to keep must not bring back an older bench.
      sessionStorage.removeItem(STORAGE_KEY);
    }
  }

  /** Whether the files are all on the daemon, and it is known what they are. */
  isReady() {
    return !this.timer && !this.shelf.isBusy() && !this.shelf.failure() && this.questions.length === 0 &&
      this.outlined === JSON.stringify(this.shelf.inputs());
  }

  settings() {
    const kind = this.kinds.find(({ name }) => name === this.kindName) || likeliestKind(this.kinds, this.things);
    return kind && new Settings(kind, (this.given[kind.name] ||= {}), () => this.things, this.rests[kind.name]);
  }

  /** @type {(flag: string, values: string[]) => void} */
  set(flag, values) {
    const settings = this.settings();
    if (!settings) return;
    // Once it has settings, another file no longer changes the kind.
    this.kindName = settings.kind.name;
    settings.given[flag] = values;
    this.changed();
  }

  /** @param {string} name */
  choose(name) {
    this.kindName = name;
    this.changed();
  }

  clear() {
    this.order?.resolve(null);
    this.outliner.cancel();
    for (const path of [...this.shelf.items.keys()]) this.shelf.remove(path);
    Object.assign(this, { order: null, kindName: "", given: {}, rests: {}, things: [], questions: [], outlining: "" });
    this.outlined = "[]";
    this.changed();
  }

  /**
   * Starts afresh from a job's inputs and settings, or from its results.
   * @type {(files: JobFile[], command?: CommandLine) => void}
   */
  open(files, command) {
    this.clear();
    for (const { path, blob, unavailable } of files) this.shelf.put({ path, blob, unavailable });
    if (!command) return;
    /** @type {Record<string, string[]>} */
    const given = {};
    for (const { flag, value } of command.arguments) (given[flag] ||= []).push(value);
    Object.assign(this, { kindName: command.kind, given: { [command.kind]: given }, rests: { [command.kind]: command.rest } });
  }

  hasOwnEdits() {
    return [...this.shelf.items.values()].some((item) => item.isEdited);
  }

  /** @param {Arrival[]} arrivals */
  receive(arrivals) {
    for (const group of withoutRepeats(arrivals)) {
      if (this.questions.length > 0 || clashesOf(group, this.shelf).length > 0) this.questions.push(group);
      else for (const arrival of group) this.shelf.put(arrival);
    }
    this.changed();
  }

  /** @param {"replace" | "keep" | "skip"} answer To the first question. */
  answer(answer) {
    const [asked, ...later] = this.questions.splice(0);
    const { arrivals, moves } = answer === "keep" ? keptApart(asked, this.shelf, this.things) : { arrivals: asked, moves: [] };
    for (const [from, to] of moves) this.move(from, to);
    for (const arrival of answer === "skip" ? [] : arrivals) this.shelf.put(arrival);
    for (const group of later) this.receive(group);
    this.changed();
  }

  /**
   * Rewrites each path among the settings, or with "" drops the value that has it.
   * @type {(path: string, to: string) => void}
   */
  repoint(path, to) {
    const mentions = (/** @type {string} */ value) => value === path || value.split(/[=@]/).includes(path);
    for (const given of Object.values(this.given)) {
      for (const [flag, values] of Object.entries(given).filter(([, each]) => each.some(mentions))) {
        given[flag] = to ? values.map((value) => (mentions(value) ? value.replace(path, () => to) : value))
          : values.filter((value) => !mentions(value));
        if (given[flag].length === 0) delete given[flag];
      }
    }
  }

  /** @type {(from: string, to: string) => void} */
  move(from, to) {
    this.shelf.move(from, to);
    this.repoint(from, to);
  }

  /** @param {string} path A file, or a folder with its last slash. */
  remove(path) {
    const paths = [...this.shelf.items.keys()].filter((each) => (path.endsWith("/") ? each.startsWith(path) : each === path));
    for (const each of paths) this.shelf.remove(each);
    for (const each of [...paths, path.replace(/\/$/, "")]) this.repoint(each, "");
  }

  /** @type {(path: string, text: string) => void} */
  write(path, text) {
    this.shelf.put({ path, file: new File([text], path), isEdited: true });
  }

  async catchUp() {
    const paths = await this.shelf.catchUp();
    if (paths.length > 0) notify(`Took up ${someOf(paths)}, as saved.`);
  }

  recover() {
    this.shelf.retry();
    if (this.outlineNote && !this.outlining) this.changed();
  }

  advance() {
    const failure = this.shelf.failure();
    if (failure && this.order) {
      this.order.reject(new Error(`${failure.path} was not sent: ${failure.trouble}`));
      this.order = null;
    }
    if (this.shelf.isBusy() || this.kinds.length === 0) return;
    if (this.outlined !== JSON.stringify(this.shelf.inputs())) this.outline();
    else if (this.order && this.isReady()) this.placeOrder();
  }

  /**
   * Returns the command that checks a path, or with `outlines` says what is there.
   * @type {(path: string, outlines?: boolean) => CommandLine}
   */
  inspection(path, outlines = false) {
    const kind = this.kinds.find(({ options }) => options.some((option) => option.outlines));
    const flagOf = (/** @type {(option: JobOption) => boolean} */ test) => kind?.options.find(test)?.flag ?? "";
    return { kind: kind?.name ?? "", arguments: [{ flag: flagOf(isPositional), value: path },
      ...(outlines ? [{ flag: flagOf((option) => option.outlines), value: "outline.json" }] : [])] };
  }

  async outline() {
    const inputs = this.shelf.inputs();
    const key = JSON.stringify(inputs);
    if (key === this.outlining) return;
    this.outlining = key;
    const note = (/** @type {string} */ text) => {
      this.outlineNote = text;
      this.dispatchEvent(new Event("change"));
    };
    try {
      const draft = await this.outliner.run(this.inspection(".", true), inputs,
        (job) => note(`Waiting for ${job.waiting_for || "a free worker"}, to look at the files`));
      if (!draft) return;
      const found = draft.output.files.length > 0 ? (await fetchJson(draft.output, "outline.json")).things : [];
      if (key !== this.outlining) return;
      Object.assign(this, { things: this.withKnownThings(found), outlined: key, outlining: "", outlineNote: "" });
      this.placeStrays();
      this.changed();
    } catch (error) {
      this.outlining = "";
      note(this.explain(error));
    }
  }

  /**
   * Adds the folders, and the files that are only broken for the moment, as one that is being edited often is.
   * @param {Thing[]} found
   */
  withKnownThings(found) {
    const listed = new Set(found.map(({ path }) => path));
    const broken = this.things.filter(({ path }) => !listed.has(path) && this.shelf.items.get(path)?.isEdited);
    const tops = new Set([...this.shelf.items.keys()].filter(folderOf).map((path) => path.split("/")[0]));
    return [...broken, ...found, ...[...tops].map((path) => ({ path, format: "folder" }))];
  }

  placeStrays() {
    const found = strays(this.things, this.shelf);
    // A reference that climbs needs a folder to climb out of.
    if (found.some(({ to }) => to === null)) {
      for (const path of [...this.shelf.items.keys()].sort((a, b) => b.length - a.length)) this.move(path, `art/${path}`);
      return;
    }
    for (const { from, to } of found) {
      const item = this.shelf.items.get(from);
      if (item && to) this.shelf.put({ ...item, path: to });
    }
    for (const { from } of found) if (!this.things.some(({ uses }) => uses?.includes(from))) this.shelf.remove(from);
    if (found.length > 0) notify(`Put ${someOf(found.map(({ to }) => `${to}`))} where ${found[0].user} looks for it.`);
  }

  /**
   * Returns a refusal's message. If the daemon has cleared the files away, it also sends them again.
   * @param {unknown} error
   */
  explain(error) {
    const { message, status } = refusalOf(error);
    const lost = status === 409 && [...this.shelf.items.values()].find(({ path }) => message.includes(` ${path} has not`));
    if (!lost) return message;
    this.shelf.enqueue(lost);
    this.shelf.resend();
    return "The daemon had cleared the files away, and they are being sent again.";
  }

  /**
   * Queues the job as soon as its files are on the daemon. It gives null if the bench is cleared first.
   * @returns {Promise<Job | null>}
   */
  async queue() {
    await this.catchUp();
    return new Promise((resolve, reject) => {
      this.order = { resolve, reject };
      this.changed();
    });
  }

  placeOrder() {
    const [order, settings] = [this.order, this.settings()];
    this.order = null;
    if (!order || !settings) return order?.reject(new Error("Choose what to do with the files."));
    const edited = [...this.shelf.items.values()].filter((item) => item.isEdited);
    submit({ command: settings.commandLine(), inputs: this.shelf.inputs(), title: settings.title() }).then((job) => {
      for (const item of edited) item.isEdited = false;
      notify([el("a", { href: `/jobs/${job.id}` }, titleOf(job)), " is queued."]);
      this.changed();
      order.resolve(job);
    }, (error) => order.reject(new Error(this.explain(error))));
  }
}

export const bench = new Bench();
