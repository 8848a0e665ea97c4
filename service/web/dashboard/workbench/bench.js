// The workbench's state: its files, what they are, and the settings. It outlives the page, so uploads go on while
// other pages show, and it is kept for the tab, so a reload loses nothing that has reached the daemon.
import { refusalOf, submit } from "../api.js";
import { notify } from "../notices.js";
import { someOf } from "../words.js";
import { Outline } from "./outline.js";
import { aimed, clashesOf, keptApart, originOf, renamedTwins, strays, withoutRepeats } from "./placing.js";
import { givenIn, likeliestKind, pathsIn, Settings } from "./settings.js";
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
  outline = new Outline(this.shelf);
  /** @type {Arrival[][]} Drops that are not yet on the shelf. The first may wait for an answer to `question`. */
  drops = [];
  /** @type {import("./placing.js").Question | null} */
  question = null;
  /** @type {{resolve: (job: Job | null) => void, reject: (error: unknown) => void} | null} */
  order = null;
  timer = 0;

  constructor() {
    super();
    const { files = [], ...kept } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) || "{}");
    Object.assign(this, kept);
    for (const file of files) this.shelf.put(file);
    addEventListener("beforeunload", (event) => {
      if (this.order || this.shelf.isBusy() || this.hasOwnEdits()) event.preventDefault();
    });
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
    const files = [...this.shelf.items.values()].map(({ path, origin, drop, blob, unavailable, isEdited }) =>
      ({ path, origin, drop, blob, unavailable, isEdited })).filter((file) => file.blob || file.unavailable);
    try {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ files, kindName: this.kindName, given: this.given,
        rests: this.rests }));
    } catch (error) {
      // The storage is full. A reload must then find nothing, and not an earlier state.
      sessionStorage.removeItem(STORAGE_KEY);
    }
  }

  /** Whether the files are all on the daemon, and it is known what they are. */
  isReady() {
    return !this.timer && !this.shelf.isBusy() && !this.shelf.failure() && this.drops.length === 0 &&
      this.outline.isCurrent();
  }

  get things() {
    return this.outline.things;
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
    this.outline.drafter.cancel();
    for (const path of [...this.shelf.items.keys()]) this.shelf.remove(path);
    Object.assign(this, { order: null, kindName: "", given: {}, rests: {}, drops: [], question: null });
    this.outline = new Outline(this.shelf);
    this.changed();
  }

  /**
   * Starts afresh from a job's inputs and settings, or from its results.
   * @type {(files: JobFile[], kind?: Kind, command?: CommandLine) => void}
   */
  open(files, kind, command) {
    this.clear();
    for (const { path, blob, unavailable } of files) this.shelf.put({ path, blob, unavailable });
    if (!kind || !command) return;
    const given = givenIn(kind, command);
    Object.assign(this, { kindName: kind.name, given: { [kind.name]: given }, rests: { [kind.name]: command.rest } });
  }

  hasOwnEdits() {
    return [...this.shelf.items.values()].some((item) => item.isEdited);
  }

  /** @param {Arrival[]} arrivals */
  receive(arrivals) {
    const wasIdle = this.drops.length === 0;
    this.drops.push(...withoutRepeats(arrivals));
    if (wasIdle) this.takeDrops();
  }

  /** Puts the drops on the shelf in turn, until one would replace a file. */
  async takeDrops() {
    const { drops } = this;
    while (drops.length > 0 && !this.question) {
      const arrivals = aimed(drops[0], this.things, this.shelf);
      const clashes = await clashesOf(arrivals, this.shelf);
      if (drops !== this.drops) return;
      if (clashes.length > 0) this.question = { arrivals, clashes };
      else this.shelve(arrivals);
    }
    this.changed();
  }

  /**
   * Ends the first drop. Each of its files replaces any that was dropped at that path, wherever that now is.
   * @param {Arrival[]} arrivals
   */
  shelve(arrivals) {
    this.drops.shift();
    const moved = [...this.shelf.items.values()].filter(({ origin }) => origin);
    const drop = performance.timeOrigin + performance.now();
    for (const arrival of arrivals) {
      const places = moved.filter(({ origin }) => origin === arrival.path);
      for (const { path, origin } of places) this.shelf.put({ ...arrival, path, origin, drop });
      if (places.length === 0 || this.shelf.items.has(arrival.path)) this.shelf.put({ ...arrival, drop });
    }
  }

  /** @param {"replace" | "keep" | "skip"} answer */
  answer(answer) {
    const { question } = this;
    if (!question) return;
    this.question = null;
    const { arrivals, moves = [] } = answer === "keep" ? keptApart(question, this.shelf, this.things)
      : { arrivals: answer === "replace" ? question.arrivals : [] };
    for (const [from, to] of moves) this.move(from, to);
    this.shelve(arrivals);
    this.takeDrops();
  }

  /**
   * Rewrites each path among the settings, or with "" drops the value that has it.
   * @type {(path: string, to: string) => void}
   */
  repoint(path, to) {
    const mentions = (/** @type {string} */ value) => pathsIn(value).includes(path);
    for (const given of Object.values(this.given)) {
      for (const [flag, values] of Object.entries(given).filter(([, each]) => each.some(mentions))) {
        given[flag] = to ? values.map((value) => (mentions(value) ? value.replace(path, () => to) : value))
          : values.filter((value) => !mentions(value));
        if (given[flag].length === 0) delete given[flag];
      }
    }
  }

  /** @type {(from: string, to: string, origin?: string) => void} */
  move(from, to, origin) {
    this.shelf.move(from, to, origin);
    this.repoint(from, to);
  }

  /** @param {string} path A file, or a folder with its last slash. */
  remove(path) {
    const paths = [...this.shelf.items.keys()]
      .filter((each) => (path.endsWith("/") ? each.startsWith(path) : each === path));
    for (const each of paths) this.shelf.remove(each);
    for (const each of [...paths, path.replace(/\/$/, "")]) this.repoint(each, "");
  }

  /** @type {(path: string, text: string) => void} */
  write(path, text) {
    const { origin, drop } = this.shelf.items.get(path) || {};
    this.shelf.put({ path, origin, drop, file: new File([text], path), isEdited: true });
  }

  /** Takes up the files that have been saved, and returns the paths of any that it finds it cannot. */
  async catchUp() {
    const paths = await this.shelf.catchUp();
    const stale = paths.filter((path) => this.shelf.items.get(path)?.isStale);
    if (stale.length < paths.length)
      notify(`Took up ${someOf(paths.filter((path) => !stale.includes(path)))}, as saved.`);
    return stale;
  }

  recover() {
    this.shelf.retry();
    if (this.outline.note && !this.outline.pending) this.changed();
  }

  advance() {
    const failure = this.shelf.failure();
    if (failure && this.order) {
      this.order.reject(new Error(`${failure.path} was not sent: ${failure.trouble}`));
      this.order = null;
    }
    if (this.shelf.isBusy() || this.kinds.length === 0) return;
    if (!this.outline.isCurrent()) this.updateOutline();
    else if (this.order && this.isReady()) this.placeOrder();
  }

  async updateOutline() {
    const { outline } = this;
    const redraw = () => this.dispatchEvent(new Event("change"));
    try {
      if (!(await outline.update(this.kinds, redraw)) || outline !== this.outline) return;
      if (outline.isCurrent()) this.placeStrays();
      if (outline.isCurrent()) this.askAboutTwins();
      this.changed();
    } catch (error) {
      outline.note = this.explain(error);
      redraw();
    }
  }

  askAboutTwins() {
    const twins = renamedTwins(this.things, this.shelf);
    for (const { item } of twins) this.shelf.remove(item.path);
    this.receive(twins.map(({ arrival }) => arrival));
  }

  placeStrays() {
    const found = strays(this.things, this.shelf);
    // A reference that climbs needs a folder to climb out of.
    if (found.some(({ to }) => to === null)) {
      const deepestFirst = [...this.shelf.items.values()].sort((a, b) => b.path.length - a.path.length);
      for (const item of deepestFirst) this.move(item.path, `art/${item.path}`, originOf(item));
      return;
    }
    for (const { item, to } of found) this.shelf.put({ ...item, path: `${to}`, origin: originOf(item) });
    for (const { item } of found) {
      if (!this.things.some(({ uses }) => uses?.includes(item.path))) this.shelf.remove(item.path);
    }
    if (found.length > 0)
      notify(`Put ${someOf(found.map(({ to }) => `${to}`))} where ${found[0].user.path} looks for it.`);
  }

  /**
   * Returns a refusal's message. If the daemon has cleared the files away, it also sends them again.
   * @param {unknown} error
   */
  explain(error) {
    const { message, status } = refusalOf(error);
    // A submission has no other cause to be refused with this status.
    const lost = status === 409 && [...this.shelf.items.values()].find(({ path }) => message.includes(` ${path} `));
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
    const stale = await this.catchUp();
    if (stale.length > 0)
      throw new Error(`${someOf(stale)} has been saved since it came. Drop it again, or queue the job as it is.`);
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
      this.changed();
      order.resolve(job);
    }, (error) => order.reject(new Error(this.explain(error))));
  }
}

export const bench = new Bench();
